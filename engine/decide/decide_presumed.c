// Objects that turn up after a create whose reply was lost, with no token to prove who made them.
#include "engine/decide/decider.h"

// Whether a create says more of the object than its name, such as an alias's target.
static bool is_more_than_a_name(const rf_kind *kind) {
    const rf_field *all = &kind->for_provider;
    for (const rf_field *field = all->fields; field < all->fields + all->field_count; field++)
        if (field->required || field->reference)
            return true;
    return kind->naming != RF_NAMED_BY_USER;
}

bool rf_is_proved_by_values(const rf_decider *d, const rf_observation *seen) {
    if (rf_has_owner_tags(d, &seen->owner_tags))
        return true;
    // Where the create carried tags, an object without them is someone else's.
    return rf_blank(seen->owner_tags.log) && d->kind->tagging != RF_TAGS_ALWAYS &&
           is_more_than_a_name(d->kind);
}

void rf_leave_presumed(rf_decider *d, const rf_object_state *object) {
    rf_dropped_event *dropped = &rf_append(d, RF_DROPPED)->dropped;
    dropped->object = object->serial;
    dropped->reason = "left in place, as it may be someone else's";
}

void rf_decide_presumed(rf_decider *d, const rf_object_state *object) {
    rf_finding finding;
    if (d->resource->approved_for == RF_CAUSE_DUPLICATE) {
        rf_leave_presumed(d, object);
        return;
    }
    if (!rf_refresh(d, object, &finding))
        return;
    if (finding == RF_IS_UNSEEN) {
        rf_poll(d, object->created, object->created + d->window);
    } else {
        rf_hold_for(d, RF_PHASE_STUCK, RF_CAUSE_DUPLICATE,
                    "the reply to its create was lost, and %s is new, but may be someone else's; "
                    "if nobody uses it, delete it and apply again; to leave it and make another, "
                    "run `%s`",
                    object->identity.id, rf_approve_command(d, d->resource->key));
        rf_mark_hold(d);
    }
}
