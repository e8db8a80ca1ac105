// The state as bytes, the same on every machine. Workers record digests of these bytes in the
// journal, so what a released format version writes here must never change. Snapshots hold the
// same bytes, and one walk over the fields both writes and reads them.
#ifndef ENGINE_STATE_SERIAL_H
#define ENGINE_STATE_SERIAL_H

#include "refold/state.h"

void rf_write_number(rf_buf *out, int64_t number);
// What a partition holds beside its resources, claims and doubts. Its position is left out, so
// that events which change nothing leave the digest as it was.
void rf_write_partition_head(rf_buf *out, const rf_state *state, int32_t partition);
void rf_write_resource(rf_buf *out, const rf_resource *resource);
// The same, and then what the digest leaves out. rf_read_part reads this form.
void rf_write_snapshot_resource(rf_buf *out, const rf_resource *resource);
void rf_write_lock(rf_buf *out, const rf_key_lock *claim);
void rf_write_doubt(rf_buf *out, const rf_doubt *doubt);

// Any bytes are safe to read. After a failure reads give zeros, and the state is fit only for
// rf_state_free.
typedef struct {
    rf_bytes rest;
    bool failed;
} rf_reading;

int64_t rf_read_number(rf_reading *in);
void rf_read_partition_head(rf_reading *in, rf_state *state, int32_t partition)
    __attribute__((nonnull));
// Adds a resource, a claim or a doubt to a state whose digest hasn't been asked for yet. A doubt
// must come after its resource.
void rf_read_part(rf_reading *in, rf_state *state);

#endif
