// Verifies recorded digests in two passes. A `Swept` event lies in one partition but has the
// digests of several, so the first pass collects them all, and the second folds and compares.
#include "engine/query/verify.h"

#include <inttypes.h>
#include <stdlib.h>

typedef struct {
    rf_position at;
    int64_t time, swept_offset;
    int32_t swept_partition;
} recorded_digest;

typedef struct {
    rf_buf list; // of recorded_digest; sorted by offset after the first pass
    size_t next;
    int64_t agreed;               // the offset of the last digest that agreed
    const recorded_digest *wrong; // the first digest that differs
} partition_check;

typedef struct {
    rf_arena arena;
    rf_codec *codec;
    rf_state *state;
    partition_check *partitions;
    size_t checked;
} verifier;

static size_t count_of(const partition_check *s) {
    return s->list.size / sizeof(recorded_digest);
}

static const recorded_digest *next_of(const partition_check *s) {
    return !s->wrong && s->next < count_of(s)
               ? (const recorded_digest *)(void *)s->list.data + s->next
               : NULL;
}

static bool collect(void *context, const rf_record *record, rf_error *err) {
    RF_SCRATCH(scratch);
    verifier *v = context;
    rf_event event;
    if (!rf_record_decode(v->codec, &scratch, record, &event, err))
        return false;
    for (size_t i = 0; event.type == RF_SWEPT && i < event.swept.position_count; i++) {
        recorded_digest digest = {event.swept.positions[i], event.time, record->offset,
                                  record->partition};
        if (digest.at.partition < 0 || digest.at.partition >= v->state->partition_count ||
            rf_blank(digest.at.digest))
            continue;
        digest.at.digest = rf_strdup(&v->arena, digest.at.digest);
        rf_buf *list = &v->partitions[digest.at.partition].list;
        list->arena = &v->arena;
        rf_buf_add(list, &digest, sizeof digest);
    }
    return true;
}

static bool compare(void *context, const rf_record *record, rf_error *err) {
    RF_SCRATCH(scratch);
    verifier *v = context;
    partition_check *s = &v->partitions[record->partition];
    rf_event event;
    if (!rf_record_fold(v->codec, &scratch, v->state, record, &event, err))
        return false;
    for (const recorded_digest *digest;
         (digest = next_of(s)) && digest->at.offset <= record->offset + 1;) {
        if (!rf_eq(digest->at.digest, rf_partition_digest(&scratch, v->state, record->partition))) {
            s->wrong = digest;
            break;
        }
        s->agreed = digest->at.offset;
        s->next++;
        v->checked++;
    }
    return true;
}

static int by_offset(const void *a, const void *b) {
    int64_t left = ((const recorded_digest *)a)->at.offset,
            right = ((const recorded_digest *)b)->at.offset;
    return (left > right) - (left < right);
}

static bool report_earliest_mismatch(verifier *v, rf_error *err) {
    const recorded_digest *first = NULL;
    for (int32_t i = 0; i < v->state->partition_count; i++) {
        const recorded_digest *wrong =
            v->partitions[i].wrong ? v->partitions[i].wrong : next_of(&v->partitions[i]);
        if (wrong && (!first || wrong->time < first->time))
            first = wrong;
    }
    if (!first)
        return true;
    const partition_check *s = &v->partitions[first->at.partition];
    return rf_fail(err, RF_FATAL,
                   "the state at %d:%" PRId64 " %s the one that the sweep at %d:%" PRId64
                   " (%s) recorded; compare that partition with a backup, from offset %" PRId64,
                   first->at.partition, first->at.offset - (first->at.offset > 0),
                   s->wrong ? "differs from" : "is missing, unlike", first->swept_partition,
                   first->swept_offset, rf_time_text(&v->arena, first->time, false), s->agreed);
}

static bool check(verifier *v, rf_log *log, rf_journal_scan *scan, rf_error *err) {
    if (!scan(log, collect, v, err))
        return false;
    for (partition_check *s = v->partitions; s < v->partitions + log->partitions; s++)
        if (count_of(s))
            qsort(s->list.data, count_of(s), sizeof(recorded_digest), by_offset);
    return scan(log, compare, v, err) && report_earliest_mismatch(v, err);
}

bool rf_verify_digests(rf_log *log, rf_journal_scan *scan, size_t *checked, rf_error *err) {
    verifier v = {.codec = rf_codec_new(err), .state = rf_state_new(log->partitions)};
    v.partitions = RF_NEW(&v.arena, partition_check, (size_t)log->partitions);
    bool agrees = v.codec && (check(&v, log, scan, err) || rf_wrap(err, "%s", log->name));
    *checked = v.checked;

    rf_codec_free(v.codec);
    rf_state_free(v.state);
    rf_arena_free(&v.arena);
    return agrees;
}
