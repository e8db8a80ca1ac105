// Which resource owns a cloud object's key. Lock requests queue in journal order, and the first
// live one holds the lock. A request is live only while its resource still wants the key. The
// resource's own state shows that, so any worker can safely release a dead request.
#ifndef ENGINE_RESOLVE_KEY_LOCKS_H
#define ENGINE_RESOLVE_KEY_LOCKS_H

#include "engine/resolve/view.h"

// A request that is dead never becomes live again.
bool rf_key_lock_is_live(const rf_state *state, const rf_key_lock *lock,
                         const rf_lock_request *requester);
// These give NULL when there is none.
const rf_lock_request *rf_key_lock_holder(const rf_state *state, const char *key);
const rf_lock_request *rf_key_lock_of(const rf_state *state, const char *key,
                                      const rf_resource *resource);
// The earliest request of another resource that could take the object over from `giver`. A
// team's resource inherits only from that team, so another's data is deleted as its owner asked.
const rf_lock_request *rf_key_lock_heir(const rf_view *view, const char *key,
                                        const rf_resource *giver);

// The object with this lock name that another resource, *giver, is offering to `heir`.
const rf_object_state *rf_offer_to(const rf_view *view, const rf_kind *kind,
                                   const rf_resource *heir, const char *key,
                                   const rf_resource **giver);

// Whether the resource must give up its object to break a cycle in which each resource wants the
// next one's key, as when two buckets swap names. The resource whose own key sorts first does so.
bool rf_must_break_swap(const rf_state *state, const rf_resource *resource, const char *key);

// The resource with this value of the tag refold-uid, or NULL. The search scans one partition.
const rf_resource *rf_resource_of_uid(const rf_state *state, const char *uid);

#endif
