// Reads P.status, and compares the last record of each resource with the fold.
#include "engine/worker/status/repair.h"

#include "engine/worker/common/assignment.h"
#include "engine/worker/common/follower.h"
#include "engine/worker/common/per_resource.h"
#include "engine/worker/common/queue.h"
#include "engine/worker/status/publish.h"

#include <stdlib.h>

#define START_RETRY RF_SECOND
// Compaction may have removed a partition's last records, so its end may never be delivered. After
// this long without a record the partition counts as read. A wrong guess costs only needless
// writes.
#define SILENCE (10 * RF_SECOND)
enum { COMPARISONS_PER_TICK = 256 };

typedef struct {
    uint64_t read_hash;  // of the last value read under the resource's key
    int64_t read_end;    // the offset after that record, or 0
    int64_t written_end; // the offset after this worker's own last record, or 0
    bool suspect;        // it is in `suspects`
} entry;

// One partition of P.status.
typedef struct {
    enum { NOT_READING, CATCHING_UP, FOLLOWING } state;
    int64_t next; // the next offset to read
    int64_t end;  // the partition's end when reading began
} reader;

typedef struct rf_repairer {
    rf_per_resource entries;
    rf_queue suspects; // resources whose last record may differ from the fold
    size_t batch;      // how many of them, from the front, are compared once `barrier` has passed
    uint64_t barrier;
    int64_t start_at; // after a failure to start reading: when to try again
    int64_t heard_at; // when a partition that is catching up last gave a record
    reader readers[];
} repairer;

void rf_repairer_init(rf_worker *w) {
    w->repairer = rf_heap_alloc(sizeof(repairer) + (size_t)w->log->partitions * sizeof(reader));
}

void rf_repairer_free(rf_worker *w) {
    rf_queue_free(&w->repairer->suspects);
    rf_per_resource_free(&w->repairer->entries);
    free(w->repairer);
}

static entry *entry_of(const rf_worker *w, const rf_resource *resource) {
    return rf_row_of(&w->repairer->entries, w->state, resource, sizeof(entry));
}

// 0 for a tombstone, as for no record at all.
static uint64_t hash_of(rf_bytes value) {
    RF_SCRATCH(scratch);
    return value.data ? (rf_hash(rf_strndup(&scratch, value.data, value.size)) + value.size) | 1
                      : 0;
}

// Whether the resource's last record on P.status may differ from the fold. That can be so once its
// partition has been read, unless this worker wrote that record or is about to write another.
static bool may_differ(const rf_worker *w, const rf_resource *resource) {
    const entry *e = entry_of(w, resource);
    return w->repairer->readers[resource->partition].state == FOLLOWING &&
           !rf_publish_is_pending(w, resource) &&
           !(e->written_end && e->written_end >= e->read_end);
}

static void queue_if_suspect(rf_worker *w, const rf_resource *resource) {
    entry *e = entry_of(w, resource);
    if (e->suspect || !may_differ(w, resource))
        return;
    e->suspect = true;
    rf_queue_push(&w->repairer->suspects, resource->index);
}

void rf_repair_note_published(rf_worker *w, const rf_resource *resource, int64_t offset) {
    entry_of(w, resource)->written_end = offset + 1;
    queue_if_suspect(w, resource);
}

static void each_resource(rf_worker *w, int32_t partition,
                          void (*visit)(rf_worker *, const rf_resource *)) {
    size_t cursor = 0;
    const rf_map *resources = &w->state->partitions[partition].resources;
    for (const rf_resource *resource; (resource = rf_map_next(resources, &cursor));)
        visit(w, resource);
}

static void forget_records(rf_worker *w, const rf_resource *resource) {
    entry *e = entry_of(w, resource);
    *e = (entry){.suspect = e->suspect};
}

void rf_repair_stop(rf_worker *w, int32_t partition) {
    reader *r = &w->repairer->readers[partition];
    if (r->state != NOT_READING)
        w->log->ops->read(w->log, RF_TOPIC_STATUS, partition, -1);
    r->state = NOT_READING;
}

void rf_repair_record(rf_worker *w, const rf_record *record) {
    RF_SCRATCH(scratch);
    reader *r = &w->repairer->readers[record->partition];
    if (record->offset < r->next) // the topic was deleted and created again
        rf_repair_stop(w, record->partition);
    if (r->state == NOT_READING)
        return;
    r->next = record->offset + 1;
    if (r->state == CATCHING_UP)
        w->repairer->heard_at = w->now;
    const char *key =
        record->key.data ? rf_strndup(&scratch, record->key.data, record->key.size) : "";
    const rf_resource *resource =
        rf_map_get(&w->state->partitions[record->partition].resources, key);
    if (!resource) // its status is published anyway when its first event is folded
        return;
    entry *e = entry_of(w, resource);
    e->read_hash = hash_of(record->value);
    e->read_end = r->next;
    queue_if_suspect(w, resource);
}

static void start_reading(rf_worker *w, int32_t partition) {
    reader *r = &w->repairer->readers[partition];
    rf_error ignored; // the log reports its own trouble
    w->again = true;
    if (!w->log->ops->ends(w->log, RF_TOPIC_STATUS, partition, &r->next, &r->end, &ignored)) {
        w->repairer->start_at = w->now + START_RETRY;
        return;
    }
    each_resource(w, partition, forget_records);
    w->log->ops->read(w->log, RF_TOPIC_STATUS, partition, r->next);
    r->state = CATCHING_UP;
    w->repairer->heard_at = w->now;
}

static void advance_readers(rf_worker *w, int64_t *wake) {
    repairer *all = w->repairer;
    bool started = false; // a start blocks on the broker, so each tick makes at most one
    for (int32_t i = 0; i < w->state->partition_count; i++) {
        reader *r = &all->readers[i];
        if (r->state == NOT_READING && rf_assignment_is_active(w, i) && !started &&
            rf_due_or_wake(w, all->start_at, wake)) {
            start_reading(w, i);
            started = true;
        }
        if (r->state == CATCHING_UP &&
            (r->next >= r->end || rf_due_or_wake(w, all->heard_at + SILENCE, wake))) {
            r->state = FOLLOWING;
            each_resource(w, i, queue_if_suspect);
        }
    }
}

static void compare(rf_worker *w, const rf_resource *resource) {
    RF_SCRATCH(scratch);
    entry *e = entry_of(w, resource);
    e->suspect = false;
    if (may_differ(w, resource) && e->read_hash != hash_of(rf_status_value(&scratch, resource)))
        rf_publish_soon(w, resource);
}

// The barrier keeps a worker whose fold lags from "repairing" a status that is newer than its own.
void rf_repair_tick(rf_worker *w, int64_t *wake) {
    repairer *all = w->repairer;
    advance_readers(w, wake);
    for (int i = 0;
         i < COMPARISONS_PER_TICK && all->batch && rf_barrier_has_passed(w, all->barrier); i++) {
        compare(w, w->state->resources[rf_queue_pop(&all->suspects)]);
        all->batch--;
        w->again = true;
    }
    if (!all->batch && all->suspects.count) {
        all->batch = all->suspects.count;
        all->barrier = rf_barrier_request(w);
    }
}

bool rf_repair_idle(const rf_worker *w) {
    for (int32_t i = 0; w->options.repairs_status && i < w->state->partition_count; i++)
        if (rf_assignment_is_active(w, i) && w->repairer->readers[i].state != FOLLOWING)
            return false;
    return !w->repairer->suspects.count;
}
