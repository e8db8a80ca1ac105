// A sweep's event lies in one partition and speaks of several, so one pass collects the digests
// and a second folds.
#include "engine/query/verify.h"

#include "engine/runtime/runtime.h"
#include "engine/runtime/scan.h"

#include <inttypes.h>
#include <stdlib.h>

typedef struct {
    rf_position at;
    int64_t time, swept_offset;
    int32_t swept_partition;
} recorded;

typedef struct {
    rf_buf list; // of `recorded`, by offset once all are in
    size_t next;
    int64_t agreed;        // the offset of the last digest that did
    const recorded *wrong; // the first
} share;

typedef struct {
    rf_arena arena;
    rf_codec *codec;
    rf_state *state;
    share *shares;
    size_t checked;
} verifier;

static size_t count_of(const share *s) {
    return s->list.size / sizeof(recorded);
}

static const recorded *next_of(const share *s) {
    return !s->wrong && s->next < count_of(s) ? (const recorded *)(void *)s->list.data + s->next
                                              : NULL;
}

static bool collect(void *context, const rf_record *record, rf_error *err) {
    RF_SCRATCH(scratch);
    verifier *v = context;
    rf_event event;
    if (!cli_decode(v->codec, &scratch, record, &event, err))
        return false;
    for (size_t i = 0; event.type == RF_SWEPT && i < event.swept.position_count; i++) {
        recorded one = {event.swept.positions[i], event.time, record->offset, record->partition};
        if (one.at.partition < 0 || one.at.partition >= v->state->partition_count ||
            rf_blank(one.at.digest))
            continue;
        one.at.digest = rf_strdup(&v->arena, one.at.digest);
        rf_buf *list = &v->shares[one.at.partition].list;
        list->arena = &v->arena;
        rf_buf_add(list, &one, sizeof one);
    }
    return true;
}

static bool compare(void *context, const rf_record *record, rf_error *err) {
    RF_SCRATCH(scratch);
    verifier *v = context;
    share *s = &v->shares[record->partition];
    rf_event event;
    if (!cli_fold(v->codec, &scratch, v->state, record, &event, err))
        return false;
    for (const recorded *one; (one = next_of(s)) && one->at.offset <= record->offset + 1;) {
        if (!rf_eq(one->at.digest, rf_partition_digest(&scratch, v->state, record->partition))) {
            s->wrong = one;
            break;
        }
        s->agreed = one->at.offset;
        s->next++;
        v->checked++;
    }
    return true;
}

static int by_offset(const void *a, const void *b) {
    int64_t left = ((const recorded *)a)->at.offset, right = ((const recorded *)b)->at.offset;
    return (left > right) - (left < right);
}

static bool judge(verifier *v, rf_error *err) {
    const recorded *first = NULL;
    for (int32_t i = 0; i < v->state->partition_count; i++) {
        const recorded *wrong = v->shares[i].wrong ? v->shares[i].wrong : next_of(&v->shares[i]);
        if (wrong && (!first || wrong->time < first->time))
            first = wrong;
    }
    if (!first)
        return true;
    const share *s = &v->shares[first->at.partition];
    return rf_fail(err, RF_FATAL,
                   "the state at %d:%" PRId64 " %s the one that the sweep at %d:%" PRId64
                   " (%s) recorded; compare that partition with a backup, from offset %" PRId64,
                   first->at.partition, first->at.offset - (first->at.offset > 0),
                   s->wrong ? "differs from" : "is missing, unlike", first->swept_partition,
                   first->swept_offset, rf_time_text(&v->arena, first->time, false), s->agreed);
}

static bool check(verifier *v, rf_log *log, rf_error *err) {
    if (!cli_scan(log, collect, v, err))
        return false;
    for (share *s = v->shares; s < v->shares + log->partitions; s++)
        if (count_of(s))
            qsort(s->list.data, count_of(s), sizeof(recorded), by_offset);
    return cli_scan(log, compare, v, err) && judge(v, err);
}

bool cli_verify(const cli_args *args, size_t *checked, rf_error *err) {
    rf_log *log = cli_log_open(args, RF_LOG_READ, err);
    if (!log)
        return false;
    verifier v = {.codec = rf_codec_new(err), .state = rf_state_new(log->partitions)};
    v.shares = RF_NEW(&v.arena, share, (size_t)log->partitions);
    bool agrees = v.codec && (check(&v, log, err) || rf_wrap(err, "%s", log->name));
    *checked = v.checked;
    log->ops->close(log);
    rf_codec_free(v.codec);
    rf_state_free(v.state);
    rf_arena_free(&v.arena);
    return agrees;
}
