// The book-keeping that all logs share. A stream is one partition of one topic, with its read
// position and the appends that await an answer. The pending barriers are kept here too.
#ifndef ADAPTERS_LOG_COMMON_STREAMS_H
#define ADAPTERS_LOG_COMMON_STREAMS_H

#include "refold/event.h"
#include "refold/log.h"

// What one poll may deliver, and how long P.desired and P.rejected keep a record.
enum { RF_POLL_RECORDS = 4096, RF_POLL_BYTES = 4 << 20 };
#define RF_REQUEST_RETENTION (RF_HOUR * 24 * 7)

typedef struct rf_pending_append {
    struct rf_pending_append *next;
    rf_record record; // its bytes follow this struct; the log sets its offset
    void *cookie;
    bool done;
    rf_error *failure;
} rf_pending_append;

// One partition of one topic.
typedef struct {
    rf_topic topic;
    int32_t partition;
    int64_t position; // the next offset to deliver; negative when it is not being read
    rf_pending_append *first, *last; // unanswered, oldest first
    rf_pending_append *unsent;       // the first append that the log has not taken for writing
    rf_error *failure;               // fails every new append, until recovery
} rf_stream;

typedef struct {
    rf_stream *all;
    size_t count;
    rf_stream *journal; // within `all`, by partition
    int32_t partitions;
    size_t unanswered;

    // Pending barriers, oldest first. The first `measured` of them share one lookup of the
    // journal's end offsets, whose result is `targets`.
    uint64_t *barriers;
    size_t barrier_count, barrier_capacity, measured;
    int64_t *targets;
    bool has_targets;

    int wake_fd; // an eventfd that is signalled when poll has work to do
    bool wake_pending;
    rf_error fatal; // its code is RF_OK while all is well
} rf_streams;

const char *rf_topic_name(rf_topic topic); // "events"
size_t rf_record_size(const rf_record *record);

RF_MUST_CHECK bool rf_streams_init(rf_streams *streams, int32_t partitions, rf_error *err);
void rf_streams_free(rf_streams *streams); // also accepts a zeroed struct
// NULL if there is no such partition.
rf_stream *rf_streams_find(rf_streams *streams, rf_topic topic, int32_t partition, rf_error *err);
// Signals `wake_fd`, so that the event loop polls the log again.
void rf_streams_wake(rf_streams *streams);
void rf_streams_clear_wake(rf_streams *streams); // call it at the start of a poll

void rf_streams_append(rf_streams *streams, const rf_record *record, void *cookie);
// Takes the next append to write, or NULL.
rf_pending_append *rf_stream_take(rf_stream *stream);
// Fails this append, every append that has not been taken yet, and all new ones until recovery.
void rf_stream_fail(rf_stream *stream, rf_pending_append *append, const rf_error *err);
// Tells the sink of the appends that are done, in order.
void rf_streams_answer(rf_streams *streams, const rf_log_sink *sink);
void rf_streams_recover(rf_streams *streams);

void rf_streams_barrier(rf_streams *streams, uint64_t barrier);
// Returns true if new barriers need the journal's end offsets. The caller must then look the
// offsets up, put them in `targets` and set `has_targets`.
bool rf_streams_measure(rf_streams *streams);
void rf_streams_pass_barriers(rf_streams *streams, const rf_log_sink *sink);

static inline void rf_wake_by(int64_t *wake, int64_t time) {
    *wake = time < *wake ? time : *wake;
}

#endif
