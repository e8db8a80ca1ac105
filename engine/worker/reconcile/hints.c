// Keeps one hint for each resource that reports concern, and paces the reads that they ask for.
#include "engine/worker/reconcile/hints.h"

#include "engine/decide/decide.h"
#include "engine/state/composite.h"
#include "engine/worker/common/append.h"
#include "engine/worker/common/assignment.h"
#include "engine/worker/common/copy.h"
#include "engine/worker/common/per_resource.h"
#include "engine/worker/common/queue.h"
#include "engine/worker/reconcile/oversize.h"

#include <stdlib.h>
#include <string.h>

enum { INDEXED_PER_TICK = 2048, MOST_READING = 16, MOST_REPORTS = 3, MOST_SPOILED = 3 };
// All workers together start this many reads a second, once each has used up its burst.
enum { READS_PER_SECOND = 10, BURST = RF_MOST_SUSPECTS };
#define GAP RF_SECOND // the least time between two reads of one object
// Reads may lag behind a change, so two more follow: one soon, and one when the lag must be over.
#define SOON (2 * RF_SECOND)
#define LONGEST_LAG (30 * RF_SECOND)
#define LONGEST_WAIT (5 * RF_MINUTE) // for a turn to read
#define CLOCK_SLACK (2 * RF_SECOND)  // a report's time is cut to the second, and is the cloud's

typedef struct {
    char *json; // an item of Observed.changedBy
    int64_t time, received;
    bool used; // it is in an event that has yet to be folded
} report;

typedef struct {
    const rf_resource *resource;
    // SLEEPING waits for `due`. It then leads to QUEUED if a read is wanted, and else to the end.
    enum { SLEEPING, QUEUED, READING } state;
    int64_t due;       // SLEEPING: until when; QUEUED: since when
    bool is_unread;    // a report has come since the last read began
    bool follows_up;   // a read is wanted in case the last one lagged
    bool has_followed; // such a read has been made since the last report
    int spoiled; // reads since the last report that other work on the resource got in the way of
    int64_t lag_ends;
    int64_t found_at; // when a read showed a change, or 0
    report reports[MOST_REPORTS];
    size_t report_count;

    // The last read.
    rf_ticket ticket;
    rf_arena arena;
    rf_task task;
    const char *read_name;
    int64_t read_at, basis;
} hint;

typedef struct {
    hint *hint;    // or NULL
    bool is_stale; // it is in `stale`
} row;

typedef struct rf_hints {
    rf_name_index *index;
    rf_per_resource rows;
    rf_queue stale;             // resources to index again
    rf_queue unread, follow_up; // QUEUED hints
    rf_timers timers;           // SLEEPING hints
    size_t reading;
    int64_t paid_until; // when the reads so far would have been started, at the steady rate
    rf_hint_counts counts;
} hints;

static row *row_of(const rf_worker *w, const rf_resource *resource) {
    return rf_row_of(&w->hints->rows, w->state, resource, sizeof(row));
}

static void mark_stale(rf_worker *w, const rf_resource *resource) {
    row *r = row_of(w, resource);
    if (!r->is_stale)
        rf_queue_push(&w->hints->stale, resource->index);
    r->is_stale = true;
}

static void index_stale(rf_worker *w, size_t most) {
    for (; most && w->hints->stale.count; most--) {
        const rf_resource *resource = w->state->resources[rf_queue_pop(&w->hints->stale)];
        row_of(w, resource)->is_stale = false;
        rf_name_index_update(w->hints->index, resource);
    }
}

void rf_worker_expect_changes(rf_worker *w, rf_writes_lookup *writes_of) {
    w->hints = rf_heap_alloc(sizeof(hints));
    w->hints->index = rf_name_index_new(w->state, w->options.catalog, writes_of);
    for (size_t i = 0; i < w->state->resource_count; i++)
        mark_stale(w, w->state->resources[i]);
}

static bool is_at_work(const rf_worker *w) {
    return w->acting && !w->stopping && rf_worker_has_partitions(w) && rf_can_append(w);
}

bool rf_worker_wants_changes(const rf_worker *w) {
    return is_at_work(w) && rf_assignment_is_ready(w) && w->hints->stale.count < INDEXED_PER_TICK;
}

static void drop_report(hint *h, size_t position) {
    free(h->reports[position].json);
    memmove(&h->reports[position], &h->reports[position + 1],
            (--h->report_count - position) * sizeof(report));
}

static void free_hint(hint *h) {
    if (!h)
        return;
    while (h->report_count)
        drop_report(h, 0);
    rf_arena_free(&h->arena);
    free(h);
}

static void end_hint(rf_worker *w, hint *h) {
    row_of(w, h->resource)->hint = NULL;
    free_hint(h);
}

void rf_hints_free(rf_worker *w) {
    hints *all = w->hints;
    if (!all)
        return;
    const row *rows = all->rows.rows;
    for (size_t i = 0; i < all->rows.count; i++)
        free_hint(rows[i].hint);
    rf_name_index_free(all->index);
    rf_per_resource_free(&all->rows);
    rf_queue_free(&all->stale);
    rf_queue_free(&all->unread);
    rf_queue_free(&all->follow_up);
    rf_timers_free(&all->timers);
    free(all);
}

static void sleep_until(rf_worker *w, hint *h, int64_t time) {
    h->state = SLEEPING;
    h->due = time;
    rf_timers_push(&w->hints->timers, (rf_timer){time, h->resource->index});
    w->again = true;
}

// Taking reports.

static bool is_own_call(const rf_worker *w, const rf_change *change) {
    const char *token = strstr(change->user_agent, " rf-");
    int32_t partition;
    int64_t offset;
    return token && rf_token_parse(token + 1, rf_log_id(w->state), &partition, &offset);
}

static void add_report(hint *h, const rf_change *change, int64_t time, int64_t now) {
    RF_SCRATCH(scratch);
    rf_value *item = rf_object(&scratch);
    rf_set_str(&scratch, item, "principal", change->principal);
    rf_set_str(&scratch, item, "action", change->action);
    rf_set_str(&scratch, item, "eventId", rf_blank(change->id) ? NULL : change->id);
    if (change->time == time)
        rf_set_str(&scratch, item, "time", rf_time_text(&scratch, time, false));
    const char *json = rf_json(&scratch, item);
    for (size_t i = 0; i < h->report_count; i++)
        if (rf_eq(h->reports[i].json, json))
            return;
    if (h->report_count == MOST_REPORTS)
        drop_report(h, 0);
    h->reports[h->report_count++] = (report){rf_heap_strdup(json), time, now, false};
}

static int64_t longest_lag(const rf_worker *w, const rf_resource *resource) {
    const rf_kind *kind = rf_kind_of_key(w->options.catalog, resource->key);
    int64_t lag = w->options.visibility_window != RF_NONE ? w->options.visibility_window
                  : kind->shows_within                    ? kind->shows_within
                                                          : kind->visibility;
    return lag < LONGEST_LAG ? lag : LONGEST_LAG;
}

static void take_suspect(rf_worker *w, const rf_change *change, const rf_suspect *suspect) {
    row *r = row_of(w, suspect->resource);
    if (!r->hint) {
        r->hint = rf_heap_alloc(sizeof(hint));
        *r->hint = (hint){.resource = suspect->resource, .due = RF_NEVER};
    }
    hint *h = r->hint;
    int64_t time = change->time > 0 && change->time < w->now ? change->time : w->now;
    add_report(h, change, time, w->now);
    int64_t lag_ends = suspect->is_subject ? time + longest_lag(w, h->resource) : 0;
    h->lag_ends = lag_ends > h->lag_ends ? lag_ends : h->lag_ends;
    h->is_unread = true;
    h->has_followed = false;
    h->spoiled = 0;
    h->found_at = 0;
    int64_t due = h->read_at + GAP > w->now ? h->read_at + GAP : w->now;
    if (h->state == SLEEPING && due < h->due)
        sleep_until(w, h, due);
}

void rf_worker_take_change(rf_worker *w, const rf_change *change) {
    rf_hint_counts *counts = &w->hints->counts;
    if (is_own_call(w, change)) {
        counts->own++;
        return;
    }
    index_stale(w, SIZE_MAX);
    rf_suspect suspects[RF_MOST_SUSPECTS];
    size_t count = rf_name_index_find(w->hints->index, change, suspects);
    counts->matched += count > 0;
    counts->unmanaged += count == 0;
    for (size_t i = 0; i < count; i++)
        take_suspect(w, change, &suspects[i]);
}

// Naming who made a change.

static bool shows_change(const rf_resource *resource, const rf_event *event) {
    const rf_object_state *object = rf_current(resource);
    if (event->type != RF_OBSERVED || event->observed.intent != RF_NONE || !object ||
        event->observed.object != object->serial)
        return false;
    const rf_observation *known = &object->observation, *now = &event->observed.observation;
    return now->presence != known->presence || !rf_eq(now->fields, known->fields) ||
           !rf_eq(now->birth, known->birth) || !rf_eq(now->owner_tags.log, known->owner_tags.log) ||
           !rf_eq(now->owner_tags.uid, known->owner_tags.uid) ||
           !rf_eq(now->owner_tags.token, known->owner_tags.token);
}

void rf_hints_attribute(rf_worker *w, rf_arena *arena, const rf_resource *resource, int64_t read_at,
                        rf_event *event) {
    hint *h = w->hints ? row_of(w, resource)->hint : NULL;
    if (!h || !shows_change(resource, event) || event->observed.by_neighbours)
        return;
    rf_value *items = rf_list(arena);
    for (report *each = h->reports; each < h->reports + h->report_count; each++) {
        // refold reads an object after it writes to it, so it has seen what was done before that.
        each->used =
            each->received <= read_at && each->time + CLOCK_SLACK >= rf_current(resource)->written;
        if (each->used)
            rf_push(arena, items, rf_json_read(arena, each->json));
    }
    event->observed.changed_by = rf_count(items) ? rf_json(arena, items) : NULL;
}

void rf_hints_event(rf_worker *w, const rf_event *event, const rf_verdict *verdict) {
    if (!w->hints || !verdict->accepted || !verdict->resource)
        return;
    mark_stale(w, verdict->resource);
    hint *h = row_of(w, verdict->resource)->hint;
    if (!h || event->type != RF_OBSERVED)
        return;
    // A report explains one change at most. If a read has come since the report, and then anyone
    // journals a change, that was it.
    for (size_t i = h->report_count; i--;)
        if (h->reports[i].used || h->reports[i].received <= h->read_at)
            drop_report(h, i);
}

// Reading.

// `decide` says whether and how the object may be read, and what is new in the result.
static rf_step step_for(rf_worker *w, rf_arena *arena, const hint *h, const rf_read_result *read) {
    rf_view view = rf_view_of(w);
    return rf_decide(arena, &view, h->resource, &(rf_local){.reads = read, .recheck = true});
}

static void plan_next_read(rf_worker *w, hint *h) {
    h->follows_up = h->read_at < h->lag_ends;
    int64_t due = h->read_at + GAP;
    if (h->follows_up && !h->is_unread)
        due = h->has_followed && h->lag_ends > due ? h->lag_ends : h->read_at + SOON;
    sleep_until(w, h, due);
}

static void try_again(hint *h) {
    h->is_unread |= h->spoiled++ < MOST_SPOILED;
}

static void journal_news(rf_worker *w, hint *h, rf_arena *scratch, const rf_result *result) {
    const rf_read_result read = {.name = h->read_name, .asked = h->read_at, .result = *result};
    rf_step step = step_for(w, scratch, h, &read);
    if (step.type != RF_STEP_APPEND || !shows_change(h->resource, &step.event))
        return;
    rf_hints_attribute(w, scratch, h->resource, h->read_at, &step.event);
    rf_record record;
    if (!rf_event_record(w, scratch, &step.event, h->resource->partition, &record) ||
        !rf_record_fits(&record))
        return;
    rf_append_record(w, &record, NULL);
    w->hints->counts.drifted += rf_event_may_show_drift(&step.event);
    h->found_at = w->now;
}

static void on_read(rf_worker *w, rf_ticket *ticket, const rf_result *result) {
    RF_SCRATCH(scratch);
    hint *h = RF_OWNER(ticket, hint, ticket);
    rf_result bounded = rf_bounded_reading(&scratch, h->resource, &h->task, result);
    w->hints->reading--;
    if (bounded.fault)
        w->hints->counts.failed_reads++;
    else if (h->resource->basis != h->basis || !is_at_work(w))
        try_again(h);
    else if (!bounded.secondhand)
        journal_news(w, h, &scratch, &bounded);
    rf_arena_free(&h->arena);
    plan_next_read(w, h);
}

// Returns whether a read has been started.
static bool start_read(rf_worker *w, hint *h) {
    RF_SCRATCH(scratch);
    h->has_followed = !h->is_unread;
    h->is_unread = false;
    h->read_at = w->now;
    rf_step step = h->resource->intent ? (rf_step){0} : step_for(w, &scratch, h, NULL);
    if (step.type != RF_STEP_READ || step.task.type != RF_TASK_READ) {
        if (h->resource->intent || step.type != RF_STEP_IDLE)
            try_again(h);
        plan_next_read(w, h);
        return false;
    }
    h->state = READING;
    h->basis = h->resource->basis;
    h->read_name = rf_strdup(&h->arena, step.read_name);
    h->task = rf_task_copy(&h->arena, &step.task);
    h->ticket.done = on_read;
    w->hints->reading++;
    w->hints->counts.reads++;
    w->options.cloud->ops->start(w->options.cloud, &h->task, &h->ticket);
    return true;
}

// Until a repair is written, a read that lags may still take the change back out of the journal.
static bool is_repaired(const hint *h) {
    const rf_object_state *object = rf_current(h->resource);
    return !object || (h->found_at && object->written >= h->found_at);
}

static void wake_hints(rf_worker *w, int64_t *wake) {
    hints *all = w->hints;
    while (all->timers.count && rf_due_or_wake(w, all->timers.items[0].time, wake)) {
        rf_timer timer = rf_timers_pop(&all->timers);
        hint *h = row_of(w, w->state->resources[timer.item])->hint;
        if (!h || h->state != SLEEPING || h->due != timer.time)
            continue;
        if (h->is_unread || (h->follows_up && !is_repaired(h))) {
            h->state = QUEUED;
            rf_queue_push(h->is_unread ? &all->unread : &all->follow_up, timer.item);
        } else {
            end_hint(w, h);
        }
    }
}

// As with the cloud's rate limits, a worker's share of the rate is its share of the partitions.
static int64_t read_interval(const rf_worker *w) {
    return RF_SECOND / READS_PER_SECOND * w->state->partition_count / rf_assignment_count(w);
}

static void start_reads(rf_worker *w, int64_t *wake) {
    hints *all = w->hints;
    int64_t interval = read_interval(w);
    if (all->paid_until < w->now || all->paid_until > w->now + BURST * interval)
        all->paid_until = all->paid_until < w->now ? w->now : w->now + BURST * interval;
    while (all->reading < MOST_READING && all->unread.count + all->follow_up.count &&
           rf_due_or_wake(w, all->paid_until - (BURST - 1) * interval, wake)) {
        uint32_t next = rf_queue_pop(all->unread.count ? &all->unread : &all->follow_up);
        hint *h = row_of(w, w->state->resources[next])->hint;
        if (w->now > h->due + LONGEST_WAIT) {
            all->counts.expired += h->is_unread;
            end_hint(w, h);
        } else if (start_read(w, h)) {
            all->paid_until += interval;
        }
    }
}

void rf_hints_tick(rf_worker *w, int64_t *wake) {
    if (!w->hints)
        return;
    index_stale(w, INDEXED_PER_TICK);
    w->again |= w->hints->stale.count > 0;
    if (!is_at_work(w))
        return;
    wake_hints(w, wake);
    start_reads(w, wake);
}

void rf_worker_set_queue_status(rf_worker *w, rf_queue_status status) {
    rf_hint_counts *counts = &w->hints->counts;
    counts->queue_has_trouble = status.trouble != NULL;
    counts->no_change = status.messages[RF_MESSAGE_NO_CHANGE];
    counts->unknown = status.messages[RF_MESSAGE_UNKNOWN];
}

rf_hint_counts rf_worker_hint_counts(const rf_worker *w) {
    if (!w->hints)
        return (rf_hint_counts){0};
    rf_hint_counts counts = w->hints->counts;
    counts.waiting = (int64_t)w->hints->unread.count;
    return counts;
}
