// The state as bytes, the same on every machine. Workers record digests of these bytes in the
// journal, so what a released format version writes here must never change. Snapshots hold the
// same bytes, and one walk over the fields both writes and reads them.
#ifndef ENGINE_STATE_SERIAL_H
#define ENGINE_STATE_SERIAL_H

#include "refold/state.h"

void rf_write_number(rf_buf *out, int64_t number);
// Writes what a partition holds apart from its resources, key locks and uncertain creates. The
// partition's position is left out, so that an event that changes nothing keeps the digest the
// same.
void rf_write_partition_head(rf_buf *out, const rf_state *state, int32_t partition);
void rf_write_resource(rf_buf *out, const rf_resource *resource);
// Like rf_write_resource, followed by what the digest leaves out. rf_read_part reads this form.
void rf_write_snapshot_resource(rf_buf *out, const rf_resource *resource);
void rf_write_lock(rf_buf *out, const rf_key_lock *lock);
void rf_write_uncertain_create(rf_buf *out, const rf_uncertain_create *uncertain);

// The input of a read. Any bytes are safe to read. After a failure, reads return zeros, and the
// state may only be passed to rf_state_free.
typedef struct {
    rf_bytes rest;
    bool failed;
} rf_reading;

int64_t rf_read_number(rf_reading *in);
void rf_read_partition_head(rf_reading *in, rf_state *state, int32_t partition)
    __attribute__((nonnull));
// Reads one part (a resource, a key lock or an uncertain create) into a state whose digest hasn't
// been asked for yet. An uncertain create must come after its resource.
void rf_read_part(rf_reading *in, rf_state *state);

#endif
