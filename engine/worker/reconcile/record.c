// Records a reconcile's event in the journal. If the event announces a cloud write, this also gets
// the permit, sends the write and records the reply.
#include "engine/spec/identity.h"
#include "engine/state/composite.h"
#include "engine/worker/common/append.h"
#include "engine/worker/common/copy.h"
#include "engine/worker/reconcile/hints.h"
#include "engine/worker/reconcile/machine.h"
#include "engine/worker/reconcile/oversize.h"
#include "engine/worker/reconcile/sweep.h"

#include <assert.h>
#include <inttypes.h>

// If the wait for a permit is longer than this, the object is read again before the write.
#define SHORT_WAIT (5 * RF_SECOND)

bool rf_announces_write(const rf_event *event) {
    return event->type == RF_INTENDED || event->type == RF_RETRIED;
}

rf_task rf_reconcile_foresee_write(const rf_worker *w, const rf_reconcile *r,
                                   const rf_event *event) {
    assert(rf_announces_write(event));
    const rf_intent *retried = event->type == RF_RETRIED ? r->resource->intent : NULL;
    return (rf_task){.type = rf_task_type_of(retried ? retried->verb : event->intended.verb),
                     .kind = rf_kind_of_key(w->options.catalog, r->resource->key),
                     .identity = retried ? retried->identity : event->intended.identity,
                     .call = retried ? retried->call : event->intended.call};
}

// A write's deadline runs from its event, so any wait for the rate limiter must come before the
// event. Returns whether the permit was granted at once.
static bool request_permit(rf_worker *w, rf_reconcile *r, const rf_event *event) {
    rf_cloud *cloud = w->options.cloud;
    rf_task task = rf_reconcile_foresee_write(w, r, event);
    bool granted = false;
    rf_reconcile_to_foreground(w, r);
    r->asked_at = w->now;
    r->permit = cloud->ops->reserve(cloud, &task, &r->ticket, w->now, &granted);
    return granted;
}

// The state may have changed during the wait, so the write is decided again.
void rf_reconcile_on_permit(rf_worker *w, rf_reconcile *r) {
    if (w->now > r->asked_at + SHORT_WAIT)
        rf_reconcile_forget_reads(r);
    rf_reconcile_enter(w, r, RF_RECONCILE_READY);
}

// An event that is too large for a record is replaced by a hold. False if there is nothing to
// append.
static bool encode(rf_worker *w, const rf_reconcile *r, rf_arena *scratch, rf_event *event,
                   rf_record *record) {
    if (event->type == RF_INTENDED)
        event->intended.nonce =
            rf_format(scratch, "%08" PRIx32, (uint32_t)rf_random(&w->reconciler->seed));
    if (!rf_event_record(w, scratch, event, rf_event_partition(w, event), record))
        return false;
    return rf_record_fits(record) ||
           (rf_hold_in_place_of(scratch, r->resource, event) &&
            rf_event_record(w, scratch, event, rf_event_partition(w, event), record));
}

static void tell_sweep(rf_worker *w, const rf_reconcile *r, const rf_event *event) {
    if (r->background && rf_event_may_show_drift(event))
        rf_sweep_count_drift(w);
    if (event->type == RF_ADOPTED && event->adopted.origin == RF_AS_DUPLICATE)
        rf_sweep_forget_duplicate(w, r->resource);
}

void rf_reconcile_start_append(rf_worker *w, rf_reconcile *r, rf_arena *scratch, rf_event *event) {
    bool needs_permit = rf_announces_write(event) && !r->permit && w->options.cloud->ops->reserve;
    if (needs_permit && !request_permit(w, r, event)) {
        rf_reconcile_enter(w, r, RF_RECONCILE_AWAITING_PERMIT);
        return;
    }
    rf_hints_attribute(w, scratch, r->resource, r->asked_at, event);
    rf_record record;
    if (!encode(w, r, scratch, event, &record)) {
        rf_reconcile_end(w, r->resource);
        return;
    }
    tell_sweep(w, r, event);
    rf_reconcile_to_foreground(w, r);
    bool writes = rf_announces_write(event);
    rf_reconcile_enter(w, r, writes ? RF_RECONCILE_RECORDING_INTENT : RF_RECONCILE_RECORDING);
    r->recheck &= !writes;
    r->event.type = event->type;
    r->event.partition = record.partition;
    rf_append_record(w, &record, &r->ticket);
}

void rf_reconcile_on_event_appended(rf_worker *w, rf_reconcile *r, int64_t offset,
                                    const rf_error *err) {
    r->event.offset = offset;
    if (!err) {
        rf_queue_push(&w->reconciler->unfolded[r->event.partition], r->resource->index);
    } else if (r->state == RF_RECONCILE_RECORDING_REPLY) {
        rf_reconcile_enter(w, r, RF_RECONCILE_RETRYING_REPLY);
    } else {
        rf_reconcile_forget_reads(r);
        rf_reconcile_enter(w, r, RF_RECONCILE_READY);
    }
}

// Two workers may announce the same write. Only the one whose record the fold took may send it.
static bool owns_attempt(const rf_reconcile *r) {
    const rf_intent *intent = r->resource->intent;
    return intent && intent->attempts[intent->attempt_count - 1].offset == r->event.offset;
}

static void send_write(rf_worker *w, rf_reconcile *r) {
    RF_SCRATCH(scratch);
    rf_view view = rf_view_of(w);
    rf_task task = rf_write_task(&scratch, &view, r->resource);
    rf_reconcile_enter(w, r, RF_RECONCILE_WRITING);
    r->task = rf_task_copy(&r->arena, &task);
    r->task.permit = r->permit;
    r->intent = r->resource->intent->offset;
    if (w->state->paused)
        rf_reconcile_on_written(
            w, r,
            &(rf_result){.outcome = RF_REFUSED,
                         .fault = RF_FAULT_UNSENT,
                         .message = "not sent, because cloud writes were paused"});
    else
        w->options.cloud->ops->start(w->options.cloud, &r->task, &r->ticket);
}

void rf_reconcile_on_folded(rf_worker *w, rf_reconcile *r) {
    if (r->state == RF_RECONCILE_RECORDING) {
        // The reconcile's own event changed nothing in the cloud, so its reads still hold.
        if (rf_event_has_basis(r->event.type) && r->resource->basis == r->event.offset)
            r->reads.basis = r->event.offset;
    } else {
        rf_reconcile_forget_reads(r);
    }
    if (r->state == RF_RECONCILE_RECORDING_INTENT && owns_attempt(r))
        send_write(w, r);
    else
        rf_reconcile_enter(w, r, RF_RECONCILE_READY);
}

static rf_event responded_event(const rf_reconcile *r, const rf_result *result) {
    return (rf_event){.type = RF_RESPONDED,
                      .resource = r->resource->key,
                      .request_id = result->request_id,
                      .responded = {.intent = r->intent,
                                    .attempt = r->event.offset,
                                    .outcome = result->outcome,
                                    .fault = rf_fault_of_write(&r->task, result->fault),
                                    .call = result->call,
                                    .code = result->code,
                                    .message = result->message,
                                    .identity = rf_identity_with(
                                        &r->task.identity, result->found.id, result->found.locator),
                                    .result = result->result,
                                    .birth = result->found.observation.birth}};
}

// Fills r->reply, which is kept in case it must be appended again. False after a fatal error.
static bool encode_reply(rf_worker *w, rf_reconcile *r, const rf_result *result) {
    rf_event responded = responded_event(r, result);
    if (!rf_event_record(w, &r->arena, &responded, r->event.partition, &r->reply))
        return false;
    if (rf_record_fits(&r->reply))
        return true;
    rf_event brief = rf_response_in_brief(&responded, &r->task.identity);
    return rf_event_record(w, &r->arena, &brief, r->event.partition, &r->reply);
}

void rf_reconcile_on_written(rf_worker *w, rf_reconcile *r, const rf_result *result) {
    if (!encode_reply(w, r, result))
        return;
    if (rf_append_has_failed(w))
        rf_reconcile_enter(w, r, RF_RECONCILE_RETRYING_REPLY);
    else
        rf_reconcile_append_reply(w, r);
}

void rf_reconcile_append_reply(rf_worker *w, rf_reconcile *r) {
    rf_reconcile_enter(w, r, RF_RECONCILE_RECORDING_REPLY);
    rf_append_record(w, &r->reply, &r->ticket);
}
