#include "engine/runtime/scan.h"

#include "engine/runtime/runtime.h"

#include <inttypes.h>
#include <poll.h>

#define PATIENCE RF_MINUTE // with a log that delivers nothing

typedef struct {
    cli_visitor *visit;
    void *context;
    rf_error failure, trouble;
    bool done, heard;
} scan;

static void on_record(void *context, const rf_record *record) {
    scan *s = context;
    s->heard = true;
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

bool cli_scan_step(rf_log *log, const rf_log_sink *sink, const bool *done, rf_error *err) {
    int64_t now = cli_now(), wake = now + RF_SECOND;
    if (!log->ops->poll(log, sink, now, &wake, err))
        return false;
    if (!*done && wake > now)
        poll(&(struct pollfd){.fd = log->fd, .events = POLLIN}, 1, (int)(wake - now));
    return true;
}

static bool scan_until(rf_log *log, int64_t deadline, cli_visitor *visit, void *context,
                       rf_error *err) {
    scan s = {.visit = visit, .context = context};
    const rf_log_sink sink = {&s, on_record, .barrier_passed = on_barrier, .trouble = on_trouble};
    log->ops->barrier(log, 0); // below those of any worker that follows
    for (int64_t heard_at = cli_now(); !s.done; s.heard = false) {
        if (!cli_scan_step(log, &sink, &s.done, err))
            return false;
        heard_at = s.heard ? cli_now() : heard_at;
        if (!s.done && cli_now() >= deadline)
            return rf_fail(err, RF_UNAVAILABLE, "timed out while reading %s; raise --timeout",
                           log->name);
        if (!s.done && cli_now() > heard_at + PATIENCE)
            return rf_fail(err, RF_UNAVAILABLE, "%s has stopped answering: %s", log->name,
                           s.trouble.code ? s.trouble.text : "check it, and try again");
    }
    return !s.failure.code || rf_fail(err, s.failure.code, "%s", s.failure.text);
}

bool cli_scan_more(rf_log *log, cli_visitor *visit, void *context, rf_error *err) {
    return scan_until(log, RF_NEVER, visit, context, err);
}

bool cli_scan(rf_log *log, cli_visitor *visit, void *context, rf_error *err) {
    for (int32_t i = 0; i < log->partitions; i++)
        log->ops->read(log, RF_TOPIC_EVENTS, i, 0);
    return cli_scan_more(log, visit, context, err);
}

bool cli_decode(rf_codec *codec, rf_arena *arena, const rf_record *record, rf_event *event,
                rf_error *err) {
    return rf_event_decode(codec, arena, record->value, event, err) ||
           rf_wrap(err, "journal partition %d, offset %" PRId64, record->partition, record->offset);
}

bool cli_fold(rf_codec *codec, rf_arena *arena, rf_state *state, const rf_record *record,
              rf_event *event, rf_error *err) {
    rf_verdict verdict;
    return cli_decode(codec, arena, record, event, err) &&
           rf_fold(state, record->partition, record->offset, event, &verdict, err);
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
    return cli_fold(f->codec, &scratch, f->state, record, &event, err);
}

bool cli_fold_some(rf_log *log, rf_state *state, const bool *wanted, int64_t deadline,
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

bool cli_log_is_long(rf_log *log) {
    int64_t first = 0, next = 0;
    rf_error err;
    return log->ops->ends(log, RF_TOPIC_EVENTS, 0, &first, &next, &err) &&
           next > CLI_LONG_TAIL / log->partitions;
}
