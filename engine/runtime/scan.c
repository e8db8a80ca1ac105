// Reads the journal's records without a worker.
#include "engine/runtime/scan.h"

#include "engine/runtime/snapshot_cache.h"
#include "engine/runtime/system.h"

#define LONGEST_SILENCE RF_MINUTE // a scan fails if the log delivers nothing for this long

typedef struct {
    rf_log *log;
    const rf_log_sink *sink;
} log_source;

static bool poll_log(void *context, rf_turn *turn, rf_error *err) {
    const log_source *source = context;
    rf_turn_reached(turn, turn->now + RF_SECOND); // so that callers can check their time limits
    return source->log->ops->poll(source->log, source->sink, turn->now, &turn->wake, err);
}

bool rf_poll_log_until(rf_log *log, const rf_log_sink *sink, rf_loop_done *done, void *context,
                       rf_error *err) {
    rf_loop loop = {0};
    log_source source = {log, sink};
    rf_loop_add(&loop, (rf_event_source){log->fd, poll_log, &source});
    bool finished = rf_loop_run(&loop, done, context, err);
    rf_loop_free(&loop);
    return finished;
}

typedef struct {
    const rf_log *log;
    rf_record_visitor *visit;
    void *context;
    int64_t deadline, last_record_at;
    bool got_record; // during the present turn
    bool done;
    rf_error failure, trouble;
} scan;

static void on_record(void *context, const rf_record *record) {
    scan *s = context;
    s->got_record = true;
    if (!s->failure.code && !s->visit(s->context, record, &s->failure))
        s->done = true;
}

static void on_barrier(void *context, uint64_t barrier) {
    (void)barrier;
    ((scan *)context)->done = true;
}

static void on_trouble(void *context, const rf_error *err) {
    ((scan *)context)->trouble = err ? *err : (rf_error){0};
}

static bool check_for_end(void *context, rf_turn *turn) {
    scan *s = context;
    if (s->done)
        return true;
    if (s->got_record)
        s->last_record_at = rf_clock_now();
    s->got_record = false;
    if (rf_turn_reached(turn, s->deadline))
        rf_fail(&s->failure, RF_UNAVAILABLE, "timed out while reading %s; raise --timeout",
                s->log->name);
    else if (turn->now > s->last_record_at + LONGEST_SILENCE)
        rf_fail(&s->failure, RF_UNAVAILABLE, "%s has stopped answering: %s", s->log->name,
                s->trouble.code ? s->trouble.text : "check it, and try again");
    return s->failure.code != RF_OK;
}

static bool scan_until(rf_log *log, int64_t deadline, rf_record_visitor *visit, void *context,
                       rf_error *err) {
    scan s = {log, visit, context, deadline, .last_record_at = rf_clock_now()};
    const rf_log_sink sink = {&s, on_record, .barrier_passed = on_barrier, .trouble = on_trouble};
    log->ops->barrier(log, 0); // barrier numbers must rise, and a worker that follows starts at 1
    return rf_poll_log_until(log, &sink, check_for_end, &s, err) &&
           (!s.failure.code || rf_fail(err, s.failure.code, "%s", s.failure.text));
}

bool rf_scan_more(rf_log *log, rf_record_visitor *visit, void *context, rf_error *err) {
    return scan_until(log, RF_NEVER, visit, context, err);
}

bool rf_scan(rf_log *log, rf_record_visitor *visit, void *context, rf_error *err) {
    for (int32_t i = 0; i < log->partitions; i++)
        log->ops->read(log, RF_TOPIC_EVENTS, i, 0);
    return rf_scan_more(log, visit, context, err);
}

typedef struct {
    rf_state *state;
    rf_codec *codec;
    uint64_t events;
} folding;

static bool fold_record(void *context, const rf_record *record, rf_error *err) {
    RF_SCRATCH(scratch);
    folding *f = context;
    rf_event event;
    f->events++;
    return rf_record_fold(f->codec, &scratch, f->state, record, &event, err);
}

bool rf_fold_partitions(rf_log *log, rf_state *state, const bool *wanted, int64_t deadline,
                        uint64_t *events, rf_error *err) {
    folding f = {.state = state, .codec = rf_codec_new(err)};
    for (int32_t i = 0; i < log->partitions; i++)
        if (wanted[i])
            log->ops->read(log, RF_TOPIC_EVENTS, i, state->partitions[i].next);
    bool folded = f.codec && scan_until(log, deadline, fold_record, &f, err);
    for (int32_t i = 0; i < log->partitions; i++)
        log->ops->read(log, RF_TOPIC_EVENTS, i, RF_NONE);
    rf_codec_free(f.codec);
    *events = f.events;
    return folded;
}

bool rf_journal_is_long(rf_log *log) {
    int64_t first = 0, next = 0;
    rf_error err;
    return log->ops->ends(log, RF_TOPIC_EVENTS, 0, &first, &next, &err) &&
           next > RF_MANY_EVENTS / log->partitions;
}
