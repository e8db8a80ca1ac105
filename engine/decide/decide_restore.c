// An imported journal may come from an old export, and so not know all that it has made. A create
// with a natural key meets such an object when it reads first. One without must look for itself.
#include "engine/decide/decider.h"

static bool accounts_for(const rf_decider *d, const rf_resource *resource, const rf_found *found) {
    for (const rf_object_state *object = resource->objects; object; object = object->next)
        if (rf_eq(object->identity.id, found->id))
            return true;
    const rf_intent *intent = resource->intent;
    return intent && rf_eq(found->observation.owner_tags.token,
                           rf_token(d->arena, rf_log_id(d->view->state), resource->partition,
                                    intent->offset, intent->nonce));
}

// Offsets from `Moved` on were used twice, here and in the journal that was exported.
static bool is_forgotten(const rf_decider *d, const rf_found *found) {
    const rf_state *state = d->view->state;
    const rf_owner_tags *owner_tags = &found->observation.owner_tags;
    int32_t partition = 0;
    int64_t offset = 0;
    if (found->observation.presence == RF_ABSENT ||
        !rf_token_parse(owner_tags->token, rf_log_id(state), &partition, &offset) ||
        partition >= state->partition_count || offset < state->partitions[partition].moved ||
        rf_doubt_find(state, owner_tags->token))
        return false;
    const rf_resource *marked = rf_resource_of_uid(state, owner_tags->uid);
    if (marked && accounts_for(d, marked, found))
        return false;
    for (size_t i = 0; i < state->resource_count; i++) // one may have adopted it just now
        if (accounts_for(d, state->resources[i], found))
            return false;
    return true;
}

bool rf_knows_its_objects(rf_decider *d, const rf_identity *identity) {
    const rf_state *state = d->view->state;
    if (!state->partitions[d->resource->partition].moved || !d->kind->listable ||
        !rf_blank(identity->key))
        return true;
    rf_task task = {.type = RF_TASK_LIST,
                    .identity = {.account = identity->account, .region = identity->region},
                    .owner_tags = {.log = rf_log_id(state)}};
    const rf_result *result =
        rf_look(d, rf_format(d->arena, "marked %s %s", identity->account, identity->region), &task);
    for (size_t i = 0; result && i < result->listed_count; i++) {
        const rf_found *found = &result->listed[i];
        if (!is_forgotten(d, found))
            continue;
        rf_hold_for(d, RF_PHASE_STUCK, RF_CAUSE_AMBIGUOUS,
                    "%s has the token %s, which this log lacks, so the export that it came from is "
                    "older; give that id to its resource as crossplane.io/external-name, or remove "
                    "the object or its tag refold-log, and apply again",
                    found->id, found->observation.owner_tags.token);
        rf_mark_hold(d);
        return false;
    }
    return result != NULL;
}
