// The parts of a decision. For decide*.c alone.
//
// A function here that returns bool or a pointer answers whether to go on. When it answers false
// or NULL it has set d->step, or left it idle.
#ifndef ENGINE_DECIDE_DECIDER_H
#define ENGINE_DECIDE_DECIDER_H

#include "engine/decide/decide.h"
#include "engine/diff/diff.h"
#include "engine/harm/approval.h"
#include "engine/harm/cascade.h"
#include "engine/resolve/key_locks.h"
#include "engine/spec/identity.h"

typedef struct {
    rf_arena *arena;
    const rf_view *view;
    const rf_resource *resource;
    const rf_local *local;
    const rf_kind *kind;
    int64_t now, window;
    int64_t read_at;   // when the last sight that was used was asked for
    int64_t missed_at; // when the read was asked for that last missed the current object
    rf_spec spec;      // while it is being deleted, the newest manifest
    rf_resolution wanted, initial;
    const char *claim;       // the key that it has claimed for its next object
    const rf_resource *heir; // to its object, if that is about to be replaced; or NULL
    bool at_rest;            // the current object needs nothing

    rf_step step;
    rf_value *awaits;
    rf_hold hold; // the one that it should have; RF_CAUSE_UNSTATED for none
    bool keeps_hold;
} rf_decider;

// What a read says of an object that the resource holds.
typedef enum {
    RF_IS_THERE,
    RF_IS_UNSEEN,  // absent, but so new that this proves nothing
    RF_IS_ABSENT,  // not there
    RF_IS_USURPED, // gone, and something else has its name
    RF_IS_TAKEN,   // someone else has marked it as theirs, or the credentials can't own it
} rf_finding;

// decide_step.c
bool rf_idle(rf_decider *d, rf_phase phase, int64_t wake);
void rf_await(rf_decider *d, const char *key); // wakes for it, and leaves the phase alone
bool rf_wait_for(rf_decider *d, const char *key);
// Comes back sooner the more recent `since` is.
bool rf_poll(rf_decider *d, int64_t since, int64_t latest);
// The sighting's RF_FAILED_STATE, or NULL.
const char *rf_failed_state(const rf_decider *d, const rf_observation *observation);
bool rf_not_before(rf_decider *d, int64_t time);
// The first hold wins. `subject` is the key of the other resource that it is about.
bool rf_hold_on(rf_decider *d, const char *subject, rf_phase phase, rf_cause why,
                const char *format, ...) RF_PRINTF(5);
#define rf_hold_for(d, ...) rf_hold_on(d, NULL, __VA_ARGS__)
// Makes the step an append, and gives the event for the caller to complete.
rf_event *rf_append(rf_decider *d, rf_event_type type);
rf_event *rf_intend(rf_decider *d, rf_verb verb, const rf_identity *identity,
                    const rf_value *inputs);
bool rf_may_write(rf_decider *d, rf_verb verb);
bool rf_has_backed_off(rf_decider *d, const rf_failure *failure, const char *inputs);
rf_phase rf_phase_of_reading(const rf_decider *d);
rf_phase rf_failure_phase(const rf_decider *d, const rf_failure *failure);
bool rf_pass_barrier(rf_decider *d);
const char *rf_label(const rf_decider *d, const char *key);
const char *rf_approve_command(const rf_decider *d, const char *key);

// decide_look.c
const rf_read_result *rf_read_named(const rf_decider *d, const char *name); // NULL if it has none
const rf_result *rf_look(rf_decider *d, const char *name, const rf_task *task);
rf_task rf_read_task(const rf_decider *d, const rf_object_state *object);
const rf_found *rf_read_object(rf_decider *d, const rf_object_state *object);
// Whether the last read came too soon after its create to prove an absence.
bool rf_is_new(const rf_decider *d, const rf_object_state *object);
rf_finding rf_judge(const rf_decider *d, const rf_object_state *object, const rf_found *found);
// Reads the object, and records any news. Gives NULL until the state shows what was read.
const rf_found *rf_refresh(rf_decider *d, const rf_object_state *object, rf_finding *finding);
bool rf_is_marked_here(const rf_decider *d,
                       const rf_owner_tags *owner_tags); // by any resource of this log
bool rf_has_owner_tags(const rf_decider *d, const rf_owner_tags *owner_tags);
// The inputs with the `local` fields of the newest manifest.
rf_value *rf_with_local(const rf_decider *d, const rf_value *inputs);
// Holds that a read led to are kept, without reading again, until what they rest on changes.
bool rf_is_unheld(rf_decider *d);
void rf_mark_hold(rf_decider *d);

// decide_secret.c
// The sighting, with each field in which the holder has a secret as the holder last saw it. `held`
// is NULL while the holder is still creating the object.
rf_observation rf_without_secrets_of(const rf_decider *d, const rf_resource *holder,
                                     const rf_object_state *held, rf_observation observation);
// The same for an object that the resource only watches, whoever holds it.
rf_observation rf_as_watched(const rf_decider *d, const rf_identity *identity,
                             const rf_found *found);

// decide_local.c
void rf_decide_local(rf_decider *d);

// decide_config.c
bool rf_has_config(const rf_decider *d, const rf_object_state *object); // the one that is wanted
// Records a new ProviderConfig for the same account. Another account is added to diff->forced.
bool rf_follow_config(rf_decider *d, const rf_object_state *object, rf_diff *diff);
// Whether its ProviderConfig, or that one's Secret, has been edited since. If not, it awaits them.
bool rf_has_new_credentials(rf_decider *d, int64_t since);

// decide_intent.c
void rf_decide_intent(rf_decider *d);

// decide_list.c
// The RF_TASK_FIND of the open create, leaving out what other resources have made.
const rf_result *rf_find_by_list(rf_decider *d, rf_task task);

// decide_obtain.c. `forced` are the changes that need a successor to the current object, or NULL.
void rf_decide_obtain(rf_decider *d, const rf_value *forced);
// A successor makes the state forget an absent object, so it must be certain that it is gone.
bool rf_may_forget(rf_decider *d);
bool rf_resolve_for_create(rf_decider *d);
bool rf_is_acyclic(rf_decider *d);

// decide_restore.c
// False while the place of a create shows an object that an imported journal made and forgot.
bool rf_knows_its_objects(rf_decider *d, const rf_identity *identity);

// decide_claim.c
bool rf_acquire(rf_decider *d, const rf_identity *identity);
bool rf_is_sole_owner(rf_decider *d, const rf_object_state *object);
// A claim for a successor that was never made. It lives until the next hold, create or settling.
bool rf_has_spare_lock(const rf_decider *d);
bool rf_release_dead_locks(rf_decider *d);

// decide_adopt.c
// The other resource of this log that holds the object, going by its marks.
const rf_resource *rf_marked_owner(const rf_decider *d, const rf_found *found);
void rf_adopt(rf_decider *d, rf_origin origin, const rf_identity *identity, const rf_found *found);
void rf_decide_existing(rf_decider *d, const rf_identity *identity, const rf_found *found);
void rf_hold_taken(rf_decider *d, const rf_object_state *object, const rf_found *found);
void rf_decide_watch(rf_decider *d);
const rf_found *rf_read_candidate(rf_decider *d, const rf_identity *identity);
const char *rf_account(rf_decider *d);
// If that object exists, goes on to adopt it or to hold.
bool rf_is_absent_by_id(rf_decider *d, const char *account, const char *id);

// decide_crossplane.c
bool rf_is_unmarked(const rf_owner_tags *owner_tags);
bool rf_has_crossplane_tags(const rf_decider *d); // in its manifest, as in one that was exported
bool rf_was_kept_by_crossplane(const rf_decider *d, const rf_found *found);
const rf_value *rf_naming_tags(const rf_decider *d); // crossplane-kind and crossplane-name
const char *rf_place_tag(const rf_decider *d);       // NULL unless it is namespaced or composed
// rf_task's `tags` for a write. `object` is NULL for a create.
const rf_value *rf_origin_tags(const rf_decider *d, const rf_object_state *object, rf_verb verb);

// decide_duplicate.c
// If Crossplane or another log has made an object for it, goes on to adopt that or to hold.
bool rf_doubles_nothing(rf_decider *d, const char *account);

// decide_presumed.c
// Whether an object without the token of a create in doubt is that create's if its values match.
bool rf_is_proved_by_values(const rf_decider *d, const rf_observation *seen);
// For a stillborn object, which only a list told from the others: a person says whose it is.
void rf_decide_presumed(rf_decider *d, const rf_object_state *object);
void rf_leave_presumed(rf_decider *d, const rf_object_state *object);

// decide_maintain.c
void rf_decide_maintain(rf_decider *d, const rf_object_state *object);
// Whether fresh reads bear out the diff that forces a replacement, and show that the old object
// could be deleted. True for NULL.
bool rf_confirm(rf_decider *d, const rf_value *forced);
// Brings one field to the value that the manifest has, while the resource is being deleted.
void rf_update_field(rf_decider *d, const rf_object_state *object, const rf_field *field);
void rf_settle(rf_decider *d, const rf_object_state *object);

// decide_harm.c
// Holds if there is an obstacle. `change` starts the message: "changing x replaces the object".
bool rf_is_clear(rf_decider *d, rf_obstacle obstacle, const char *change);
// Reads what would make the cloud refuse the object's delete, and holds for what nobody manages.
bool rf_has_no_foreign_user(rf_decider *d, const rf_object_state *object);
// Whether that top-level field changes because a resource that it refers to is being replaced.
bool rf_follows_source(const rf_decider *d, const rf_object_state *object, const char *name);
bool rf_may_update(rf_decider *d, const rf_object_state *object, const rf_diff *diff);
// The guard that the current object's successor would lack or have weaker, unasked, in words; or
// NULL.
const char *rf_guard_lowered_in_successor(const rf_decider *d, const rf_diff *diff);
// For a create: holds if fieldsFrom leaves a guard empty.
bool rf_has_its_guards(rf_decider *d);
// For a create: holds a setting that a Composition adds, if it would expire what its parent holds.
bool rf_spares_its_parent(rf_decider *d);
// For a create: holds if the current object has vanished with data in it.
bool rf_may_make_again(rf_decider *d);

// decide_removal.c
// False while the manifest has dropped a grant that can't be reset.
bool rf_may_let_go(rf_decider *d, const rf_diff *diff);
// An update that was refused after its object was stopped for it waits for a new request.
bool rf_may_interrupt_again(rf_decider *d, const rf_diff *diff, const char *inputs);
// Whether the cloud still shows a use that the manifest has dropped.
bool rf_outlasts_removal(const rf_decider *d, const rf_object_state *object, const rf_use *use);

// decide_rivals.c
// False while the next update could take or change what another resource holds.
bool rf_has_no_rival(rf_decider *d, const rf_diff *diff);

// decide_replace.c
bool rf_may_replace(rf_decider *d, const rf_diff *diff);
// The resource that the replaced object would be handed to, or NULL if it would be deleted.
const rf_resource *rf_heir_after_replacement(const rf_decider *d, const rf_value *forced);
void rf_condemn(rf_decider *d, const rf_value *forced);
// The object of `source` that a use, recorded with these inputs, is of, or NULL.
const rf_object_state *rf_used_object(const rf_decider *d, const char *inputs, const rf_use *use,
                                      const rf_resource *source);
// The resource with an object that this one pins and that must go first, or NULL.
const rf_resource *rf_condemned_pin(const rf_decider *d, const rf_object_state *object);
void rf_decide_teardown(rf_decider *d, const rf_resource *pinned);

// decide_remove.c
void rf_decide_remove(rf_decider *d, const rf_object_state *object);
bool rf_take_duplicate(rf_decider *d);
// False if a manifest has been applied since the deletion, in time to call it off.
bool rf_stays_deleted(rf_decider *d);

// decide_order.c
// False for a setting that goes with an object that is to be deleted, and so needs no delete.
bool rf_outlives_its_parent(rf_decider *d, const rf_object_state *object);
// False until the deletions of all that the object uses, in the same request, have been checked,
// and those of all that its composite deletes with it. Orphaning waits only for the latter.
bool rf_is_its_turn(rf_decider *d, const rf_object_state *object);
bool rf_is_unused(rf_decider *d, const rf_object_state *object, bool has_heir);
bool rf_lacks_a_value(const rf_resource *user);

#endif
