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
    bool shallow;                    // don't check whether a source is about to change
    const rf_object_state *object;   // the current object, or NULL if it is absent
    const rf_value *live;            // see rf_resolve_with
    const rf_value *values;
    rf_buf uses;
    rf_value *reselected, *sources, *awaits;
    const char *waiting, *subject;
    rf_cause why;
    bool only_busy;
} rf_resolver;

// resolve.c
rf_resolution rf_resolver_run(rf_resolver *r);
// Notes that a value is missing. `key` is the source to wait for, or NULL; with RF_CAUSE_NO_MATCH
// it is the selector's scope. `busy` says that the source is being worked on.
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
// Refuses a value that is a secret of another namespace: notes the cause, and returns false.
bool rf_resolver_may_take(rf_resolver *r, const char *path, const char *source_key,
                          const rf_value *value);
bool rf_resolver_has_used(const rf_resolver *r, const char *key);
void rf_resolve_secrets(rf_resolver *r, const rf_value *fields);
// The sealed value that {name, namespace, key} names, with its use recorded. NULL if the resolver
// must wait. `namespace` is the default for a reference without one.
const rf_value *rf_resolve_secret(rf_resolver *r, const char *path, const rf_value *ref,
                                  const char *namespace);
// Refuses a secret in a field that would show it: one that names the object, or that appears in
// the status of another kind.
void rf_refuse_exposed_secrets(rf_resolver *r, const rf_value *inputs);

// resolve_config.c
const char *rf_resolve_config(rf_resolver *r);

// resolve_flow.c
void rf_resolve_flow(rf_resolver *r, const rf_value *flow);
// Whether a path in a resource leads to something other than what its manifest says.
bool rf_comes_from_cloud(const char *path);

// resolve_object.c
void rf_resolve_object_references(rf_resolver *r);
// Refuses a cluster's object that the resource may not reach, or whose name is a secret.
void rf_check_object_place(rf_resolver *r, const rf_value *inputs, const char *config);

#endif
