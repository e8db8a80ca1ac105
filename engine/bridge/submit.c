// Makes the request for an object. It first goes through admission here, on the folded state. That
// seals its secrets, and keeps an object that would be refused from filling the log.
#include "engine/bridge/object.h"

#include "engine/admission/admission.h"
#include "engine/admission/bridged.h"
#include "engine/state/copies.h"

#include <inttypes.h>
#include <string.h>

rf_bridge_step rf_step_of(const rf_bridged_object *o, rf_bridge_action action, const char *note) {
    return (rf_bridge_step){action, o->key, note, .serial = rf_bridged_serial(o->resource)};
}

bool rf_may_retry(const rf_bridged_object *o) {
    const rf_state *state = o->facts->state;
    for (size_t i = 0; i < state->resource_count; i++)
        if (state->resources[i]->source > o->copy->source)
            return true;
    return false;
}

// A namespace that has gone counts too: its finalizer was forced off.
static bool goes_with_namespace(const rf_bridged_object *o) {
    const rf_value *namespace = o->fresh ? o->facts->reads->namespace : NULL;
    return rf_get(o->metadata, "namespace") &&
           (!namespace || rf_at(namespace, "metadata.deletionTimestamp"));
}

static rf_request request_for(const rf_bridged_object *o, rf_op op, bool insists) {
    static const rf_asks asks[] = {RF_ASKS_APPLY, RF_ASKS_DELETE, RF_ASKS_APPROVAL};
    static const char *const words[] = {"apply", "delete", "approve"};
    rf_bridge_request *bridge = RF_NEW(o->arena, rf_bridge_request, 1);
    *bridge = (rf_bridge_request){o->from, rf_bridged_serial(o->resource), o->fresh, insists};
    bridge->from.asks = asks[op];
    return (rf_request){.op = op,
                        .manifest = rf_json(o->arena, o->manifest),
                        .team = o->facts->team,
                        .request_id = rf_format(o->arena, "%s-%" PRId64 "-%s", o->from.uid,
                                                bridge->serial + 1, words[op]),
                        .adopt = op == RF_OP_APPLY && !rf_was_applied(o->resource) &&
                                 rf_comes_from_crossplane(o->object),
                        .generation = op == RF_OP_APPROVE ? o->resource->generation : 0,
                        .side_effect = op == RF_OP_DELETE && goes_with_namespace(o),
                        .bridge = bridge};
}

static const rf_resource *own_resource(const rf_bridged_object *o) {
    return o->drives && rf_exists(o->resource) ? o->resource : NULL;
}

// Admission words a problem as "record:LINE: FIELD: CAUSE", and the object has no lines.
static const char *without_place(const char *reason) {
    const char *rest = rf_starts(reason, "record:") ? strstr(reason, ": ") : NULL;
    return rest ? rest + 2 : reason;
}

static rf_bridge_step refused(const rf_bridged_object *o, rf_op op, const rf_part *part) {
    rf_bridge_step step = rf_step_of(o, RF_BRIDGE_STATUS, NULL);
    const char *reason = part->refusal == RF_REFUSAL_UNSEALABLE && !o->facts->keys
                             ? "it has a secret; give the bridge the workers' key file"
                             : without_place(part->reason);
    step.recheck = true;
    step.verdict =
        (rf_bridge_verdict){.resource = own_resource(o),
                            .problem = RF_BRIDGE_REJECTED,
                            .reason = op == RF_OP_DELETE ? "DeletionRefused" : "Rejected",
                            .message = rf_strdup(o->arena, reason)};
    return step;
}

rf_bridge_step rf_try_request(const rf_bridged_object *o, rf_op op, bool insists) {
    const rf_bridge_facts *facts = o->facts;
    rf_bridge_step step = rf_step_of(o, RF_BRIDGE_SUBMIT, NULL);
    step.request = request_for(o, op, insists);
    step.verdict.resource = own_resource(o);
    rf_part sent = {.text = rf_bytes_of(step.request.manifest), .request = step.request, .key = ""};
    sent.request.manifest = NULL;
    rf_batch batch = {0};
    rf_batch_add(&batch, &sent);
    rf_admission_gate gate = {facts->state, facts->catalog, facts->keys, .graph = facts->graph};
    const rf_part *part = rf_admit(&gate, &batch) ? batch.first : NULL;
    if (!part)
        step = rf_step_of(o, RF_BRIDGE_IGNORE, NULL);
    else if (part->refusal && (part->refusal != RF_REFUSAL_SUPERSEDED || !part->request.manifest))
        step = refused(o, op, part);
    else if (!o->fresh && rf_needs_confirming(o->copy, &o->from))
        step = rf_step_of(o, RF_BRIDGE_READ, NULL);
    else
        step.request.manifest = rf_strdup(o->arena, part->request.manifest);
    bool moves = step.action == RF_BRIDGE_SUBMIT && op == RF_OP_APPLY && !insists &&
                 rf_may_move_from(facts->take_over_from, o->kind, o->resource, &o->from,
                                  step.request.manifest);
    if (moves)
        step.request.bridge = request_for(o, op, true).bridge;
    rf_arena_free(&batch.arena);
    return step;
}
