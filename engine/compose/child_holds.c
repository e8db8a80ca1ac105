// Passes a child's hold or failure up to its composite, and the composite's approval down.
#include "engine/compose/composer.h"

static bool needs_approval(rf_cause why) {
    return rf_cause_is_approvable(why) || why == RF_CAUSE_OTHER_APPROVAL ||
           why == RF_CAUSE_FORBIDDEN;
}

bool rf_is_at_rest(const rf_resource *child) {
    bool paused = child && child->hold && child->hold->why == RF_CAUSE_PAUSED;
    return child && !child->deleting && (paused || (child->settled && !child->hold));
}

const char *rf_lasting_problem(const rf_resource *resource) {
    const rf_hold *hold = resource->hold;
    const rf_failure *failure = rf_failure_of(resource);
    if (hold) {
        // These holds last until someone acts. Any other hold either ends by itself or is caused by
        // another resource.
        bool lasts = hold->needs_person || hold->why == RF_CAUSE_CHILD_HELD ||
                     hold->why == RF_CAUSE_PAUSED || needs_approval(hold->why) ||
                     (!resource->deleting && hold->why != RF_CAUSE_SOURCE_NOT_READY);
        return lasts && hold->offset > resource->requested ? hold->message : NULL;
    }
    bool lasts = failure && failure->offset > resource->requested &&
                 failure->fault != RF_FAULT_NOT_YET && !rf_is_transient(failure->fault);
    return lasts ? failure->message : NULL;
}

// The child to approve in order to lift this child's hold: the same child, a sibling, or NULL.
static rf_family_member *child_to_approve(const rf_composer *c, rf_family_member *held) {
    const rf_hold *hold = held->resource->hold;
    if (!hold || rf_cause_is_approvable(hold->why))
        return hold ? held : NULL;
    rf_family_member *other =
        hold->why == RF_CAUSE_OTHER_APPROVAL ? rf_member_named(c, hold->subject) : NULL;
    return other && rf_current(other->resource) ? other : NULL;
}

// The cause for the composite's own hold. It is an approvable cause exactly when approving the
// composite would lift the child's hold.
static rf_cause cause_from(const rf_composer *c, rf_family_member *held) {
    const rf_hold *hold = held->resource->hold;
    if (!hold || !needs_approval(hold->why))
        return RF_CAUSE_CHILD_HELD;
    const rf_family_member *approved = child_to_approve(c, held);
    return !approved || approved == held  ? hold->why
           : approved->resource->deleting ? RF_CAUSE_HARMFUL_DELETION
                                          : RF_CAUSE_REPLACEMENT;
}

// Ranks the children's problems, with 0 for none. Holds that an approval would lift rank highest,
// so that the composite's hold shows what approving it allows.
static int urgency_of(const rf_composer *c, rf_family_member *member) {
    if (!rf_lasting_problem(member->resource))
        return 0;
    const rf_family_member *approved = child_to_approve(c, member);
    const rf_hold *hold = member->resource->hold;
    return approved == member ? 4 : approved ? 3 : !hold || hold->needs_person ? 2 : 1;
}

bool rf_inherit_problem(rf_composer *c) {
    rf_family_member *worst = NULL;
    int most = 0, others = 0;
    RF_EACH_MEMBER(member, c) {
        int urgency = urgency_of(c, member);
        others = urgency > most ? 0 : others + (urgency == most);
        worst = urgency > most ? member : worst;
        most = urgency > most ? urgency : most;
    }
    if (!worst)
        return false;
    rf_cause why = cause_from(c, worst);
    const char *key = worst->resource->key;
    const char *more = others && rf_cause_is_approvable(why)
                           ? rf_format(c->arena, ", the first of %d to approve", others + 1)
                           : "";
    return !rf_compose_hold(c, key, false, why, "%s%s: %s", rf_compose_label(c, key), more,
                            rf_lasting_problem(worst->resource));
}

// The composite's next status records that the approval has been used. So a child that is held
// later doesn't get the old approval.
bool rf_is_newly_approved(const rf_composer *c) {
    const rf_resource *resource = c->resource;
    return resource->may_replace && resource->approved_for &&
           rf_num(rf_get(c->parent.status, RF_APPROVAL_USED)) != (double)resource->approved;
}

void rf_pass_approval(rf_composer *c) {
    const rf_resource *parent = c->resource;
    if (!rf_is_newly_approved(c))
        return;
    RF_EACH_MEMBER(held, c) {
        rf_family_member *member = child_to_approve(c, held);
        const rf_resource *child = member ? member->resource : NULL;
        // A hold from before the child's last change doesn't say what the child would do now.
        if (child && held->resource->observed_generation == held->resource->generation &&
            held->resource->hold->time <= parent->requested_time &&
            child->source < parent->approved && child->approved < parent->approved &&
            (!child->deleting || child->side_effect))
            rf_request_approval(c, member);
    }
}
