// Whose object a read has found, going by its owner tags and the journal.
#include "engine/decide/questions.h"

bool rf_is_tagged_by_this_log(const rf_decider *d, const rf_owner_tags *tags) {
    return rf_eq(tags->log, rf_log_id(d->view->state));
}

bool rf_is_tagged_by_another_log(const rf_decider *d, const rf_owner_tags *tags) {
    return !rf_blank(tags->log) && !rf_is_tagged_by_this_log(d, tags);
}

bool rf_is_tagged_as_ours(const rf_decider *d, const rf_owner_tags *tags) {
    const rf_resource *resource = d->resource;
    return rf_is_tagged_by_this_log(d, tags) &&
           rf_eq(tags->uid, rf_uid_text(d->arena, resource->partition, resource->uid));
}

bool rf_is_untagged(const rf_owner_tags *tags) {
    return rf_blank(tags->log) && rf_blank(tags->uid);
}

const rf_resource *rf_tagged_owner(const rf_decider *d, const rf_found *found) {
    const rf_owner_tags *tags = &found->observation.owner_tags;
    const rf_resource *owner =
        rf_is_tagged_by_this_log(d, tags) ? rf_resource_of_uid(d->view->state, tags->uid) : NULL;
    if (!owner || owner == d->resource)
        return NULL;
    for (const rf_object_state *object = owner->objects; object; object = object->next)
        if (object->origin != RF_BY_WATCHING && rf_eq(object->identity.id, found->id))
            return owner;
    return owner->intent && owner->intent->verb == RF_CREATE ? owner : NULL;
}

bool rf_is_too_early(const rf_decider *d, const rf_object_state *object, int64_t asked) {
    return asked < object->created + d->window && !object->deleted;
}

// Whether the read shows another object that has taken the recorded object's name.
static bool is_namesake(const rf_decider *d, const rf_object_state *object,
                        const rf_observation *now) {
    const rf_observation *known = &object->observation;
    if (!rf_blank(known->birth) && !rf_blank(now->birth))
        return !rf_eq(known->birth, now->birth);
    // There are no creation times to compare, so go by the tags. The caller has found that this
    // object lacks our owner tags. It is another object if ours had them, and then went missing.
    return known->presence == RF_ABSENT && d->kind->naming != RF_NAMED_BY_CLOUD &&
           rf_is_tagged_as_ours(d, &known->owner_tags);
}

// Whether the read lags, and shows an earlier object that this log had under the same name.
static bool is_predecessor(const rf_decider *d, const rf_object_state *object,
                           const rf_observation *now) {
    const char *birth = object->observation.birth;
    bool other_birth = !rf_blank(birth) && !rf_blank(now->birth) && !rf_eq(birth, now->birth);
    if (d->kind->tagging == RF_TAGS_NEVER)
        return object->origin == RF_BY_CREATION && other_birth;
    if (!rf_is_tagged_by_this_log(d, &now->owner_tags))
        return false;
    if (object->origin == RF_BY_CREATION)
        return !rf_blank(now->owner_tags.token) && !rf_eq(now->owner_tags.token, object->token);
    return other_birth;
}

const char *rf_early_end(const rf_decider *d, const rf_object_state *object,
                         const rf_found *found) {
    const rf_observation *now = &found->observation;
    if (now->presence != RF_ABSENT || object->origin != RF_BY_CREATION || object->settled)
        return NULL;
    return rf_get_str(rf_json_read(d->arena, now->fields), RF_FAILED_STATE);
}

rf_finding rf_judge(const rf_decider *d, const rf_object_state *object, const rf_found *found,
                    int64_t asked) {
    const rf_observation *now = &found->observation, *known = &object->observation;
    bool too_early = rf_is_too_early(d, object, asked);
    if (rf_early_end(d, object, found))
        return RF_FOUND_NOTHING;
    if (now->presence == RF_ABSENT) {
        // If a natural key keeps the object unique, creating it again by mistake does no harm.
        bool harmless = object->seen && d->kind->repeat == RF_REPEAT_BY_KEY;
        return too_early && !harmless ? RF_FOUND_TOO_EARLY : RF_FOUND_NOTHING;
    }
    if (now->presence == RF_FOREIGN)
        return RF_FOUND_TAKEN;
    if (too_early && is_predecessor(d, object, now))
        return RF_FOUND_TOO_EARLY;
    if (object->origin == RF_BY_WATCHING || rf_is_tagged_as_ours(d, &now->owner_tags))
        return RF_FOUND_OURS;
    if (is_namesake(d, object, now))
        return RF_FOUND_NAMESAKE;
    bool same_tags = rf_eq(now->owner_tags.log, known->owner_tags.log) &&
                     rf_eq(now->owner_tags.uid, known->owner_tags.uid);
    // An adopted object may still have the tags of a resource of this log that has let it go.
    bool stale_tags = object->origin != RF_BY_CREATION &&
                      rf_is_tagged_by_this_log(d, &now->owner_tags) && !rf_tagged_owner(d, found);
    return rf_blank(now->owner_tags.log) || same_tags || stale_tags ? RF_FOUND_OURS
                                                                    : RF_FOUND_TAKEN;
}

const char *rf_failed_state(const rf_decider *d, const rf_observation *observation) {
    return observation->presence == RF_PENDING
               ? rf_get_str(rf_json_read(d->arena, observation->fields), RF_FAILED_STATE)
               : NULL;
}
