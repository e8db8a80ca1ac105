// The parts of a resolution. For resolve*.c alone.
#ifndef ENGINE_RESOLVE_RESOLVER_H
#define ENGINE_RESOLVE_RESOLVER_H

#include "engine/resolve/resolve.h"

typedef struct rf_resolver {
    rf_arena *arena;
    const rf_view *view;
    const rf_resource *resource;
    const rf_spec *spec;
    const struct rf_resolver *outer; // the resolution that asked for this one
    bool shallow;                    // don't ask whether a source is behind its own sources
    const rf_object_state *object;   // the resource's present one, or NULL
    const rf_value *values;
    rf_buf uses;
    rf_value *reselected, *sources, *awaits;
    const char *waiting, *subject;
    rf_cause why;
    bool only_busy;
} rf_resolver;

// resolve.c
rf_resolution rf_resolver_run(rf_resolver *r);
// `key` may be NULL. With RF_CAUSE_NO_MATCH it is the selector's scope.
void rf_resolver_wait(rf_resolver *r, rf_cause why, const char *key, bool busy, const char *format,
                      ...) RF_PRINTF(5);
void rf_resolver_use(rf_resolver *r, const char *path, const rf_resource *source, rf_bond bond);
const char *rf_resolver_label(const rf_resolver *r, const char *key);

// resolve_source.c
bool rf_is_busy(const rf_resource *resource);
// Whether the source's status may be used now. If not, the resolver waits.
bool rf_source_is_ready(rf_resolver *r, const char *path, const rf_resource *source);

// resolve_reference.c
void rf_resolve_site(rf_resolver *r, const rf_site *site);

// resolve_secret.c
// False, with a hold, if the source's value is a secret of another namespace.
bool rf_resolver_may_take(rf_resolver *r, const char *path, const rf_resource *source,
                          const rf_value *value);
void rf_resolve_secrets(rf_resolver *r, const rf_value *fields);
// The sealed value that {name, namespace, key} names, with its use recorded. NULL if the resolver
// must wait. `namespace` counts where the reference has none.
const rf_value *rf_resolve_secret(rf_resolver *r, const char *path, const rf_value *ref,
                                  const char *namespace);
void rf_redact_foreign_secrets(rf_resolver *r, const rf_value *inputs);

// resolve_config.c
const char *rf_resolve_config(rf_resolver *r);

// resolve_flow.c
void rf_resolve_flow(rf_resolver *r, const rf_value *flow);

#endif
