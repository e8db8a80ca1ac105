// Reads P.desired for admission, and gives each request when its last record has come.
#ifndef ENGINE_WORKER_ADMISSION_INBOX_H
#define ENGINE_WORKER_ADMISSION_INBOX_H

#include "engine/worker/admission/lanes.h"
#include "engine/worker/common/context.h"

typedef struct {
    struct rf_undecoded *first, *last; // records that are yet to be decoded
    size_t bytes;                      // the memory that those records take
    bool reading;                      // false while that is too much
    int64_t began_at, next_read;       // offsets
    int64_t
        end_at_start; // the end of P.desired when the inbox was opened, or 0 if the topic was empty
    int64_t taken;    // the offset of the last record that was decoded
    rf_lanes *lanes;
} rf_inbox;

// Starts reading where the last `Admitted` event says. False if the log can't be asked now, or
// after a fatal error.
bool rf_inbox_open(rf_worker *w, rf_inbox *inbox);
void rf_inbox_stop(rf_worker *w, rf_inbox *inbox);
void rf_inbox_free(rf_inbox *inbox);

void rf_inbox_put(rf_worker *w, rf_inbox *inbox, const rf_record *record);
// Fills the batch with the next whole request. False if there is none yet, or if the next record
// waits for its schema.
bool rf_inbox_take(rf_worker *w, rf_inbox *inbox, int64_t *wake, rf_batch *batch);
// Whether no record waits, and every request that had begun when the inbox was opened has ended.
bool rf_inbox_is_drained(const rf_worker *w, const rf_inbox *inbox);

#endif
