// ProviderConfigs: which one a resource names, and what a task needs of it.
#ifndef ENGINE_RESOLVE_CONFIG_H
#define ENGINE_RESOLVE_CONFIG_H

#include "engine/resolve/view.h"
#include "engine/spec/spec.h"
#include "refold/state.h"

// Whether the manifest names a ProviderConfig in its own namespace. If that config is missing, the
// worker's own credentials are never used in its place.
bool rf_names_own_config(const rf_spec *spec);
// The key of the ProviderConfig that the manifest names, or of `default`. It need not exist.
const char *rf_config_key(rf_arena *arena, const rf_spec *spec);
// Whether an object of the resource, or its open intent, uses the ProviderConfig with this key.
bool rf_uses_config(const rf_resource *resource, const char *key);
// The key of the Secret with the config's credentials. NULL if there is none, or if the resource
// isn't a ProviderConfig.
const char *rf_config_secret_key(rf_arena *arena, const rf_resource *config);
// The resource whose connection Secret has the credentials of the ProviderConfig with this key.
// NULL if there is none, or if the credentials come from a Secret of that name instead.
const rf_resource *rf_config_secret_writer(rf_arena *arena, const rf_view *view, const char *key);
// The value for rf_task.config, with the secret sealed. NULL for a blank key.
const rf_value *rf_config_settings(rf_arena *arena, const rf_view *view, const char *key);

#endif
