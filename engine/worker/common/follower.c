// Folds the journal, and tracks barriers and covered requests.
#include "engine/worker/common/follower.h"

#include "engine/compose/compose.h"

#include <inttypes.h>
#include <stdlib.h>

typedef struct rf_follower {
    rf_bookmark *bookmarks; // by partition

    bool barrier_wanted;
    uint64_t barriers_sent, barriers_passed;
    uint64_t catch_up_barrier; // see rf_worker_catch_up

    int64_t covered;
    // The `Admitted` marker that the follower is waiting to reach. `awaited` is the marker's offset
    // on P.desired, or equals `covered` if there is no such marker. `awaited_ends` has the position
    // that the marker lists for each partition.
    int64_t awaited;
    int64_t awaited_ends[];
} follower;

static void learn_all_kinds(rf_worker *w) {
    for (size_t i = 0; i < w->state->resource_count; i++)
        rf_learn_kinds(w->options.catalog, w->state->resources[i]);
}

void rf_follower_init(rf_worker *w) {
    size_t partitions = (size_t)w->log->partitions;
    follower *f = w->follower = rf_heap_alloc(sizeof *f + partitions * sizeof *f->awaited_ends);
    f->bookmarks = rf_heap_alloc(partitions * sizeof *f->bookmarks);
    f->covered = f->awaited = RF_NONE;
    learn_all_kinds(w);
    w->graph = rf_graph_new(w->state, w->options.catalog);
    for (int32_t i = 0; i < w->log->partitions; i++) {
        f->bookmarks[i] = w->options.state ? w->options.bookmarks[i] : (rf_bookmark){0};
        w->log->ops->read(w->log, RF_TOPIC_EVENTS, i, f->bookmarks[i].next);
    }
    rf_worker_catch_up(w);
}

void rf_follower_free(rf_worker *w) {
    rf_graph_free(w->graph);
    free(w->follower->bookmarks);
    free(w->follower);
}

static bool check_log_id(rf_worker *w, int32_t partition) {
    const char *own = w->state->partitions[partition].log_id;
    for (int32_t i = 0; i < w->state->partition_count; i++) {
        const char *other = w->state->partitions[i].log_id;
        if (!rf_blank(other) && !rf_eq(own, other))
            return rf_fail(&w->fatal, RF_FATAL,
                           "partitions %d and %d have different log ids, %s and %s; restore the "
                           "journal from a backup under a new prefix",
                           i, partition, other, own);
    }
    return true;
}

static void move_bookmark(rf_bookmark *bookmark, const rf_record *record) {
    bookmark->last = rf_hash_bytes(record->value.data, record->value.size);
    bookmark->first = bookmark->next ? bookmark->first : bookmark->last;
    bookmark->next = record->offset + 1;
}

bool rf_follower_fold(rf_worker *w, rf_arena *arena, const rf_record *record, rf_event *event,
                      rf_verdict *verdict) {
    if (!rf_event_decode(w->codec, arena, record->value, event, &w->fatal))
        return rf_wrap(&w->fatal, "journal partition %d, offset %" PRId64, record->partition,
                       record->offset);
    if (!rf_fold(w->state, record->partition, record->offset, event, verdict, &w->fatal) ||
        (event->type == RF_CREATED && !check_log_id(w, record->partition)))
        return false;
    move_bookmark(&w->follower->bookmarks[record->partition], record);
    if (verdict->new_generation)
        rf_learn_kinds(w->options.catalog, verdict->resource);
    else if (event->type == RF_MOVED)
        // An import restarts the offsets on P.desired, by which definitions are ranked.
        learn_all_kinds(w);
    rf_graph_note(w->graph, event, verdict);
    return true;
}

const rf_bookmark *rf_worker_bookmarks(const rf_worker *w) {
    return w->follower->bookmarks;
}

uint64_t rf_barrier_request(rf_worker *w) {
    w->follower->barrier_wanted = true;
    return w->follower->barriers_sent + 1;
}

bool rf_barrier_has_passed(const rf_worker *w, uint64_t barrier) {
    return w->follower->barriers_passed >= barrier;
}

void rf_barrier_send(rf_worker *w) {
    follower *f = w->follower;
    if (!f->barrier_wanted)
        return;
    f->barrier_wanted = false;
    w->log->ops->barrier(w->log, ++f->barriers_sent);
    w->again = true;
}

void rf_on_barrier_passed(void *worker, uint64_t barrier) {
    rf_worker *w = worker;
    w->follower->barriers_passed = barrier;
    for (int32_t i = 0; i < w->state->partition_count && !w->fatal.code; i++)
        if (rf_blank(w->state->partitions[i].log_id))
            rf_fail(&w->fatal, RF_FATAL,
                    "%s: journal partition %d has no start: it was added or emptied, or `refold "
                    "init` was cut short; run that again, or restore the journal from a backup",
                    w->log->name, i);
}

void rf_worker_catch_up(rf_worker *w) {
    w->follower->catch_up_barrier = rf_barrier_request(w);
}

bool rf_worker_caught_up(const rf_worker *w) {
    return rf_barrier_has_passed(w, w->follower->catch_up_barrier);
}

int64_t rf_follower_covered(const rf_worker *w) {
    return w->follower->covered;
}

static void await_newest_marker(follower *f, const rf_state *state) {
    f->awaited = state->admitted;
    for (int32_t i = 0; i < state->partition_count; i++)
        f->awaited_ends[i] = state->admitted_ends[i];
}

static bool has_reached_marker(const follower *f, const rf_state *state) {
    for (int32_t i = 0; i < state->partition_count; i++)
        if (state->partitions[i].next < f->awaited_ends[i])
            return false;
    return true;
}

// Waits for one marker at a time. Under load new markers keep coming, so a worker that always
// waited for the newest might never reach it.
bool rf_follower_extend_cover(rf_worker *w) {
    follower *f = w->follower;
    bool extended = false;
    if (w->state->admitted < f->awaited) // the journal was imported, so P.desired starts again
        f->covered = f->awaited = RF_NONE;
    while (f->covered < w->state->admitted) {
        if (f->awaited == f->covered)
            await_newest_marker(f, w->state);
        if (!has_reached_marker(f, w->state))
            break;
        f->covered = f->awaited;
        extended = true;
    }
    return extended;
}
