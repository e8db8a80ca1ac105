// Keeps a partition's digest up to date. The digest is a hash over the sum of its parts' hashes,
// so a change costs only the part that changed. The fold reports each change here.
#ifndef ENGINE_STATE_DIGEST_H
#define ENGINE_STATE_DIGEST_H

#include "refold/state.h"

struct rf_digest_cache *rf_digest_cache_new(void);
void rf_digest_cache_free(struct rf_digest_cache *cache);

// A resource's hash is taken out before it changes, and put back when a digest is asked for.
void rf_digest_add_resource(rf_partition *partition, rf_resource *resource);
void rf_digest_before_change(rf_partition *partition, rf_resource *resource);
// These two do nothing if the lock is NULL, or if there is no lock on the key.
void rf_digest_add_lock(rf_partition *partition, const rf_key_lock *lock);
void rf_digest_remove_lock(rf_partition *partition, const char *key);
void rf_digest_add_uncertain_create(rf_partition *partition, const rf_uncertain_create *uncertain);

#endif
