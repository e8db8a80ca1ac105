// How the state owns its parts. For the fold alone.
#ifndef ENGINE_STATE_STORE_H
#define ENGINE_STATE_STORE_H

#include "refold/state.h"

#define RF_IDENTITY_TEXTS(i)                                                                       \
    &(i)->config, &(i)->account, &(i)->region, &(i)->key, &(i)->id, &(i)->locator

// Each replaces what *slot owned with a copy. A NULL source leaves it blank, which frees it.
void rf_store_text(const char **slot, const char *text);
void rf_store_identity(rf_identity *slot, const rf_identity *identity);
void rf_store_observation(rf_observation *slot, const rf_observation *observation);
void rf_store_uses(rf_uses *slot, const rf_use *uses, size_t count);
// Adds those that name an object that the slot doesn't.
void rf_store_more_uses(rf_uses *slot, const rf_uses *more);

// Moves the strings of the resource and its objects into one allocation, and shares equal ones.
// Until then they may also be borrowed from bytes in which each follows a byte below 0x80.
void rf_resource_pack(rf_resource *resource);

// One allocation with copies of the draft's strings, which must then stay as they are. It takes the
// draft's uses and attempts.
rf_intent *rf_intent_new(rf_intent draft);
// Each new thing has blank strings.
rf_resource *rf_resource_add(rf_state *state, int32_t partition, const char *key);
rf_object_state *rf_object_new(int64_t serial, rf_origin origin);
void rf_object_unlink(rf_resource *resource, const rf_object_state *object);

// Each frees *slot, if there is anything, and sets it to NULL.
void rf_object_free(rf_object_state **slot);
void rf_intent_free(rf_intent **slot);
void rf_failure_free(rf_failure **slot);
void rf_hold_free(rf_hold **slot);

// Takes over these partitions, which are all that `other` has folded, and none of which `state`
// has. Partition 0 must not be among them. Frees `other`.
void rf_state_absorb(rf_state *state, rf_state *other, const bool *partitions);

// A claim is one allocation, with its strings. This replaces or adds the partition's, and copies
// what it is given. With no claimants it removes it, and gives NULL.
rf_key_lock *rf_key_lock_store(rf_partition *partition, const rf_key_lock *claim);

#endif
