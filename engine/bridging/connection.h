// What the log wants in one of the cluster's Secrets, and whether the bridge may write it there.
#ifndef ENGINE_BRIDGING_CONNECTION_H
#define ENGINE_BRIDGING_CONNECTION_H

#include "engine/bridging/context.h"

typedef struct {
    // The resource that writes the Secret, generates a value of it, or is that very Secret,
    // composed. NULL if no resource of this cluster does.
    const rf_resource *writer;
    const rf_value
        *secret; // its type, labels, annotations and sealed data; NULL if it has no data yet
    bool only_generated; // a Secret that a user made is then no conflict
} rf_wanted_secret;

// The keys of the Secrets that rf_wanted_secret_at may give this resource as the writer of.
const rf_value *rf_secrets_written_by(rf_arena *arena, const rf_bridge *bridge,
                                      const rf_resource *resource);
rf_wanted_secret rf_wanted_secret_at(rf_arena *arena, const rf_bridge *bridge, const char *key);

// The key of the resource that a bridge of this log wrote the Secret for, or NULL. Only the
// Secret's metadata is read.
const char *rf_secret_written_for(const rf_bridge *bridge, const rf_value *found);
// Whether that resource has gone, or no longer asks for the Secret.
bool rf_secret_is_left_over(rf_arena *arena, const rf_bridge *bridge, const char *key,
                            const rf_value *found);
// Whether a bridge of this log wrote the Secret, or Crossplane did for the same object. If a
// manifest names Crossplane's, and it has a value that the log lacks, it is left to be forwarded
// first.
bool rf_may_write_secret(rf_arena *arena, const rf_bridge *bridge, const rf_wanted_secret *wanted,
                         const rf_value *found, bool is_named);
// The Secret as it should be, in clear. Keys that the bridge never wrote are kept. `found` may be
// NULL.
const rf_value *rf_secret_to_write(rf_arena *arena, const rf_bridge *bridge, const char *key,
                                   const rf_wanted_secret *wanted, const rf_value *found,
                                   rf_error *err);

#endif
