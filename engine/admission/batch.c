// Collects a request's records in a batch, and makes the journal event for each.
#include "engine/admission/stages.h"

#include <inttypes.h>
#include <string.h>

const char *rf_refusal_name(rf_refusal refusal) {
    static const char *const names[RF_REFUSALS] = {
        "unstated",  "malformed", "tooLarge",   "invalid", "unsealable", "protected",  "composed",
        "unapplied", "outdated",  "incomplete", "sibling", "notAllowed", "superseded", "stalePlan"};
    return names[refusal];
}

static const rf_bridge_request *copy_bridge(rf_arena *arena, const rf_bridge_request *bridge) {
    rf_bridge_request *copy = rf_memdup(arena, bridge, sizeof *bridge);
    const char **texts[] = {&copy->from.cluster, &copy->from.uid, &copy->from.metadata,
                            &copy->from.spec};
    for (size_t i = 0; i < RF_COUNT(texts); i++)
        *texts[i] = rf_strdup(arena, *texts[i]);
    return copy;
}

void rf_batch_add(rf_batch *batch, const rf_part *part) {
    rf_part *copy = rf_memdup(&batch->arena, part, sizeof *part);
    rf_request *request = &copy->request;
    const char **texts[] = {&request->actor,  &request->request_id,  &request->sent_from,
                            &request->parent, &request->composition, &request->cause,
                            &request->team,   &request->proof,       &copy->reason};
    for (size_t i = 0; i < RF_COUNT(texts); i++) {
        if (rf_blank(*texts[i])) {
            *texts[i] = *texts[i] ? "" : NULL;
            continue;
        }
        *texts[i] = rf_strdup(&batch->arena, *texts[i]);
        batch->bytes += strlen(*texts[i]);
    }
    // A bridge's request stands alone, even if it has the id of an unfinished one.
    request->bridge =
        request->bridge && !batch->first ? copy_bridge(&batch->arena, request->bridge) : NULL;
    if (part->text.data)
        copy->text.data = rf_strndup(&batch->arena, part->text.data, part->text.size);
    *(batch->last ? &batch->last->next : &batch->first) = copy;
    batch->last = copy;
    batch->count++;
    batch->bytes += sizeof *copy + part->text.size;
    batch->end = part->offset;
}

void rf_refuse(rf_batch *batch, rf_part *part, rf_refusal refusal, const char *reason) {
    if (part->refusal)
        return;
    part->refusal = refusal;
    part->reason = rf_strdup(&batch->arena, reason);
}

void rf_batch_refuse(rf_batch *batch, rf_refusal refusal, const char *reason) {
    for (rf_part *part = batch->first; part; part = part->next)
        rf_refuse(batch, part, refusal, reason);
}

bool rf_applies_xrd(const rf_part *part) {
    return part->request.op == RF_OP_APPLY && part->request.manifest &&
           rf_starts(part->key, RF_XRD_ID "/");
}

static const char *blame(rf_arena *arena, const rf_part *culprit) {
    const char *other = !culprit ? "another record"
                        : *culprit->key
                            ? culprit->key
                            : rf_format(arena, "the record at offset %" PRId64, culprit->offset);
    return rf_format(
        arena, "%s of the same request was refused; correct that, and send it all again", other);
}

// Nothing is kept of a refused manifest, which may have a secret where none belongs.
static const rf_provenance *without_spec(rf_arena *arena, const rf_provenance *from) {
    rf_provenance *copy = from ? rf_memdup(arena, from, sizeof *from) : NULL;
    if (copy)
        copy->spec = "";
    return copy;
}

rf_event rf_part_event(rf_arena *arena, const rf_batch *batch, const rf_part *part) {
    static const rf_event_type types[] = {RF_APPLIED, RF_DELETE_REQUESTED, RF_APPROVED, RF_PAUSED,
                                          RF_RESUMED};
    const rf_request *request = &part->request;
    rf_event event = {.resource = part->key,
                      .source = part->offset,
                      .request_end = batch->end,
                      .actor = request->actor,
                      .team = request->team,
                      .request_id = request->request_id,
                      .sent_from = request->sent_from,
                      .cause = request->cause,
                      .provenance = request->bridge ? &request->bridge->from : NULL,
                      .provenance_count = request->bridge != NULL};
    // A composite's records are admitted or rejected one by one, not as a whole, since the
    // composite renders again in either case.
    bool rejected = request->parent ? part->refusal != RF_REFUSAL_NONE : batch->refused;
    if (rejected || (part->refusal && !request->manifest)) {
        event.type = RF_REJECTED;
        event.provenance = without_spec(arena, event.provenance);
        event.rejected.refusal = part->refusal ? part->refusal : RF_REFUSAL_SIBLING;
        event.rejected.reason = part->refusal ? part->reason : blame(arena, batch->culprit);
        return event;
    }
    event.type = types[request->op];
    event.rollback_to = request->op <= RF_OP_DELETE ? request->rollback_to : 0;
    if (event.type == RF_DELETE_REQUESTED)
        event.delete_requested.side_effect = request->side_effect;
    event.generation = event.type == RF_APPROVED ? request->generation : 0;
    if (event.type == RF_APPLIED) {
        event.applied.manifest = request->manifest;
        event.applied.fingerprint = part->fingerprint;
        event.applied.protect = part->protect;
        event.applied.patch = request->patch;
        event.applied.adopt = request->adopt;
        event.applied.side_effect = request->side_effect;
    }
    return event;
}
