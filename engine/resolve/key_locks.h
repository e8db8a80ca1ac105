// Who owns an object key. A claim counts only while its resource still wants the key, which can
// be read from that resource's own state, so a dead claim is safe for anyone to release.
#ifndef ENGINE_RESOLVE_KEY_LOCKS_H
#define ENGINE_RESOLVE_KEY_LOCKS_H

#include "engine/resolve/view.h"

// Once false, it stays false.
bool rf_key_lock_is_live(const rf_state *state, const rf_key_lock *claim,
                         const rf_lock_request *requester);
// These give NULL when there is none.
const rf_lock_request *rf_key_lock_holder(const rf_state *state, const char *key);
const rf_lock_request *rf_key_lock_of(const rf_state *state, const char *key,
                                      const rf_resource *resource);
// The earliest other claimant that could take the object over from this resource.
const rf_lock_request *rf_key_lock_heir(const rf_state *state, const char *key,
                                        const rf_resource *giver);

// The object with this claim key that another resource is offering to this one.
const rf_object_state *rf_offer_to(const rf_view *view, const rf_kind *kind,
                                   const rf_resource *heir, const char *key,
                                   const rf_resource **giver);

// Whether the resource wants the key of one that wants, through any others, its own, and is the
// one of them that must let go first.
bool rf_must_break_swap(const rf_state *state, const rf_resource *resource, const char *key);

// The resource with this value of the tag refold-uid. It scans one partition.
const rf_resource *rf_resource_of_uid(const rf_state *state, const char *uid);

#endif
