// Names for cloud objects: canonical keys, so that two spellings of one object collide.
#ifndef ENGINE_SPEC_IDENTITY_H
#define ENGINE_SPEC_IDENTITY_H

#include "refold/event.h"
#include "refold/kind.h"

// Where an object with these values (inputs, or fields as read) is or would be. Its id is blank
// unless the user names the kind, and its key is blank for a kind without a natural key.
rf_identity rf_identity_of(rf_arena *arena, const rf_kind *kind, const char *account,
                           const char *region, const rf_value *values);
// What a claim on the object names: its key, or else one made from its id.
const char *rf_key_lock_name(rf_arena *arena, const rf_kind *kind, const rf_identity *identity);
// Whether the cloud would refuse to hold both at once.
bool rf_identities_clash(rf_arena *arena, const rf_kind *kind, const rf_identity *a,
                         const rf_identity *b);
// The identity with what a read or a create has added to it. Blank additions change nothing.
rf_identity rf_identity_with(const rf_identity *identity, const char *id, const char *locator);

#endif
