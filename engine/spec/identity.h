// Identifies cloud objects. An object's key is canonical, so two manifests that spell one object
// differently still contend for the same key lock.
#ifndef ENGINE_SPEC_IDENTITY_H
#define ENGINE_SPEC_IDENTITY_H

#include "refold/event.h"
#include "refold/kind.h"

// The identity that an object with these values (inputs, or observed fields) has or would have. The
// id is blank unless users choose the names of this kind. The key is blank for a kind without a
// natural key.
rf_identity rf_identity_of(rf_arena *arena, const rf_kind *kind, const char *account,
                           const char *region, const rf_value *values);
// The name of the object's key lock: its natural key, or else a key made from its id.
const char *rf_key_lock_name(rf_arena *arena, const rf_kind *kind, const rf_identity *identity);
// Whether the two objects can't exist at once, like two subnets of a VPC with overlapping ranges.
bool rf_identities_clash(rf_arena *arena, const rf_kind *kind, const rf_identity *a,
                         const rf_identity *b);
// The identity with what a read or a create has added to it. Blank additions change nothing.
rf_identity rf_identity_with(const rf_identity *identity, const char *id, const char *locator);

#endif
