// Wraps a log, and drops the records that came after a moment.
#include "engine/query/moment.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    rf_log log; // the view; first, so that a pointer to it is a pointer to this struct
    rf_log *whole;
    const rf_log_sink *sink; // the caller's, during a poll
    int64_t time;
    int32_t partition; // the one that is cut at `offset`; negative if all are cut by time
    int64_t offset, last_seen;
    int64_t ends[]; // the first offset left out, by partition
} cut;

bool rf_position_parse(const char *text, int32_t *partition, int64_t *offset) {
    size_t left = strspn(text, "0123456789");
    size_t right = text[left] == ':' ? strspn(text + left + 1, "0123456789") : 0;
    if (!left || left > 9 || !right || right > 18 || text[left + 1 + right])
        return false;
    *partition = (int32_t)strtol(text, NULL, 10);
    *offset = strtoll(text + left + 1, NULL, 10);
    return true;
}

// A partition's first event, `Created`, is always delivered. So a moment before the log began shows
// an empty log, and not a damaged one.
static void on_record(void *context, const rf_record *record) {
    cut *c = context;
    int64_t *end = &c->ends[record->partition];
    if (record->offset && record->offset < *end && record->partition != c->partition &&
        rf_event_time(record->value) > c->time)
        *end = record->offset;
    if (record->offset < *end)
        c->sink->record(c->sink->context, record);
}

static void on_barrier(void *context, uint64_t barrier) {
    const rf_log_sink *sink = ((cut *)context)->sink;
    sink->barrier_passed(sink->context, barrier);
}

static void on_trouble(void *context, const rf_error *err) {
    const rf_log_sink *sink = ((cut *)context)->sink;
    sink->trouble(sink->context, err);
}

static bool poll_log(rf_log *log, const rf_log_sink *sink, int64_t now, int64_t *wake,
                     rf_error *err) {
    cut *c = (cut *)log;
    const rf_log_sink filter = {c, on_record, .barrier_passed = on_barrier, .trouble = on_trouble};
    c->sink = sink;
    return c->whole->ops->poll(c->whole, &filter, now, wake, err);
}

static void read_from(rf_log *log, rf_topic topic, int32_t partition, int64_t offset) {
    rf_log *whole = ((cut *)log)->whole;
    whole->ops->read(whole, topic, partition, offset);
}

static void barrier(rf_log *log, uint64_t number) {
    rf_log *whole = ((cut *)log)->whole;
    whole->ops->barrier(whole, number);
}

static void close_log(rf_log *log) {
    rf_log *whole = ((cut *)log)->whole;
    whole->ops->close(whole);
    free(log);
}

static bool note_time(void *context, const rf_record *record, rf_error *err) {
    (void)err;
    cut *c = context;
    if (record->partition != c->partition)
        return true;
    c->last_seen = record->offset;
    int64_t time = record->offset <= c->offset ? rf_event_time(record->value) : INT64_MIN;
    c->time = time > c->time ? time : c->time;
    return true;
}

// Checks that the position exists, and finds the time at which to cut the other partitions.
static bool find_time(cut *c, const char *name, rf_journal_scan *scan, rf_error *err) {
    if (c->partition >= c->log.partitions)
        return rf_fail(err, RF_BAD_INPUT, "%s: %s has no partition %d; its last is %d", name,
                       c->log.name, c->partition, c->log.partitions - 1);
    c->time = 0;
    c->ends[c->partition] = c->offset + 1;
    return scan(c->whole, note_time, c, err) &&
           (c->offset <= c->last_seen ||
            rf_fail(err, RF_BAD_INPUT,
                    "%s: the last event in that partition is %d:%" PRId64
                    "; `refold history -o json` gives positions",
                    name, c->partition, c->last_seen));
}

rf_log *rf_log_at_moment(rf_log *log, const rf_moment *moment, rf_journal_scan *scan, int64_t *time,
                         rf_error *err) {
    static const rf_log_ops ops = {
        .read = read_from, .barrier = barrier, .poll = poll_log, .close = close_log};
    cut *c = rf_heap_alloc(sizeof *c + (size_t)log->partitions * sizeof *c->ends);
    *c = (cut){.log = *log,
               .whole = log,
               .time = moment->time,
               .partition = moment->partition,
               .offset = moment->offset};
    c->log.ops = &ops;
    for (int32_t i = 0; i < log->partitions; i++)
        c->ends[i] = INT64_MAX;
    if (c->partition >= 0 && !find_time(c, moment->name, scan, err)) {
        close_log(&c->log);
        return NULL;
    }
    *time = c->time;
    return &c->log;
}
