// Fills a manifest's references, selectors and fieldsFrom with values that exist now.
#ifndef ENGINE_RESOLVE_RESOLVE_H
#define ENGINE_RESOLVE_RESOLVE_H

#include "engine/object/references.h"
#include "engine/resolve/view.h"

typedef struct {
    const rf_value *inputs; // see RF_NAME_INPUT
    const char *region;     // blank for a global kind
    const char *config;     // the ProviderConfig's key, as in rf_identity
    rf_uses uses;
    const rf_value *reselected;  // the top-level fields whose selector has moved to another match
    const rf_value *sources;     // the keys of the resources that it takes values from
    const rf_value *holders;     // as rf_item_holders gives them
    const rf_resource *resource; // the resource that was resolved

    // Set if a value is missing, and then the members above are incomplete.
    const char *waiting; // the first cause, as one line
    rf_cause why;
    const char *subject;    // as in Held
    bool only_busy;         // every awaited source is being worked on, so the wait is short
    const rf_value *awaits; // the keys of the resources whose change may end the wait
} rf_resolution;

rf_resolution rf_resolve(rf_arena *arena, const rf_view *view, const rf_resource *resource,
                         const rf_spec *spec);
// The same, with the live objects that an Object's references name: {LABEL: object}, less those
// that are absent. If `live` is NULL, their values stay as the object was last given them.
rf_resolution rf_resolve_with(rf_arena *arena, const rf_view *view, const rf_resource *resource,
                              const rf_spec *spec, const rf_value *live);
// The same for initProvider, which is needed only to create.
rf_resolution rf_resolve_initial(rf_arena *arena, const rf_view *view, const rf_resource *resource,
                                 const rf_spec *spec);

// "A/a -> B/b -> A/a" if the resource needs its own values by way of these sources, else NULL.
const char *rf_find_cycle(rf_arena *arena, const rf_view *view, const rf_resource *resource,
                          const rf_value *sources);

// Whether the link's source is to be read from the worker's cluster, as the log doesn't have it.
bool rf_is_live_reference(rf_arena *arena, const rf_view *view, const rf_object_link *link);
// Whether the resource may read or write in that namespace of a cluster, through the ProviderConfig
// with the key `config`. A namespaced resource may leave its own only with a Secret's kubeconfig.
bool rf_may_reach(rf_arena *arena, const rf_view *view, const rf_spec *spec, const char *config,
                  const char *namespace);

// Whether the resource's latest request has led to a hold or a failure.
bool rf_is_stalled(const rf_resource *resource);
// Whether each use in `a` is also in `b`, ignoring when the value was taken.
bool rf_uses_within(const rf_uses *a, const rf_uses *b);

#endif
