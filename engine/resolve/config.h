// ProviderConfigs: which one a resource names, and what a task needs of it.
#ifndef ENGINE_RESOLVE_CONFIG_H
#define ENGINE_RESOLVE_CONFIG_H

#include "engine/spec/spec.h"
#include "refold/state.h"

// Whether it names a config of its own namespace, for which the worker's credentials never stand
// in.
bool rf_names_own_config(const rf_spec *spec);
// The key of the one that the manifest names, or of its `default`. It need not exist.
const char *rf_config_key(rf_arena *arena, const rf_spec *spec);
// Whether an object of the resource, or its open intent, is reached with that one.
bool rf_uses_config(const rf_resource *resource, const char *key);
// The key of the Secret that it takes credentials from. NULL if none, or if it is no config.
const char *rf_config_secret_key(rf_arena *arena, const rf_resource *config);
// As rf_task.config has it, with the secret sealed. NULL for a blank key.
const rf_value *rf_config_settings(rf_arena *arena, const rf_state *state, const char *key);

#endif
