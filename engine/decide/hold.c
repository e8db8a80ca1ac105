// Holds: the recorded reason why a resource can't go on.
#include "engine/decide/rules.h"
#include "engine/spec/kept.h"

#include "engine/harm/sources.h"
#include "engine/resolve/config.h"
#include "engine/spec/team.h"

#include <assert.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>

enum { FINGERPRINT_DIGITS = 16 };

const rf_hold *rf_fresh_hold(const rf_resource *resource) {
    const rf_hold *hold = resource->hold;
    return hold && hold->offset > resource->requested ? hold : NULL;
}

bool rf_is_held_for(const rf_resource *resource, rf_cause why) {
    const rf_hold *hold = rf_fresh_hold(resource);
    return hold && hold->why == why;
}

bool rf_lacks_a_value(const rf_resource *resource) {
    return resource->hold && rf_cause_lacks_value(resource->hold->why);
}

// A hold says who approves, so it is decided again when one of their Teams changes.
static void await_teams(rf_decider *d) {
    const char *team = d->resource->team;
    if (rf_blank(team))
        return;
    rf_await(d, rf_team_key(d->arena, team));
    RF_EACH(name, rf_get(rf_team_spec(d->arena, d->view->state, team), "approvedBy"))
        rf_await(d, rf_team_key(d->arena, rf_str(name->value)));
}

// With teams, a hold's command says which edit of a source the approver has seen. `subject` is the
// resource to approve if that is another.
static void await_sources(rf_decider *d, const char *subject) {
    const rf_state *state = d->view->state;
    const rf_resource *approved = subject ? rf_resource_find(state, subject) : d->resource;
    if (state->teams.count && approved)
        RF_EACH(key, rf_all_sources(d->arena, d->view, approved))
            rf_await(d, rf_str(key->value));
}

static const char *with_approvers(rf_decider *d, const char *subject, rf_cause why,
                                  const char *message) {
    const char *team = d->resource->team;
    bool is_approvable =
        rf_cause_is_approvable(why) || why == RF_CAUSE_UNOWNED || why == RF_CAUSE_OWNED_ELSEWHERE;
    if (is_approvable || why == RF_CAUSE_OTHER_APPROVAL) {
        await_teams(d);
        await_sources(d, is_approvable ? NULL : subject);
    }
    if (!is_approvable || !rf_team_needs_review(d->view->state, team))
        return message;
    return rf_format(d->arena, "%s; %s must approve", message,
                     rf_who_approves(d->arena, d->view->state, d->view->catalog, d->resource));
}

rf_ruling rf_hold_on(rf_decider *d, const char *subject, rf_phase phase, rf_cause why,
                     const char *format, ...) {
    assert(phase != RF_PHASE_BUSY && phase != RF_PHASE_DONE);
    if (!d->hold.why) {
        rf_error line;
        va_list args;
        va_start(args, format);
        (void)vsnprintf(line.text, sizeof line.text, format, args);
        va_end(args);
        const char *message = rf_one_line(d->arena, line.text, sizeof line.text);
        d->hold = (rf_hold){.why = why,
                            .subject = subject,
                            .message = with_approvers(d, subject, why, message),
                            .needs_person = phase == RF_PHASE_STUCK};
    }
    return rf_idle(d, phase, RF_NEVER);
}

// After a rollback, or in a fleet of mixed releases, going on would ignore the field.
RF_RULE rf_hold_if_field_unknown(rf_decider *d) {
    const char *path = rf_unknown_field(d->arena, &d->spec);
    if (!path)
        return RF_GO_ON;
    return rf_hold_on(d, NULL, RF_PHASE_STUCK, RF_CAUSE_NOT_ALLOWED,
                      "this worker's release doesn't support the field %s; upgrade the workers, or "
                      "remove the field",
                      path);
}

RF_RULE rf_hold_if_paused(rf_decider *d) {
    const char *ancestor = d->spec.paused_by;
    if (ancestor) {
        rf_await(d, ancestor);
        return rf_hold_on(d, ancestor, RF_PHASE_PAUSED, RF_CAUSE_PAUSED,
                          "paused with %s; remove crossplane.io/paused there",
                          rf_label(d, ancestor));
    }
    if (!d->spec.paused)
        return RF_GO_ON;
    if (rf_is_kept(d->spec.manifest, RF_PAUSE_ANNOTATION))
        return rf_hold_on(d, NULL, RF_PHASE_PAUSED, RF_CAUSE_PAUSED, RF_KEPT_PAUSE_TEXT,
                          rf_label(d, d->resource->key));
    return rf_hold_on(d, NULL, RF_PHASE_PAUSED, RF_CAUSE_PAUSED,
                      "paused by its manifest; remove crossplane.io/paused, or give it "
                      "managementPolicies");
}

// A hash of everything that a standing hold was based on, apart from the read of the cloud. The
// account is left out, so that a process without credentials gets the same hash.
static const char *fingerprint(const rf_decider *d, const char *key) {
    const rf_state *state = d->view->state;
    const rf_resource *resource = d->resource;
    const rf_object_state *object = rf_current(resource);
    const rf_lock_request *holder = rf_key_lock_holder(state, key);
    const char *grounds =
        rf_format(d->arena, "%" PRId64 " %d %" PRId64 " %" PRId64 " %" PRId64 " %d %d %s %s%s",
                  resource->generation, resource->may_adopt, resource->approved,
                  object ? object->serial : RF_NONE, holder ? holder->offset : RF_NONE,
                  rf_offer_for(d, key).object != NULL, rf_must_break_swap(state, resource, key),
                  d->wanted.region, rf_json(d->arena, d->wanted.inputs),
                  rf_json(d->arena, rf_config_settings(d->arena, d->view, d->wanted.config)));
    if (!rf_blank(resource->team)) // the hold says who approves
        grounds = rf_format(d->arena, "%s %s %s", grounds, rf_approve_command(d),
                            rf_who_approves(d->arena, state, d->view->catalog, resource));
    return rf_strndup(d->arena, rf_sha256_hex(d->arena, rf_bytes_of(grounds)), FINGERPRINT_DIGITS);
}

rf_ruling rf_make_hold_stand(rf_decider *d) {
    d->hold.fingerprint = fingerprint(d, d->lock);
    return RF_STOP;
}

RF_RULE rf_keep_standing_hold(rf_decider *d) {
    const rf_resource *resource = d->resource;
    const rf_hold *hold = rf_fresh_hold(resource);
    if (d->local->recheck || !hold || !hold->why || rf_blank(hold->fingerprint) ||
        !rf_eq(hold->fingerprint, fingerprint(d, resource->wanted)))
        return RF_GO_ON;
    const rf_lock_request *holder = rf_key_lock_holder(d->view->state, resource->wanted);
    if (holder && !rf_eq(holder->resource, resource->key))
        rf_wait_for(d, holder->resource);
    await_teams(d);
    await_sources(d, NULL);
    d->hold = *hold;
    d->lock = resource->wanted;
    return rf_idle(d, RF_PHASE_STUCK, RF_NEVER);
}

static bool is_recorded(const rf_decider *d) {
    const rf_hold *recorded = rf_fresh_hold(d->resource), *hold = &d->hold;
    return recorded && recorded->why == hold->why && rf_eq(recorded->subject, hold->subject) &&
           rf_eq(recorded->message, hold->message) &&
           recorded->needs_person == hold->needs_person &&
           rf_eq(recorded->fingerprint, hold->fingerprint) && rf_eq(d->resource->wanted, d->lock) &&
           !rf_has_spare_lock(d);
}

void rf_record_hold(rf_decider *d) {
    assert(d->hold.why);
    if (is_recorded(d))
        return;
    rf_held_event held = {.why = d->hold.why,
                          .subject = d->hold.subject,
                          .reason = rf_cause_reason(d->hold.why),
                          .message = d->hold.message,
                          .needs_person = d->hold.needs_person,
                          .fingerprint = d->hold.fingerprint,
                          .claim = d->lock};
    rf_append(d, (rf_event){.type = RF_HELD, .held = held});
}
