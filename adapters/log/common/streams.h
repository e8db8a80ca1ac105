// The book-keeping that both logs share: for each partition, how far it has been read and which
// appends await an answer; and the barriers that have not yet passed.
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
    rf_pending_append *unsent;       // the first of them that the log has not taken
    rf_error *failure;               // fails every new append, until recovery
} rf_stream;

typedef struct {
    rf_stream *all;
    size_t count;
    rf_stream *journal; // within `all`, by partition
    int32_t partitions;
    size_t unanswered;

    // Barriers, oldest first. The first `measured` share one look at the journal's ends.
    uint64_t *barriers;
    size_t barrier_count, barrier_capacity, measured;
    int64_t *targets;
    bool has_targets;

    int bell; // an eventfd, rung when there is work for poll
    bool rung;
    rf_error fatal; // its code is RF_OK while all is well
} rf_streams;

const char *rf_topic_name(rf_topic topic); // "events"
size_t rf_record_size(const rf_record *record);

RF_MUST_CHECK bool rf_streams_init(rf_streams *streams, int32_t partitions, rf_error *err);
void rf_streams_free(rf_streams *streams); // also one that is all zeros
// NULL if there is no such partition.
rf_stream *rf_streams_find(rf_streams *streams, rf_topic topic, int32_t partition, rf_error *err);
void rf_streams_ring(rf_streams *streams);
void rf_streams_hush(rf_streams *streams); // at the start of a poll

void rf_streams_append(rf_streams *streams, const rf_record *record, void *cookie);
// Takes the next append to write, or NULL.
rf_pending_append *rf_stream_take(rf_stream *stream);
// Fails one append, those that have not been taken, and all that follow until recovery.
void rf_stream_fail(rf_stream *stream, rf_pending_append *append, const rf_error *err);
// Tells the sink of the appends that are done, in order.
void rf_streams_answer(rf_streams *streams, const rf_log_sink *sink);
void rf_streams_recover(rf_streams *streams);

void rf_streams_barrier(rf_streams *streams, uint64_t barrier);
// True if barriers now wait for the journal's ends. The caller must look at them after this call,
// put them in `targets` and set `has_targets`.
bool rf_streams_measure(rf_streams *streams);
void rf_streams_pass_barriers(rf_streams *streams, const rf_log_sink *sink);

static inline void rf_wake_by(int64_t *wake, int64_t time) {
    *wake = time < *wake ? time : *wake;
}

#endif
