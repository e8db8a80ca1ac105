// Copies P.desired into the journal, in rounds. A round appends the events of whole requests,
// awaits their acknowledgements, and then appends an `Admitted` event, the *marker*. After any
// failure, admission starts again from the last marker, and the fold ignores the events that it has
// seen.
//
// The events of one request go to several partitions, and a worker that takes over halfway may
// judge the request differently. So the event of the request's first record is appended alone.
// Whichever version of that event the journal takes is the verdict, which every worker follows for
// the rest.
#include "engine/worker/admission/rounds.h"

#include "engine/catalog/cluster_kinds.h"
#include "engine/spec/kept.h"
#include "engine/spec/usage.h"
#include "engine/worker/admission/inbox.h"
#include "engine/worker/admission/plan_check.h"
#include "engine/worker/admission/refusals.h"
#include "engine/worker/admission/relay.h"
#include "engine/worker/common/append.h"
#include "engine/worker/common/assignment.h"
#include "engine/worker/common/follower.h"
#include "engine/worker/common/per_resource.h"

#include <assert.h>
#include <inttypes.h>
#include <stdlib.h>

#define START_RETRY RF_SECOND
enum { MOST_IN_FLIGHT = 20000, ROUND_SIZE = 10000 };

typedef struct {
    rf_ticket ticket;
    int64_t end; // the offset after this round's last event in the partition, or 0
} partition_tally;

// Where a composite's last two requests ended on P.desired.
typedef struct {
    int64_t latest, previous;
} request_ends;

// A round goes through the first three in order. FAILED waits for the appends in flight, and then
// admission starts afresh.
typedef enum { APPENDING, ACKNOWLEDGING, MARKING, FAILED } stage;
// A batch is the records of the one request that is being admitted.
typedef enum { NO_BATCH, UNJUDGED, CHECKING_PLAN, AWAITING_VERDICT, DECIDED } batch_stage;

// Exists only while this worker is the one that admits.
typedef struct rf_admission {
    stage stage;
    rf_inbox inbox;
    rf_relay relay;
    rf_batch batch;
    batch_stage batch_stage;
    int64_t batch_start; // the offset of its first record
    rf_plan_check check;
    const rf_part *next_part; // the batch's next record to append an event for

    // Offsets on P.desired.
    int64_t done;        // every request that ends at or before this offset has been appended
    int64_t marked;      // the last marker's offset
    int64_t reread_from; // for the next marker: where a successor must start reading
    int64_t started;     // the marker's offset when this worker began to admit
    rf_anchor anchor;
    rf_per_resource requests_of; // of request_ends

    size_t round_size, in_flight;
    bool awaits_fold; // the round may have refusals to answer, which only the fold shows
    bool changes_kinds, changes_compositions, changes_usages, changes_kept;
    rf_map unfolded; // the keys of the resources that this round changes; see rf_admission_gate
    rf_map unfolded_bridged;
    rf_arena round_arena;
    rf_ticket other; // for the marker, P.desired and P.rejected
    partition_tally partitions[];
} admission;

static void on_other(rf_worker *w, rf_ticket *ticket, int64_t offset, const rf_error *err) {
    (void)ticket, (void)offset;
    assert(w->admission->in_flight > 0);
    w->admission->in_flight--;
    if (err)
        w->admission->stage = FAILED;
}

static void on_request(rf_worker *w, rf_ticket *ticket, int64_t offset, const rf_error *err) {
    if (!err)
        RF_OWNER(ticket, partition_tally, ticket)->end = offset + 1;
    on_other(w, ticket, offset, err);
}

static void start(rf_worker *w, int64_t *wake) {
    rf_inbox inbox;
    if (!rf_inbox_open(w, &inbox)) {
        rf_wake_at(w->now + START_RETRY, wake);
        return;
    }
    size_t partitions = (size_t)w->state->partition_count;
    admission *a = w->admission = rf_heap_alloc(sizeof *a + partitions * sizeof(partition_tally));
    a->inbox = inbox;
    a->anchor = w->state->anchor;
    a->done = a->marked = a->started = w->state->admitted;
    a->other.appended = on_other;
    for (size_t i = 0; i < partitions; i++)
        a->partitions[i].ticket.appended = on_request;
}

void rf_admission_record(rf_worker *w, const rf_record *record) {
    if (!w->admission)
        return;
    // The anchor is fetched often, to check that the topic is the same, so it must be small.
    if (record->time > 0 && record->value.size <= RF_LARGEST_RECORD)
        w->admission->anchor = (rf_anchor){record->offset, record->time};
    rf_inbox_put(w, &w->admission->inbox, record);
}

static rf_admission_gate gate_of(const rf_worker *w) {
    const admission *a = w->admission;
    return (rf_admission_gate){
        w->state,     w->options.catalog,      w->options.keys,
        &a->unfolded, a->changes_compositions, a->changes_usages,
        w->graph,     &a->unfolded_bridged,    .unfolded_kept = a->changes_kept};
}

static bool changes_resource(const rf_worker *w, const rf_event *event) {
    if (event->type != RF_APPLIED)
        return event->type == RF_DELETE_REQUESTED;
    const rf_resource *resource = rf_resource_find(w->state, event->resource);
    return !resource || resource->deleting || !rf_eq(resource->manifest, event->applied.manifest) ||
           rf_map_get(&w->admission->unfolded, event->resource);
}

static void note_unfolded(admission *a, const rf_event *event) {
    char *key = rf_strdup(&a->round_arena, event->resource);
    rf_map_put(&a->unfolded, key, key);
    a->changes_kinds |= rf_starts(key, RF_XRD_ID "/") || rf_starts(key, RF_DELEGATION_ID "/") ||
                        rf_starts(key, RF_TEAM_ID "/");
    a->changes_compositions |= rf_starts(key, RF_COMPOSITION_ID "/");
    a->changes_usages |= rf_is_usage(key);
    a->changes_kept |= event->type == RF_APPLIED && rf_may_have_kept(event->applied.manifest);
}

static void forget_unfolded(admission *a) {
    rf_map_free(&a->unfolded);
    rf_map_free(&a->unfolded_bridged);
    rf_arena_free(&a->round_arena);
    a->changes_kinds = a->changes_compositions = a->changes_usages = a->changes_kept = false;
}

// Whether a composite asks for a new child without having seen the outcome of its own previous
// request, as after a crash. Functions may give the child another name each time, so both requests
// together would make two children for one entry. Call it for every part: it notes the request.
// What came before this worker began is unknown, and is assumed to include such a request.
static bool may_repeat_creation(rf_worker *w, const rf_part *part) {
    admission *a = w->admission;
    const rf_request *request = &part->request;
    const rf_resource *parent = request->parent && request->composition
                                    ? rf_resource_find(w->state, request->parent)
                                    : NULL;
    if (!parent)
        return false;
    request_ends *ends = rf_row_of(&a->requests_of, w->state, parent, sizeof *ends);
    if (ends->latest != a->batch.end)
        *ends = (request_ends){a->batch.end, ends->latest ? ends->latest : a->started};
    return ends->previous >= request->seen && request->op == RF_OP_APPLY && !rf_blank(part->key) &&
           !rf_exists(rf_resource_find(w->state, part->key));
}

static void append_part(rf_worker *w, const rf_part *part) {
    RF_SCRATCH(scratch);
    admission *a = w->admission;
    rf_event event = rf_part_event(&scratch, &a->batch, part);
    int32_t partition = rf_event_partition(w, &event);
    const rf_partition *home = &w->state->partitions[partition];
    partition_tally *tally = &a->partitions[partition];
    rf_admission_gate gate = gate_of(w);
    a->round_size++;
    a->check.overtaken = true;
    bool may_repeat = may_repeat_creation(w, part);
    if (rf_is_repeat(home, &event)) { // an earlier round has appended this event
        a->awaits_fold = true;
        tally->end = tally->end > home->next ? tally->end : home->next;
        return;
    }
    if (may_repeat || rf_is_stale(&gate, part))
        return;
    a->awaits_fold |= event.type != RF_APPLIED || event.applied.patch;
    if (changes_resource(w, &event))
        note_unfolded(a, &event);
    if (event.provenance_count)
        rf_map_put(&a->unfolded_bridged, rf_strdup(&a->round_arena, event.resource), a);
    a->in_flight++;
    rf_append_event(w, &event, partition, &tally->ticket);
}

static void drop_batch(rf_worker *w) {
    admission *a = w->admission;
    if (a->check.stage && a->check.request == a->batch_start)
        rf_plan_check_stop(w, &a->check);
    rf_arena_free(&a->batch.arena);
    a->batch_stage = NO_BATCH;
}

// Takes the next request that no marker covers. False if there is none yet.
static bool take_batch(rf_worker *w, int64_t *wake) {
    admission *a = w->admission;
    for (;;) {
        bool ended = rf_inbox_take(w, &a->inbox, wake, &a->batch);
        a->batch_start = ended ? a->batch.first->offset : RF_NONE;
        if (ended && a->batch.end > a->marked) {
            a->batch_stage = UNJUDGED;
            return true;
        }
        if (!ended)
            return false;
        drop_batch(w);
    }
}

static void give_verdict(rf_worker *w) {
    admission *a = w->admission;
    a->next_part = a->batch.first;
    a->batch_stage = DECIDED;
    if (a->batch.count > 1 && !a->batch.first->request.parent) {
        append_part(w, a->batch.first);
        a->next_part = a->batch.first->next;
        a->batch_stage = AWAITING_VERDICT;
    }
}

// Judges the batch. False if the request depends on a change that this round has made, in which
// case the round must end first.
static bool judge(rf_worker *w) {
    admission *a = w->admission;
    rf_admission_gate gate = gate_of(w);
    if (!rf_admit(&gate, &a->batch))
        return false;
    for (const rf_part *part = a->batch.skipped; part; part = part->next)
        if (part->reason)
            rf_note(w, RF_NOTE_WARNING, "desired record %" PRId64 ": %s", part->offset,
                    part->reason);
    if (a->batch.plan && !a->batch.refused)
        a->batch_stage = CHECKING_PLAN;
    else
        give_verdict(w);
    return true;
}

// False until the event of the batch's first record has been folded.
static bool follow_verdict(rf_worker *w) {
    RF_SCRATCH(scratch);
    admission *a = w->admission;
    rf_event first = rf_part_event(&scratch, &a->batch, a->batch.first);
    int32_t partition = rf_event_partition(w, &first);
    if (!rf_is_repeat(&w->state->partitions[partition], &first))
        return false;
    a->batch.refused = rf_was_rejected(w, partition, a->batch.end);
    // If another worker has already finished this request, its marker made this worker drop the
    // verdict. Nothing is left to append.
    if (a->batch.end <= w->state->admitted)
        a->next_part = NULL;
    a->batch_stage = DECIDED;
    return true;
}

typedef enum { GO_ON, WAIT, END_ROUND } progress;

bool rf_admission_needs_graph(const rf_worker *w) {
    const admission *a = w->admission;
    if (!a || a->batch_stage != UNJUDGED || rf_graph_is_flushed(w->graph))
        return false;
    for (const rf_part *part = a->batch.first; part; part = part->next)
        if (part->request.op == RF_OP_DELETE)
            return true;
    return false;
}

static progress advance_batch(rf_worker *w, int64_t *wake) {
    admission *a = w->admission;
    if (rf_admission_needs_graph(w)) {
        w->again = true;
        return WAIT;
    }
    if (a->batch_stage == UNJUDGED && !judge(w))
        return END_ROUND;
    if (a->batch_stage == CHECKING_PLAN) {
        if (!rf_plan_check_judge(w, &a->check, &a->batch, a->batch_start, wake))
            return WAIT;
        give_verdict(w);
    }
    if (a->batch_stage == AWAITING_VERDICT && !follow_verdict(w))
        return WAIT;
    for (; a->next_part && a->in_flight < MOST_IN_FLIGHT; a->next_part = a->next_part->next)
        append_part(w, a->next_part);
    if (a->next_part)
        return WAIT;
    drop_batch(w);
    return a->round_size >= ROUND_SIZE || a->changes_kinds ? END_ROUND : GO_ON;
}

static void append_closing(rf_worker *w, const rf_request *closing) {
    RF_SCRATCH(scratch);
    rf_record record = rf_request_record(&scratch, closing);
    w->admission->in_flight++;
    rf_append_record(w, &record, &w->admission->other);
}

static void abandon_overdue(rf_worker *w, int64_t *wake) {
    for (rf_request abandon; rf_lanes_overdue(w->admission->inbox.lanes, w->now, wake, &abandon);)
        append_closing(w, &abandon);
}

// A check starts between rounds, when every admitted request is folded. A request that is only
// being read again may have ended already.
static void check_parked(rf_worker *w, int64_t *wake) {
    admission *a = w->admission;
    bool may_start = !a->check.stage && a->stage == APPENDING && !a->round_size &&
                     a->batch_stage <= UNJUDGED && a->inbox.taken >= a->marked;
    const rf_batch *parked = may_start ? rf_lanes_next_parked(a->inbox.lanes) : NULL;
    if (parked)
        rf_plan_check_start(w, &a->check, gate_of(w), parked);
    if (rf_plan_check_poll(w, &a->check, wake))
        append_closing(w, &a->check.closing);
}

// Notes how far the round has come, and where a successor must start reading to find the requests
// that are left: those whose last record is still to come, and the current batch.
static void end_round(admission *a) {
    int64_t oldest = rf_lanes_oldest(a->inbox.lanes);
    a->done = a->inbox.taken;
    a->reread_from = oldest == RF_NONE ? a->done + 1 : oldest;
    if (a->batch_stage != NO_BATCH) {
        a->done = a->batch.end - 1;
        a->reread_from =
            a->batch.first->offset < a->reread_from ? a->batch.first->offset : a->reread_from;
    }
    a->stage = ACKNOWLEDGING;
}

static void append_round(rf_worker *w, int64_t *wake) {
    admission *a = w->admission;
    progress next = GO_ON;
    while (next == GO_ON && (a->batch_stage != NO_BATCH || take_batch(w, wake)))
        next = advance_batch(w, wake);
    if (next == GO_ON)
        abandon_overdue(w, wake);
    if (next == GO_ON && !a->check.stage) // a worker that has only reread appends no marker
        check_parked(w, wake);
    if (next == END_ROUND || (next == GO_ON && a->inbox.taken > a->marked))
        end_round(a);
}

// The answers are appended before the marker. So if appending them fails, whichever worker resumes
// from the last marker still owes them.
static void answer_refusals(rf_worker *w) {
    admission *a = w->admission;
    for (int32_t i = 0; i < w->state->partition_count; i++)
        if (w->state->partitions[i].next < a->partitions[i].end)
            return;
    a->awaits_fold = false;
    a->in_flight += rf_refusals_answer(w, a->done, &a->other);
}

static void append_marker(rf_worker *w) {
    RF_SCRATCH(scratch);
    admission *a = w->admission;
    assert(!a->in_flight); // a marker vouches for every event before it
    rf_position *ends = RF_NEW(&scratch, rf_position, (size_t)w->state->partition_count);
    rf_event marker = {.type = RF_ADMITTED,
                       .source = a->done,
                       .admitted.anchor = a->anchor,
                       .admitted.reread = a->done + 1 - a->reread_from,
                       .admitted.positions = ends};
    for (int32_t i = 0; i < w->state->partition_count; i++) {
        if (a->partitions[i].end)
            ends[marker.admitted.position_count++] = (rf_position){i, a->partitions[i].end, NULL};
        a->partitions[i].end = 0;
    }
    rf_lanes_mark(a->inbox.lanes, &scratch, &marker);
    a->in_flight++;
    a->round_size = 0;
    a->marked = a->done;
    a->stage = MARKING;
    forget_unfolded(a);
    rf_append_event(w, &marker, 0, &a->other);
}

void rf_admission_free(rf_worker *w) {
    admission *a = w->admission;
    if (!a)
        return;
    drop_batch(w);
    rf_plan_check_stop(w, &a->check);
    rf_relay_free(&a->relay);
    rf_inbox_free(&a->inbox);
    forget_unfolded(a);
    rf_per_resource_free(&a->requests_of);
    free(a);
    w->admission = NULL;
}

void rf_admission_tick(rf_worker *w, int64_t *wake) {
    admission *a = w->admission;
    bool admits = rf_assignment_is_active(w, 0) && !w->stopping;
    if (a && (!admits || a->stage == FAILED || a->relay.failed)) {
        a->stage = FAILED;
        rf_inbox_stop(w, &a->inbox);
        rf_relay_stop(w, &a->relay);
        if (!a->in_flight && !a->relay.in_flight)
            rf_admission_free(w);
    }
    if (!admits || !rf_can_append(w))
        return;
    if (!w->admission) {
        start(w, wake);
        return;
    }
    if (a->stage == MARKING && !a->in_flight && rf_follower_covered(w) >= a->marked)
        a->stage = APPENDING;
    if (a->stage != FAILED) // first, so that a request whose rest is on its way isn't abandoned
        rf_relay_tick(w, &a->relay, &a->inbox, wake);
    if (a->stage != FAILED)
        check_parked(w, wake);
    if (a->stage == APPENDING)
        append_round(w, wake);
    if (a->stage == ACKNOWLEDGING && !a->in_flight && a->awaits_fold)
        answer_refusals(w);
    if (a->stage == ACKNOWLEDGING && !a->in_flight && !a->awaits_fold)
        append_marker(w);
}

bool rf_admission_is_running(const rf_worker *w) {
    return w->admission != NULL;
}

bool rf_admission_idle(const rf_worker *w) {
    const admission *a = w->admission;
    if (!rf_assignment_owns(w, 0))
        return true;
    return a && a->stage == APPENDING && a->batch_stage == NO_BATCH &&
           a->inbox.taken <= a->marked && rf_inbox_is_drained(w, &a->inbox) &&
           !rf_lanes_have_parked(a->inbox.lanes) && rf_relay_is_idle(w, &a->relay, &a->inbox);
}
