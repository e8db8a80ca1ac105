// Appends a chain's event. If that announces a write, also sends the write and appends its reply.
#include "engine/worker/chain.h"

#include "engine/spec/identity.h"
#include "engine/worker/copy.h"

#include <inttypes.h>

// After a longer wait for room, the cloud is read again before the write.
enum { SHORT_WAIT = 5 * RF_SECOND };

static void on_appended(rf_worker *w, rf_ticket *ticket, int64_t offset, const rf_error *err) {
    chain *c = RF_OWNER(ticket, chain, ticket);
    c->offset = offset;
    if (!err) {
        rf_queue_push(&w->shares[c->partition].unfolded, c->resource->index);
    } else if (c->appended == RF_RESPONDED) {
        rf_queue_push(&w->unrecorded, c->resource->index);
    } else {
        rf_chain_forget_sights(c);
        rf_chain_resume(w, c);
    }
}

void rf_chains_record_again(rf_worker *w) {
    for (size_t left = w->unrecorded.count; left; left--) {
        chain *c = chain_at(w, rf_queue_pop(&w->unrecorded));
        rf_append_record(w, &c->response, &c->ticket);
    }
}

static void on_written(rf_worker *w, rf_ticket *ticket, const rf_result *result) {
    chain *c = RF_OWNER(ticket, chain, ticket);
    rf_event responded = {
        .type = RF_RESPONDED,
        .resource = c->resource->key,
        .responded.intent = c->intent,
        .responded.attempt = c->offset,
        .responded.outcome = result->outcome,
        .responded.fault = rf_fault_of_write(&c->task, result->fault),
        .responded.call = result->call,
        .responded.code = result->code,
        .responded.message = result->message,
        .request_id = result->request_id,
        .responded.identity =
            rf_identity_with(&c->task.identity, result->found.id, result->found.locator),
        .responded.result = result->result,
    };
    rf_chain_release_room(w, c);
    c->appended = RF_RESPONDED;
    if (!rf_event_record(w, &c->arena, &responded, c->partition, &c->response))
        return;
    rf_event brief = rf_response_in_brief(&responded, &c->task.identity);
    if (!rf_record_fits(&c->response) &&
        !rf_event_record(w, &c->arena, &brief, c->partition, &c->response))
        return;
    if (w->append_failed)
        rf_queue_push(&w->unrecorded, c->resource->index);
    else
        rf_append_record(w, &c->response, &c->ticket);
}

// Only the worker whose own record the fold took as the attempt may send it.
static bool send_if_accepted(rf_worker *w, chain *c) {
    const rf_intent *intent = c->resource->intent;
    if (!intent || intent->attempts[intent->attempt_count - 1].offset != c->offset)
        return false;
    RF_SCRATCH(scratch);
    rf_view view = rf_view_of(w);
    rf_task task = rf_write_task(&scratch, &view, c->resource);
    c->task = rf_task_copy(&c->arena, &task);
    c->task.permit = c->permit;
    c->intent = intent->offset;
    c->ticket.done = on_written;
    if (w->state->paused)
        on_written(w, &c->ticket,
                   &(rf_result){.outcome = RF_REFUSED,
                                .fault = RF_FAULT_UNSENT,
                                .message = "not sent, because cloud writes were paused"});
    else
        w->options.cloud->ops->start(w->options.cloud, &c->task, &c->ticket);
    return true;
}

void rf_chains_folded(rf_worker *w, int32_t partition) {
    rf_queue *unfolded = &w->shares[partition].unfolded;
    while (unfolded->count &&
           chain_at(w, rf_queue_peek(unfolded))->offset < w->state->partitions[partition].next) {
        chain *c = chain_at(w, rf_queue_pop(unfolded));
        if (c->writing) {
            rf_chain_forget_sights(c);
            if (c->appended != RF_RESPONDED && send_if_accepted(w, c))
                continue;
        } else if (rf_event_has_basis(c->appended) && c->resource->basis == c->offset) {
            c->basis = c->offset; // its own event changes nothing in the cloud
        }
        rf_chain_resume(w, c);
    }
}

bool rf_is_write(const rf_event *event) {
    return event->type == RF_INTENDED || event->type == RF_RETRIED;
}

rf_task rf_chain_foresee_write(const rf_worker *w, const chain *c, const rf_event *event) {
    const rf_intent *retried = event->type == RF_RETRIED ? c->resource->intent : NULL;
    return (rf_task){.type = rf_task_type_of(retried ? retried->verb : event->intended.verb),
                     .kind = rf_kind_of_key(w->options.catalog, c->resource->key),
                     .identity = retried ? retried->identity : event->intended.identity,
                     .call = retried ? retried->call : event->intended.call};
}

static void on_permit(rf_worker *w, rf_ticket *ticket, const rf_result *result) {
    (void)result;
    chain *c = RF_OWNER(ticket, chain, ticket);
    if (w->now > c->asked + SHORT_WAIT)
        rf_chain_forget_sights(c);
    rf_chain_resume(w, c);
}

bool rf_chain_has_room(rf_worker *w, chain *c, const rf_event *event) {
    rf_cloud *cloud = w->options.cloud;
    if (!rf_is_write(event) || c->permit || !cloud->ops->reserve)
        return true;
    rf_task task = rf_chain_foresee_write(w, c, event);
    bool granted = false;
    rf_chain_leave_background(w, c);
    c->asked = w->now;
    c->ticket.done = on_permit;
    c->permit = cloud->ops->reserve(cloud, &task, &c->ticket, w->now, &granted);
    return granted;
}

// An event that doesn't fit becomes a hold. False if there is nothing to append.
static bool encode(rf_worker *w, const chain *c, rf_arena *scratch, rf_event *event,
                   rf_record *record) {
    if (event->type == RF_INTENDED)
        event->intended.nonce = rf_format(scratch, "%08" PRIx32, (uint32_t)rf_random(&w->seed));
    if (!rf_event_record(w, scratch, event, rf_home_of(w, event), record))
        return false;
    return rf_record_fits(record) ||
           (rf_hold_in_place_of(scratch, c->resource, event) &&
            rf_event_record(w, scratch, event, rf_home_of(w, event), record));
}

void rf_chain_append(rf_worker *w, chain *c, rf_arena *scratch, rf_event *event) {
    rf_record record;
    if (!encode(w, c, scratch, event, &record)) {
        c->busy = false;
        rf_chain_end(w, c->resource);
        return;
    }
    if (c->background && event->type == RF_OBSERVED && !rf_is_composed(&event->observed.identity) &&
        !event->observed.by_neighbours)
        rf_sweep_count_drift(w);
    if (event->type == RF_ADOPTED && event->adopted.origin == RF_AS_DUPLICATE)
        rf_sweep_forget_duplicate(w, c->resource);
    rf_chain_leave_background(w, c);
    c->writing = rf_is_write(event);
    c->recheck &= !c->writing;
    w->writes += c->writing;
    c->appended = event->type;
    c->partition = record.partition;
    c->ticket.appended = on_appended;
    rf_append_record(w, &record, &c->ticket);
}
