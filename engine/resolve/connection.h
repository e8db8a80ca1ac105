// Where a Secret's values come from: its manifest, a resource's writeConnectionSecretToRef, or a
// resource that generates one of them.
#ifndef ENGINE_RESOLVE_CONNECTION_H
#define ENGINE_RESOLVE_CONNECTION_H

#include "engine/resolve/graph.h"

// The key of the Secret that `ref`, a {name, namespace}, names. `namespace` is that of the resource
// with the reference, or blank. NULL if `ref` is NULL, or reaches out of the resource's namespace.
const char *rf_secret_key(rf_arena *arena, const rf_value *ref, const char *namespace);
// The key of the Secret that a manifest asks to have written, or NULL.
const char *rf_connection_key(rf_arena *arena, const rf_value *manifest);
// The name of the graph's set of the resources that write that Secret, for use as a query's scope.
const char *rf_writers_set(rf_arena *arena, const char *secret_key);
// If several resources ask to write the same Secret, only one does: the oldest, with those being
// deleted last. Returns that resource, or NULL if none asks.
const rf_resource *rf_connection_writer(const rf_resource *const *resources, size_t count,
                                        const char *secret_key);
// Whether a writer's values go before those of this Secret, which exists. A bridge may forward the
// copy that Crossplane wrote, and that copy only supplies what its writer can't give.
bool rf_yields_to_writer(const rf_resource *secret);
// The resource that writes the Secret, or NULL if that is this resource. The key may be NULL.
const rf_resource *rf_rival_writer(rf_arena *arena, const rf_graph *graph,
                                   const rf_resource *resource, const char *secret_key);
#define RF_SECRET_IS_TAKEN "writeConnectionSecretToRef: %s already writes %s; name another Secret"
// The data of the resource's connection Secret: strings, sealed where they are secret.
const rf_value *rf_connection_data(rf_arena *arena, const rf_kind *kind,
                                   const rf_resource *resource);

// A value, such as a password, that is to be generated if the Secret that it refers to lacks it.
// All members are NULL if the manifest asks for none.
typedef struct {
    const char *field, *secret_key, *entry;
} rf_generated;

rf_generated rf_generated_of(rf_arena *arena, const rf_kind *kind, const rf_value *manifest);
// The value that the resource's object has for that field, or NULL.
const rf_value *rf_generated_value(rf_arena *arena, const rf_resource *resource,
                                   const rf_generated *generated);
// Whether the resource asks for a connection Secret, and lacks a value that only the lost reply to
// its create had, such as an access key's secret.
bool rf_lacks_connection_secret(rf_arena *arena, const rf_spec *spec, const rf_resource *resource);
// Whether the object lost such a value with its create's reply, and has never been ready for use.
bool rf_has_lost_secret(const rf_kind *kind, const rf_object_state *object);

#endif
