// Batches changes of status, appends them to P.status, and retries those that fail.
#include "engine/worker/status/publish.h"

#include "engine/worker/common/append.h"
#include "engine/worker/common/assignment.h"
#include "engine/worker/common/per_resource.h"
#include "engine/worker/common/queue.h"
#include "engine/worker/reconcile/reconcile.h"
#include "engine/worker/reconcile/schedule.h"
#include "engine/worker/status/repair.h"

#include <assert.h>
#include <inttypes.h>
#include <stdlib.h>

// A status waits this long, so that a resource that changes many times is published once.
#define SHORTEST_LINGER (RF_SECOND / 10)
#define LONGEST_LINGER RF_SECOND
// Most reconciles end within this time. While a reconcile is younger than this, its resource's
// intermediate statuses aren't published.
#define BRIEF_RECONCILE RF_SECOND
// A failed append holds up all others for seconds, so a failing status is retried ever more rarely.
#define FIRST_RETRY RF_SECOND
#define LONGEST_RETRY (5 * RF_MINUTE)
enum { MOST_PER_TICK = 2048, MOST_IN_FLIGHT = 30000, LARGEST_VALUE = RF_LARGEST_RECORD - 4096 };

typedef struct {
    uint32_t in_flight;
    bool queued;
} entry;

// One partition of P.status.
typedef struct {
    rf_ticket ticket;
    rf_queue in_flight; // resources, in the order of their appends
} status_partition;

typedef struct rf_publisher {
    rf_per_resource entries;
    rf_queue queued;
    int64_t publish_at;

    rf_queue failed;
    bool backing_off; // until retry_at
    int64_t retry_at, retry_delay;

    status_partition partitions[];
} publisher;

static entry *entry_of(const rf_worker *w, const rf_resource *resource) {
    return rf_row_of(&w->publisher->entries, w->state, resource, sizeof(entry));
}

static void on_published(rf_worker *w, rf_ticket *ticket, int64_t offset, const rf_error *err) {
    uint32_t index = rf_queue_pop(&RF_OWNER(ticket, status_partition, ticket)->in_flight);
    const rf_resource *resource = w->state->resources[index];
    entry *e = entry_of(w, resource);
    assert(e->in_flight > 0);
    e->in_flight--;
    if (err)
        rf_queue_push(&w->publisher->failed, index);
    else if (w->options.repairs_status)
        rf_repair_note_published(w, resource, offset);
}

void rf_publisher_init(rf_worker *w) {
    size_t count = (size_t)w->log->partitions;
    w->publisher = rf_heap_alloc(sizeof(publisher) + count * sizeof(status_partition));
    for (size_t i = 0; i < count; i++)
        w->publisher->partitions[i].ticket.appended = on_published;
}

void rf_publisher_free(rf_worker *w) {
    publisher *p = w->publisher;
    for (int32_t i = 0; i < w->state->partition_count; i++)
        rf_queue_free(&p->partitions[i].in_flight);
    rf_queue_free(&p->failed);
    rf_queue_free(&p->queued);
    rf_per_resource_free(&p->entries);
    free(p);
}

// With more reconciles under way each takes longer, so it pays to wait longer.
static int64_t linger(const rf_worker *w) {
    int64_t time = SHORTEST_LINGER + 2 * (int64_t)rf_reconciles_in_foreground(w);
    return time < LONGEST_LINGER ? time : LONGEST_LINGER;
}

void rf_publish_soon(rf_worker *w, const rf_resource *resource) {
    publisher *p = w->publisher;
    entry *e = entry_of(w, resource);
    if (e->queued || !rf_assignment_is_active(w, resource->partition))
        return;
    if (!p->queued.count)
        p->publish_at = w->now + linger(w);
    e->queued = true;
    rf_queue_push(&p->queued, resource->index);
}

void rf_publish_event(rf_worker *w, int32_t partition, const rf_verdict *verdict) {
    if (verdict->accepted && verdict->resource && rf_assignment_is_active(w, partition))
        rf_publish_soon(w, verdict->resource);
}

bool rf_publish_has_backlog(const rf_worker *w) {
    return w->publisher->queued.count > 0;
}

bool rf_publish_is_pending(const rf_worker *w, const rf_resource *resource) {
    const entry *e = entry_of(w, resource);
    return e->queued || e->in_flight;
}

// A manifest is far smaller than a record, so only status.atProvider can make the value too large.
rf_bytes rf_status_value(rf_arena *arena, const rf_resource *resource) {
    if (!rf_exists(resource))
        return (rf_bytes){0};
    const rf_value *object = rf_status_object(arena, resource);
    rf_bytes value = rf_bytes_of(rf_json(arena, object));
    if (value.size <= LARGEST_VALUE)
        return value;
    object = rf_with(arena, object, "status.atProvider", rf_object(arena));
    return rf_bytes_of(rf_json(arena, rf_with(arena, object, "status.truncated", rf_bool(true))));
}

static void publish(rf_worker *w, const rf_resource *resource) {
    RF_SCRATCH(scratch);
    status_partition *partition = &w->publisher->partitions[resource->partition];
    int64_t offset = w->state->partitions[resource->partition].next - 1;
    rf_header header = {"refold-offset", rf_bytes_of(rf_format(&scratch, "%" PRId64, offset))};
    rf_record record = {.topic = RF_TOPIC_STATUS,
                        .partition = resource->partition,
                        .key = rf_bytes_of(resource->key),
                        .value = rf_status_value(&scratch, resource),
                        .headers = &header,
                        .header_count = 1};
    entry_of(w, resource)->in_flight++;
    rf_queue_push(&partition->in_flight, resource->index);
    rf_append_record(w, &record, &partition->ticket);
}

// The back-off starts only once appends work again, so other work can append before the next
// failure.
static void retry_failed(rf_worker *w, int64_t *wake) {
    publisher *p = w->publisher;
    if (!p->backing_off) {
        bool failed_lately = p->retry_delay && w->now - p->retry_at < LONGEST_RETRY;
        int64_t delay = failed_lately ? 4 * p->retry_delay : FIRST_RETRY;
        p->retry_delay = delay < LONGEST_RETRY ? delay : LONGEST_RETRY;
        p->retry_at = w->now + p->retry_delay;
    }
    p->backing_off = !rf_due_or_wake(w, p->retry_at, wake);
    while (!p->backing_off && p->failed.count)
        rf_publish_soon(w, w->state->resources[rf_queue_pop(&p->failed)]);
}

static void publish_some(rf_worker *w, int64_t *wake) {
    publisher *p = w->publisher;
    size_t waiting = p->queued.count, seen = 0, postponed = 0;
    for (; seen < waiting && seen - postponed < MOST_PER_TICK &&
           rf_appends_in_flight(w) < MOST_IN_FLIGHT;
         seen++) {
        const rf_resource *resource = w->state->resources[rf_queue_pop(&p->queued)];
        if (!w->stopping && rf_reconcile_age(w, resource) < BRIEF_RECONCILE) {
            rf_queue_push(&p->queued, resource->index);
            postponed++;
            continue;
        }
        entry_of(w, resource)->queued = false;
        if (rf_assignment_is_active(w,
                                    resource->partition)) // else the new owner repairs the status
            publish(w, resource);
        w->again = true;
    }
    if (postponed && seen == waiting) {
        p->publish_at = w->now + linger(w);
        rf_wake_at(p->publish_at, wake);
    }
}

void rf_publish_tick(rf_worker *w, int64_t *wake) {
    publisher *p = w->publisher;
    if (!rf_can_append(w))
        return;
    if (p->failed.count)
        retry_failed(w, wake);
    if (w->options.repairs_status && !w->stopping)
        rf_repair_tick(w, wake);
    bool at_once = w->stopping || (!rf_reconcile_count(w) && !rf_schedule_backlog(w));
    if (p->queued.count && (at_once || rf_due_or_wake(w, p->publish_at, wake)))
        publish_some(w, wake);
}
