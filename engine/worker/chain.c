// Takes one resource's steps, one at a time, until `decide` has nothing more for it.
#include "engine/worker/chain.h"

#include "engine/worker/copy.h"

#include <stdlib.h>

void rf_chain_forget_sights(chain *c) {
    rf_arena_free(&c->arena);
    c->sights = NULL;
    c->has_read = false;
    c->basis = c->resource->basis;
}

void rf_chain_release_room(rf_worker *w, chain *c) {
    if (c->permit)
        w->options.cloud->ops->release(w->options.cloud, c->permit, w->now);
    c->permit = NULL;
}

void rf_chain_resume(rf_worker *w, chain *c) {
    if (c->writing)
        rf_chain_release_room(w, c);
    w->writes -= c->writing;
    c->looking = c->writing = c->busy = false;
    w->again = true;
    rf_queue_push(&w->resumed, c->resource->index);
}

void rf_chain_leave_background(rf_worker *w, chain *c) {
    w->background_chains -= c->background;
    c->background = false;
}

static void free_chain(chain *c) {
    if (!c)
        return;
    rf_arena_free(&c->arena);
    rf_arena_free(&c->memo.arena);
    free(c);
}

void rf_chains_free(rf_worker *w) {
    for (size_t i = 0; i < w->slot_count; i++)
        free_chain(w->slots[i].chain);
    for (chain *c = LIST_FIRST(&w->overtaken), *next; c; c = next) {
        next = LIST_NEXT(c, link);
        free_chain(c);
    }
}

static chain *detach(rf_worker *w, chain *c) {
    rf_chain_leave_background(w, c);
    rf_chain_release_room(w, c);
    if (c->lane)
        rf_lane_leave(w, c->lane);
    w->chains--;
    w->slots[c->resource->index].chain = NULL;
    return c;
}

static void on_overtaken(rf_worker *w, rf_ticket *ticket, const rf_result *result) {
    (void)w, (void)result;
    chain *c = RF_OWNER(ticket, chain, ticket);
    LIST_REMOVE(c, link);
    free_chain(c);
}

void rf_chain_hurry(rf_worker *w, const rf_resource *resource) {
    rf_slot_state *slot = rf_slot_of(w, resource);
    chain *c = slot->chain;
    if (!slot->sweeping || (c && !rf_chain_reads_for_sweep(slot)))
        return;
    RF_SCRATCH(scratch);
    rf_view view = rf_view_of(w);
    rf_local local = {.read_after = slot->read_after};
    if (!slot->recheck) {
        rf_step_type next = rf_next_step(&scratch, &view, resource, &local).type;
        slot->recheck = next != RF_STEP_IDLE && next != RF_STEP_SUBMIT;
    }
    if (!c || !slot->recheck)
        return;
    detach(w, c)->ticket.done = on_overtaken; // the cloud still borrows its task
    LIST_INSERT_HEAD(&w->overtaken, c, link);
}

void rf_chain_end(rf_worker *w, const rf_resource *resource) {
    rf_slot_state *slot = rf_slot_of(w, resource);
    chain *c = slot->chain;
    if (c && c->busy)
        return;
    if (c)
        free_chain(detach(w, c));
    if (!w->shares[resource->partition].active)
        slot->recheck = false;
    if (slot->recheck) // a request came while the cloud was being read
        rf_schedule(w, resource);
    else
        rf_sweep_leave(w, resource);
}

int64_t rf_chain_age(const rf_worker *w, const rf_slot_state *slot) {
    return slot->chain ? w->now - slot->chain->born : RF_NEVER;
}

bool rf_chain_reads_for_sweep(const rf_slot_state *slot) {
    return slot->chain && slot->chain->background && slot->chain->looking;
}

static void add_sight(const rf_worker *w, chain *c, const rf_result *result) {
    c->began = c->has_read ? c->began : w->now;
    c->has_read |= !c->looking || c->task.type != RF_TASK_CONNECT;
    rf_read_result *sight = RF_NEW(&c->arena, rf_read_result, 1);
    *sight = (rf_read_result){c->sights, c->sight, c->asked, rf_result_copy(&c->arena, result)};
    c->sights = sight;
}

static bool has_failed_sight(const chain *c) {
    const rf_read_result *sight = c->sights;
    while (sight && !sight->result.fault)
        sight = sight->next;
    return sight != NULL;
}

static void on_looked(rf_worker *w, rf_ticket *ticket, const rf_result *given) {
    RF_SCRATCH(scratch);
    chain *c = RF_OWNER(ticket, chain, ticket);
    const rf_result bounded = rf_bounded_reading(&scratch, c->resource, &c->task, given);
    const rf_result *result = &bounded;
    rf_slot_state *slot = rf_slot_of(w, c->resource);
    bool passing = rf_is_transient(result->fault) || result->fault == RF_FAULT_NOT_YET;
    if (result->fault && slot->sweeping)
        rf_sweep_count_failure(w);
    if (result->fault && passing && c->background && c->recheck) {
        c->recheck = false; // the next sweep will do, and the journal need not hear of it
    } else if (result->fault) {
        if (slot->read_failures < UINT8_MAX)
            slot->read_failures++;
        slot->read_after = w->now + rf_backoff(passing ? RF_FAULT_UNKNOWN : result->fault,
                                               slot->read_failures, c->resource->key);
        add_sight(w, c, result);
    } else if (has_failed_sight(c)) { // of another object, whose back-off stands
        add_sight(w, c, result);
    } else {
        if (c->task.type != RF_TASK_CONNECT)
            slot->read_failures = 0;
        slot->read_after = 0;
        add_sight(w, c, result);
    }
    rf_chain_resume(w, c);
}

static void look(rf_worker *w, chain *c, const rf_step *step) {
    c->sight = rf_strdup(&c->arena, step->sight);
    c->task = rf_task_copy(&c->arena, &step->task);
    c->task.background = c->background;
    c->asked = w->now;
    c->task.sequel = c->has_read || c->permit;
    c->looking = true;
    c->ticket.done = on_looked;
    w->options.cloud->ops->start(w->options.cloud, &c->task, &c->ticket);
}

void rf_chains_pass_barrier(rf_worker *w) {
    while (w->at_barrier.count &&
           chain_at(w, rf_queue_peek(&w->at_barrier))->barrier <= w->barriers_passed) {
        chain *c = chain_at(w, rf_queue_pop(&w->at_barrier));
        add_sight(w, c, &(rf_result){0});
        rf_chain_resume(w, c);
    }
}

static void on_requested(rf_worker *w, rf_ticket *ticket, int64_t offset, const rf_error *err) {
    chain *c = RF_OWNER(ticket, chain, ticket);
    if (err)
        c->repeats = (rf_repeats){0};
    else
        c->requested = offset;
    if (!--c->unanswered)
        rf_chain_resume(w, c);
}

static void request(rf_worker *w, chain *c, rf_arena *scratch, const rf_child_requests *requests) {
    rf_chain_leave_background(w, c);
    rf_count_repeat(&c->repeats, requests);
    c->unanswered = requests->count;
    c->ticket.appended = on_requested;
    for (size_t i = 0; i < requests->count; i++) {
        rf_request one = requests->items[i].request;
        one.seen = w->covered + 1;
        rf_record record = rf_request_record(scratch, &one);
        rf_append_record(w, &record, &c->ticket);
    }
}

int64_t rf_chain_request(const rf_slot_state *slot) {
    return slot->chain ? slot->chain->requested : RF_NONE;
}

static chain *begin_chain(rf_worker *w, rf_slot_state *slot, const rf_resource *resource) {
    chain *c = slot->chain = rf_heap_alloc(sizeof *c);
    c->requested = RF_NONE;
    c->resource = resource;
    c->born = w->now;
    c->background = slot->sweeping && !slot->recheck;
    c->recheck = slot->sweeping;
    w->chains++;
    w->background_chains += c->background;
    return c;
}

static rf_step decide(rf_worker *w, chain *c, rf_arena *scratch) {
    const rf_resource *resource = c->resource;
    rf_slot_state *slot = rf_slot_of(w, resource);
    bool stale = c->basis != resource->basis || w->now > c->began + 4 * w->options.call_timeout;
    if (stale || !c->sights) {
        rf_chain_forget_sights(c);
        c->recheck |= slot->recheck;
        slot->recheck = false;
    }
    rf_view view = rf_view_of(w);
    rf_local local = {.sights = c->sights,
                      .recheck = c->recheck,
                      .read_after = slot->read_after,
                      .forgiven = w->shares[resource->partition].forgiven,
                      .duplicate = rf_sweep_duplicate(w, resource),
                      .memo = &c->memo,
                      .repeats = c->repeats};
    slot->decided = true;
    return rf_next_step(scratch, &view, resource, &local);
}

// A chain that has read nothing yet can as well begin later. The sweep bounds its own chains.
static bool has_lane(rf_worker *w, chain *c, const rf_step *step) {
    bool writes = step->type == RF_STEP_APPEND && rf_is_write(&step->event);
    if (c->lane || !(writes || (step->type == RF_STEP_LOOK && !c->background)))
        return true;
    rf_task task = writes ? rf_chain_foresee_write(w, c, &step->event) : step->task;
    c->lane = rf_lane_enter(w, c->resource, &task, c->sights || c->background);
    return c->lane != NULL;
}

static bool rests_on_a_listing(const chain *c) {
    const rf_read_result *sight = c->sights;
    while (sight && !sight->result.secondhand)
        sight = sight->next;
    return sight != NULL;
}

void rf_chain_advance(rf_worker *w, const rf_resource *resource) {
    RF_SCRATCH(scratch);
    rf_slot_state *slot = rf_slot_of(w, resource);
    chain *c = slot->chain ? slot->chain : begin_chain(w, slot, resource);
    if (c->busy)
        return;
    rf_step step = decide(w, c, &scratch);
    if (step.type != RF_STEP_SUBMIT)
        c->repeats = (rf_repeats){0};
    if (step.type == RF_STEP_APPEND && rests_on_a_listing(c)) {
        rf_chain_leave_background(w, c);
        rf_chain_forget_sights(c);
        step = decide(w, c, &scratch);
    }
    if (!has_lane(w, c, &step)) {
        slot->recheck |= c->recheck;
        slot->decided = false;
        free_chain(detach(w, c));
        return;
    }
    c->busy = step.type != RF_STEP_IDLE;
    switch (step.type) {
    case RF_STEP_IDLE:
        rf_schedule_at(w, resource, step.wake);
        rf_graph_await(w->graph, resource, step.awaits);
        rf_chain_end(w, resource);
        break;
    case RF_STEP_LOOK:
        look(w, c, &step);
        break;
    case RF_STEP_BARRIER:
        c->sight = rf_strdup(&c->arena, step.sight);
        c->barrier = rf_next_barrier(w);
        rf_queue_push(&w->at_barrier, resource->index);
        break;
    case RF_STEP_APPEND:
        if (rf_chain_has_room(w, c, &step.event))
            rf_chain_append(w, c, &scratch, &step.event);
        break;
    case RF_STEP_SUBMIT:
        request(w, c, &scratch, &step.requests);
        break;
    }
}
