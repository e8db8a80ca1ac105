// Times drift sweeps, and takes each through its stages: read, list, remove duplicates.
#include "engine/worker/reconcile/sweep.h"

#include "engine/worker/admission/rounds.h"
#include "engine/worker/common/append.h"
#include "engine/worker/common/assignment.h"
#include "engine/worker/common/per_resource.h"
#include "engine/worker/reconcile/listing.h"
#include "engine/worker/reconcile/reconcile.h"
#include "engine/worker/reconcile/schedule.h"

#include <assert.h>
#include <stdlib.h>

// Up to this many resources are read at a time, so that their reads can share calls.
enum { WINDOW = 2000 };
// How long a sweep that doesn't advance waits for resources that are busy with other work.
enum { PATIENCE_IN_CALL_TIMEOUTS = 4 };
// A sweep is late if it takes longer than both LEAST_GRACE and TIMES_THE_LAST times the last
// sweep's duration.
enum { TIMES_THE_LAST = 3 };
#define LEAST_GRACE (5 * RF_MINUTE)
// A sweep earns credit while it runs, and spends that credit while it yields to changes. It can
// save up MOST_CREDIT, and needs more than LEAST_CREDIT to start yielding.
#define MOST_CREDIT (RF_SECOND / 4)
#define LEAST_CREDIT (RF_SECOND / 20)

typedef struct {
    enum { READING, LISTING, REMOVING_DUPLICATES } stage;
    bool asked; // by rf_worker_sweep, and not by the timer
    rf_swept_event tally;
    size_t cursor;           // the index of the next resource to read
    rf_per_resource awaited; // of bool
    size_t unfinished;       // awaited resources and listings in flight
    int64_t advanced_at;     // when it began, or last finished with a resource or a listing
    int64_t let_go_at;       // when it last looked for resources that hold it up
    rf_listings *listings;
} sweep;

typedef struct rf_sweeper {
    sweep *current; // or NULL
    int64_t next_at;
    bool asked;
    int64_t last_failures;
    struct {
        bool on;
        int64_t credit, counted_at;
    } yield;
    int64_t forgiven[]; // by partition
} sweeper;

void rf_sweeper_init(rf_worker *w) {
    w->sweeper = rf_heap_alloc(sizeof(sweeper) + (size_t)w->log->partitions * sizeof(int64_t));
    w->sweeper->next_at = RF_NEVER;
}

static void free_sweep(sweep *s) {
    if (!s)
        return;
    rf_listings_free(s->listings);
    rf_per_resource_free(&s->awaited);
    free(s);
}

void rf_sweeper_free(rf_worker *w) {
    free_sweep(w->sweeper->current);
    free(w->sweeper);
}

static bool *awaited_flag(const rf_worker *w, const rf_resource *resource) {
    return rf_row_of(&w->sweeper->current->awaited, w->state, resource, sizeof(bool));
}

bool rf_sweep_awaits(const rf_worker *w, const rf_resource *resource) {
    return w->sweeper->current && *awaited_flag(w, resource);
}

static void finish_one(rf_worker *w) {
    sweep *s = w->sweeper->current;
    assert(s->unfinished > 0);
    s->unfinished--;
    s->advanced_at = w->now;
    w->again = true;
}

void rf_sweep_release(rf_worker *w, const rf_resource *resource) {
    if (!rf_sweep_awaits(w, resource))
        return;
    *awaited_flag(w, resource) = false;
    finish_one(w);
}

void rf_sweep_count_drift(rf_worker *w) {
    if (w->sweeper->current)
        w->sweeper->current->tally.drifted++;
}

void rf_sweep_count_failure(rf_worker *w) {
    assert(w->sweeper->current);
    w->sweeper->current->tally.failed++;
}

int64_t rf_sweep_forgiven(const rf_worker *w, int32_t partition) {
    return w->sweeper->forgiven[partition];
}

const rf_duplicate *rf_sweep_duplicate(const rf_worker *w, const rf_resource *resource) {
    const sweep *s = w->sweeper->current;
    return s ? rf_listings_duplicate(s->listings, resource) : NULL;
}

void rf_sweep_forget_duplicate(rf_worker *w, const rf_resource *resource) {
    assert(w->sweeper->current);
    rf_listings_forget_duplicate(w->sweeper->current->listings, resource);
}

static void await_resource(rf_worker *w, sweep *s, const rf_resource *resource) {
    if (s->asked)
        rf_reconcile_skip_backoff(w, resource);
    if (rf_sweep_awaits(w, resource))
        return;
    *awaited_flag(w, resource) = true;
    s->unfinished++;
    if (rf_reconcile_is_under_way(w, resource)) // its reads may be older than the sweep
        rf_reconcile_require_read(w, resource);
    rf_schedule_for_sweep(w, resource);
}

static void read_more(rf_worker *w, sweep *s) {
    while (s->cursor < w->state->resource_count && s->unfinished < WINDOW) {
        rf_resource *resource = w->state->resources[s->cursor++];
        if (!rf_assignment_is_active(w, resource->partition) ||
            (!rf_exists(resource) && !resource->objects))
            continue;
        s->tally.checked++;
        await_resource(w, s, resource);
        rf_listings_include(w, s->listings, resource);
    }
}

static void on_listed(rf_worker *w, bool failed, int64_t strays) {
    sweep *s = w->sweeper->current;
    assert(s->stage == LISTING);
    s->tally.failed += failed;
    s->tally.strays += strays;
    finish_one(w);
}

// Wakes each resource that made a duplicate. Its reconcile adopts the duplicate, and then deletes
// it.
static void remove_duplicates(rf_worker *w, sweep *s) {
    if (!rf_listings_have_duplicates(s->listings))
        return;
    for (size_t i = 0; i < w->state->resource_count; i++)
        if (rf_listings_duplicate(s->listings, w->state->resources[i]))
            await_resource(w, s, w->state->resources[i]);
}

// The sweep's own reads always end, by a time-out if need be. Other work may not, such as emptying
// a bucket that something keeps filling. That work goes on, but the sweep stops waiting for it.
static void let_go_of_stragglers(rf_worker *w, sweep *s, int64_t *wake) {
    int64_t patience = PATIENCE_IN_CALL_TIMEOUTS * w->options.call_timeout;
    int64_t since = s->advanced_at > s->let_go_at ? s->advanced_at : s->let_go_at;
    if (!rf_due_or_wake(w, since + patience, wake))
        return;
    s->let_go_at = w->now;
    for (size_t i = 0; i < w->state->resource_count; i++) {
        const rf_resource *resource = w->state->resources[i];
        if (!rf_sweep_awaits(w, resource) || rf_reconcile_is_reading_for_sweep(w, resource))
            continue;
        if (!rf_reconcile_is_under_way(w, resource)) { // its read is still to come
            rf_reconcile_require_read(w, resource);
            rf_schedule(w, resource);
        }
        rf_sweep_release(w, resource);
    }
    rf_wake_at(w->now + patience, wake);
}

// When the next sweep should have finished, or 0 if there are no periodic sweeps.
static int64_t next_deadline(const rf_worker *w, const sweep *last) {
    int64_t grace = TIMES_THE_LAST * (w->now - last->tally.started);
    int64_t start = w->sweeper->next_at > w->now ? w->sweeper->next_at : w->now;
    return w->options.poll ? start + (grace > LEAST_GRACE ? grace : LEAST_GRACE) : 0;
}

static void finish(rf_worker *w, sweep *s) {
    RF_SCRATCH(scratch);
    rf_position *positions = RF_NEW(&scratch, rf_position, (size_t)w->state->partition_count);
    s->tally.positions = positions;
    for (int32_t i = 0; i < w->state->partition_count; i++)
        if (rf_assignment_is_active(w, i))
            positions[s->tally.position_count++] = (rf_position){
                i, w->state->partitions[i].next, rf_partition_digest(&scratch, w->state, i)};
    s->tally.deadline = next_deadline(w, s);
    if (s->tally.position_count)
        rf_append_event(w, &(rf_event){.type = RF_SWEPT, .swept = s->tally}, positions[0].partition,
                        NULL);
    w->sweeper->last_failures = s->tally.failed;
    w->sweeper->current = NULL;
    free_sweep(s);
}

static void begin(rf_worker *w) {
    sweeper *all = w->sweeper;
    all->current = rf_heap_alloc(sizeof(sweep));
    *all->current = (sweep){.stage = READING,
                            .asked = all->asked,
                            .tally.started = w->now,
                            .advanced_at = w->now,
                            .listings = rf_listings_new(w, on_listed)};
    // A sweep that was asked for also retries each write that has failed so far.
    for (int32_t i = 0; all->asked && i < w->state->partition_count; i++)
        all->forgiven[i] = w->state->partitions[i].next;
    all->asked = false;
    all->next_at = w->options.poll ? w->now + w->options.poll : RF_NEVER;
}

static void start_next_stage(rf_worker *w, sweep *s) {
    w->again = true;
    switch (s->stage) {
    case READING:
        s->stage = LISTING;
        s->unfinished = rf_listings_start(w, s->listings);
        break;
    case LISTING:
        s->stage = REMOVING_DUPLICATES;
        remove_duplicates(w, s);
        break;
    case REMOVING_DUPLICATES:
        finish(w, s);
        break;
    }
}

void rf_sweep_tick(rf_worker *w, int64_t *wake) {
    sweeper *all = w->sweeper;
    if (!w->acting || w->stopping || !rf_can_append(w))
        return;
    if (!all->current && rf_assignment_is_ready(w) &&
        (all->asked || rf_due_or_wake(w, all->next_at, wake)))
        begin(w);
    sweep *s = all->current;
    if (!s)
        return;
    if (s->stage == READING && s->unfinished < WINDOW / 4)
        read_more(w, s);
    if (s->unfinished)
        let_go_of_stragglers(w, s, wake);
    if (!s->unfinished)
        start_next_stage(w, s);
}

static bool has_changes_under_way(const rf_worker *w) {
    return rf_reconciles_in_foreground(w) || rf_schedule_backlog(w) || !rf_admission_idle(w);
}

// The sweep stands still while a change is under way. It pays for that with credit that it earns by
// running, so under constant change it goes at half speed.
void rf_sweep_yield(rf_worker *w, int64_t *wake) {
    sweeper *all = w->sweeper;
    int64_t passed = w->now > all->yield.counted_at ? w->now - all->yield.counted_at : 0;
    int64_t credit = all->yield.credit + (all->yield.on ? -passed : passed);
    all->yield.counted_at = w->now;
    all->yield.credit = credit < 0 ? 0 : credit < MOST_CREDIT ? credit : MOST_CREDIT;
    bool on =
        all->current && credit > (all->yield.on ? 0 : LEAST_CREDIT) && has_changes_under_way(w);
    if (on)
        rf_wake_at(w->now + all->yield.credit, wake);
    if (on == all->yield.on)
        return;
    all->yield.on = on;
    w->again = true;
    rf_cloud *cloud = w->options.cloud;
    if (cloud && cloud->ops->hold_back)
        cloud->ops->hold_back(cloud, on);
}

bool rf_sweep_is_yielding(const rf_worker *w) {
    return w->sweeper->yield.on;
}

void rf_sweep_soon(rf_worker *w) {
    if (w->options.poll)
        w->sweeper->next_at = w->now;
}

bool rf_sweep_idle(const rf_worker *w) {
    return !w->sweeper->current && !w->sweeper->asked;
}

void rf_worker_sweep(rf_worker *w) {
    w->sweeper->asked = true;
}

int64_t rf_worker_sweep_failures(const rf_worker *w) {
    return w->sweeper->last_failures;
}

int64_t rf_worker_sweep_stall(const rf_worker *w, int64_t now) {
    const sweep *s = w->sweeper->current;
    int64_t since = s ? s->advanced_at : w->sweeper->next_at;
    bool expected = s || (w->acting && rf_worker_has_partitions(w));
    return expected && now > since ? now - since : 0;
}
