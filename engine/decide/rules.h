// The rules of a decision, by file. decide.c gives their order, and decider.h what a rule is.
//
// A rule is named for what it does when it stops the decision. A rule's output parameters are valid
// only if the rule doesn't stop. A function that returns a plain rf_ruling always stops.
//
// `forced` is the set of changes that force the current object's replacement (rf_diff.forced). It
// is NULL when the resource has no object to replace. The new object is called the successor.
#ifndef ENGINE_DECIDE_RULES_H
#define ENGINE_DECIDE_RULES_H

#include "engine/decide/questions.h"
#include "engine/harm/cascade.h"

// Rules for any step.

// wait.c
RF_RULE rf_wait_until(rf_decider *d, int64_t time);
// Waits until no attempt of an earlier write can still reach the cloud.
RF_RULE rf_wait_for_late_writes(rf_decider *d);
// Waits while writes are paused, or while an earlier write could arrive late and undo this one.
RF_RULE rf_wait_until_writable(rf_decider *d, rf_verb verb);
// Backs off after `failure`, which may be NULL. If `inputs` is given, the back-off applies only if
// the failed write had the same inputs.
RF_RULE rf_back_off(rf_decider *d, const rf_failure *failure, const char *inputs);
// Waits until every partition has been folded to its end, so that no user or lock is overlooked.
RF_RULE rf_wait_for_barrier(rf_decider *d);
rf_ruling rf_wait_for_references(rf_decider *d, const rf_resolution *incomplete);
RF_RULE rf_resolve_init_provider(rf_decider *d); // sets d->initial
RF_RULE rf_hold_if_cyclic(rf_decider *d);

// hold.c
RF_RULE rf_hold_if_paused(rf_decider *d);
RF_RULE rf_hold_if_field_unknown(rf_decider *d);
// Repeats a standing hold (rf_make_hold_stand) if nothing that it was based on has changed.
RF_RULE rf_keep_standing_hold(rf_decider *d);
void rf_record_hold(rf_decider *d); // appends Held, unless the journal has d->hold already

// read.c. Each stops to ask for the read, or with a hold if the read failed.
RF_RULE rf_read(rf_decider *d, const char *name, const rf_task *task, const rf_read_result **read);
RF_RULE rf_read_object(rf_decider *d, const rf_object_state *object, rf_object_read *read);
// Why rf_read_object failed in this reconcile, or RF_FAULT_NONE.
rf_fault rf_fault_of_read(const rf_decider *d, const rf_object_state *object);
// Reads an object that the resource doesn't have on record, such as one that it might adopt.
RF_RULE rf_read_candidate(rf_decider *d, const rf_identity *identity, rf_object_read *read);
// Appends Observed if the read differs from the journal.
RF_RULE rf_record_news(rf_decider *d, const rf_object_state *object, const rf_object_read *read);
// rf_read_object, then rf_record_news.
RF_RULE rf_refresh(rf_decider *d, const rf_object_state *object, rf_object_read *read);
// Repeats the last observation if reads have recovered, since Observed ends a failed read's hold.
void rf_end_hold_if_reads_work(rf_decider *d);

// cluster.c
// Reads the live objects that an Object's references name, for rf_resolve_with. Leaves *live as it
// is if the resource is at rest.
RF_RULE rf_read_references(rf_decider *d, const rf_value **live);
rf_ruling rf_wait_for_any_references(rf_decider *d); // those of d->wanted, live ones included
// Turns the read of a cluster's object into the observation to record.
RF_RULE rf_refine_cluster_read(rf_decider *d, const rf_object_state *object, rf_object_read *read);
RF_RULE rf_hold_if_out_of_reach(rf_decider *d);

// controller.c
// For a kind with `in_cluster`: why the live object isn't ready though it meets its policy, or
// NULL.
const char *rf_why_controller_is_awaited(const rf_decider *d, const rf_object_state *object,
                                         const rf_value *live);
// Polls an object in a cluster that only lacks readiness, and shows its controller's error.
rf_ruling rf_wait_for_controller(rf_decider *d, const rf_object_state *object);
// If the object's controller must be told that a pause has begun or ended, sets d->wanted to the
// object's recorded inputs with just that change, and gives true.
bool rf_want_pause_passed_on(rf_decider *d, const rf_object_state *object);
RF_RULE rf_wait_for_bridge(rf_decider *d, const rf_found *existing); // in the way of a SecretCopy
// For an object at rest: polls it if it is plain and its composite waits for a status.
rf_ruling rf_poll_for_composite(rf_decider *d, const rf_object_state *object);

// provider_config.c
RF_RULE rf_find_account(rf_decider *d, const char **account); // of the resource's next object
// If the manifest names a new ProviderConfig for the same account, records that config. If the new
// config is for another account, adds the change of account to diff->forced.
RF_RULE rf_follow_provider_config(rf_decider *d, const rf_object_state *object, rf_diff *diff);

// lock.c
RF_RULE rf_lock_key(rf_decider *d, const char *key);
void rf_release_dead_lock(rf_decider *d);

// obstacles.c
// `change` starts the hold's message: "changing x replaces the object".
RF_RULE rf_hold_for_obstacle(rf_decider *d, rf_obstacle obstacle, const char *change);
// Holds if something that refold doesn't manage would block the deletion of the object, or of a
// user that is deleted along with it. An unmanaged instance in a subnet is an example. `heir` is
// the resource that would take the object over, or NULL.
RF_RULE rf_hold_for_unmanaged_user(rf_decider *d, const rf_object_state *object,
                                   const rf_resource *heir);

// Resources that take a path of their own.

rf_ruling rf_decide_local_kind(rf_decider *d); // local.c
rf_ruling rf_decide_usage(rf_decider *d);      // usage.c
rf_ruling rf_settle_intent(rf_decider *d);     // intent.c
// find_by_list.c: `task` is the RF_TASK_FIND of the open create.
RF_RULE rf_find_by_list(rf_decider *d, rf_task task, const rf_read_result **read);

// local.c: the rules for a `credential` kind.
RF_RULE rf_renew_credential(rf_decider *d);
// Before a read with a ProviderConfig whose secret comes from a credential that is due.
RF_RULE rf_wait_for_renewal(rf_decider *d, const char *config);
// A credential that is being deleted is still renewed until its users have gone.
RF_RULE rf_keep_credential_for_users(rf_decider *d, const rf_object_state *object);

// Getting an object.

// create.c
RF_RULE rf_check_create_inputs(rf_decider *d, const char *inputs);
RF_RULE rf_reread_absent_object(rf_decider *d); // sets d->absent_as_of
RF_RULE rf_back_off_after_early_end(rf_decider *d, const char *inputs);
RF_RULE rf_wait_out_absence(rf_decider *d);
RF_RULE rf_wait_before_forgetting(rf_decider *d);
// Retires, or waits for, an object of this resource that can't exist beside the new one.
RF_RULE rf_make_room(rf_decider *d, const rf_identity *identity, const rf_value *forced);
// Checks whether an object exists already under the new object's key, or lists the existing ids for
// a kind with `repeat: list`. For other kinds without a key, `read->found` is left unset.
RF_RULE rf_read_before_create(rf_decider *d, const rf_identity *identity, rf_object_read *read);
RF_RULE rf_hold_if_create_forbidden(rf_decider *d);
// `before` is what rf_read_before_create found.
rf_ruling rf_intend_create(rf_decider *d, const rf_identity *identity, const char *inputs,
                           const rf_value *forced, const rf_found *before);

// adopt.c
RF_RULE rf_adopt_duplicate(rf_decider *d); // one that a sweep found, in order to delete it
RF_RULE rf_revive_old_object(rf_decider *d);
RF_RULE rf_hold_if_anothers(rf_decider *d); // a team's resource names another's object
rf_ruling rf_start_watching(rf_decider *d);
RF_RULE rf_adopt_by_external_name(rf_decider *d, const char *account, const rf_value *forced);
RF_RULE rf_adopt_by_id(rf_decider *d, const char *account, const char *id); // if there is one
rf_ruling rf_adopt_or_hold(rf_decider *d, const rf_identity *identity, const rf_object_read *read);
// For an object on record whose read gave RF_FOUND_TAKEN.
rf_ruling rf_retake_or_hold(rf_decider *d, const rf_object_state *object, const rf_found *found);

// duplicates.c
// Adopts, or holds for, an object that Crossplane or another log made for the same resource.
RF_RULE rf_avoid_duplicate(rf_decider *d, const char *account);
// Holds while the cloud has an object that this log made before its import, and doesn't know of.
RF_RULE rf_hold_for_forgotten_object(rf_decider *d, const rf_identity *identity);

// side_effects.c
RF_RULE rf_hold_if_vanished(rf_decider *d);
// These hold a step that differs from the one that a running plan has for the resource.
RF_RULE rf_hold_unreviewed_create(rf_decider *d);
RF_RULE rf_hold_unreviewed_adoption(rf_decider *d, const char *id);
RF_RULE rf_hold_unreviewed_change(rf_decider *d, const rf_object_state *object,
                                  const rf_diff *diff);
RF_RULE rf_hold_if_guard_empty(rf_decider *d);
RF_RULE rf_hold_if_parent_loses_data(rf_decider *d);
RF_RULE rf_hold_harmful_update(rf_decider *d, const rf_object_state *object, const rf_diff *diff);
RF_RULE rf_hold_harmful_deletion(rf_decider *d);

// Keeping an object.

// maintain.c
RF_RULE rf_stop_watching(rf_decider *d, const rf_object_state *object, const rf_diff *diff);
// Reads the object, and goes on once the read agrees with the journal and the object is ready for a
// write.
RF_RULE rf_confirm_observation(rf_decider *d, const rf_object_state *object);
// Like rf_confirm_observation. But if the object is settled and unchanged (`at_rest`), this goes on
// even when the object is too new to show in reads.
RF_RULE rf_check_for_drift(rf_decider *d, const rf_object_state *object, bool at_rest);
// Like rf_confirm_observation, but also waits until a lagging read can no longer show an earlier
// object of the same name.
RF_RULE rf_confirm_after_lag(rf_decider *d, const rf_object_state *object);
RF_RULE rf_hold_if_maker_unknown(rf_decider *d, const rf_object_state *object);
RF_RULE rf_hold_if_secret_lost(rf_decider *d, const rf_object_state *object);
RF_RULE rf_hold_if_secret_taken(rf_decider *d);
RF_RULE rf_hold_if_grant_remains(rf_decider *d, const rf_diff *diff);
rf_ruling rf_settle(rf_decider *d, const rf_object_state *object, const rf_diff *diff);

// update.c
typedef struct {
    const rf_object_state *object;
    const rf_diff *diff;
    const char *changes, *inputs; // the diff's `changes` and `after_update`, as JSON
} rf_update;

rf_update rf_update_of(const rf_decider *d, const rf_object_state *object, const rf_diff *diff);
// Sets d->wanted to the object's recorded inputs, with just that field as the manifest has it.
void rf_want_only_field(rf_decider *d, const rf_object_state *object, const rf_field *field);
RF_RULE rf_hold_oversized_update(rf_decider *d, const rf_update *update);
RF_RULE rf_keep_hold_if_not_converging(rf_decider *d, const rf_update *update);
RF_RULE rf_hold_if_not_converging(rf_decider *d, const rf_update *update);
RF_RULE rf_avoid_second_interruption(rf_decider *d, const rf_update *update);
RF_RULE rf_wait_for_late_update(rf_decider *d, const rf_update *update);
rf_ruling rf_intend_update(rf_decider *d, const rf_update *update);

// lag.c
// A diff that counts on updates which no read has shown lapses when they have had their time. So a
// hold that rests on such a diff must be decided again then.
void rf_wake_when_lag_ends(rf_decider *d, const rf_object_state *object);
// Polls instead of sending an update again, until that update has had its time to show.
RF_RULE rf_wait_for_update_to_show(rf_decider *d, const rf_update *update);
// Polls instead of settling while a lagging read could hide that more is due: the next step of an
// update, or a resume after a stop.
RF_RULE rf_wait_for_steps_to_show(rf_decider *d, const rf_object_state *object);
// A new object may only seem to have the settings that follow its create, if the read lags and
// shows those of a deleted object with the same key.
RF_RULE rf_wait_for_namesake_to_fade(rf_decider *d, const rf_object_state *object,
                                     const rf_value *inputs);
// Polls while the object that a read has found may be one that the resource has just deleted.
RF_RULE rf_wait_for_deleted_to_vanish(rf_decider *d, const rf_identity *identity,
                                      const rf_object_read *read);

// rivals.c
// Holds an update that would take or change what another resource of the log manages.
RF_RULE rf_hold_for_rival(rf_decider *d, const rf_diff *diff);

// replace.c
RF_RULE rf_hold_harmful_replacement(rf_decider *d, const rf_diff *diff);
// Goes on once fresh reads confirm the changes in `forced`, and show that the old object could be
// deleted.
RF_RULE rf_confirm_replacement(rf_decider *d, const rf_value *forced);
// Marks the current object for deletion before its successor is made. `forced` is NULL if the
// resource is swapping keys with another.
rf_ruling rf_retire_first(rf_decider *d, const rf_value *forced);
RF_RULE rf_retire_with_source(rf_decider *d, const rf_object_state *object);
RF_RULE rf_retire_if_edit_refused(rf_decider *d, const rf_object_state *object,
                                  const rf_diff *diff);

// Removing an object.

// hand_over.c
RF_RULE rf_wait_for_giver(rf_decider *d, const rf_object_state *object);
RF_RULE rf_wait_for_offer_to_end(rf_decider *d, const char *key);
// A NULL heir withdraws the offer.
rf_ruling rf_offer_object(rf_decider *d, const rf_object_state *object,
                          const rf_lock_request *heir);
rf_ruling rf_finish_hand_over(rf_decider *d, const rf_object_state *object);

// delete.c
RF_RULE rf_reinstate_if_reapplied(rf_decider *d);
// Drops the object from the record, once no late write can reach it.
rf_ruling rf_let_go(rf_decider *d, const rf_object_state *object, const char *reason);
// Drops an object that may be someone else's, without touching it.
rf_ruling rf_leave_in_place(rf_decider *d, const rf_object_state *object);
RF_RULE rf_drop_if_not_ours(rf_decider *d, const rf_object_state *object);
RF_RULE rf_wait_for_successor(rf_decider *d, const rf_object_state *object);
RF_RULE rf_drop_if_gone_with_parent(rf_decider *d, const rf_object_state *object);
RF_RULE rf_hold_if_protected(rf_decider *d, const rf_object_state *object);
RF_RULE rf_hold_if_cloud_protects(rf_decider *d, const rf_object_state *object);
RF_RULE rf_wait_for_earlier_delete(rf_decider *d, const rf_object_state *object);
// Reads the object, and drops it from the record if it has gone or now has another owner.
RF_RULE rf_drop_if_gone(rf_decider *d, const rf_object_state *object, rf_object_read *read);
RF_RULE rf_drop_if_stray(rf_decider *d, const rf_object_state *object, const rf_object_read *read);
RF_RULE rf_drop_if_cluster_lost(rf_decider *d, const rf_object_state *object);
RF_RULE rf_drop_if_untagged(rf_decider *d, const rf_object_state *object,
                            const rf_object_read *read);
rf_ruling rf_intend_removal(rf_decider *d, const rf_object_state *object, rf_verb verb);
rf_ruling rf_finish_deletion(rf_decider *d); // of a resource with no objects left

// delete_order.c
// A setting, such as a bucket's policy, needs no delete if the object that it is part of goes too.
RF_RULE rf_wait_to_go_with_parent(rf_decider *d, const rf_object_state *object);
// Waits until the sources and siblings that are deleted together with the resource have found that
// nothing blocks their own deletion.
RF_RULE rf_wait_for_deletion_checks(rf_decider *d, const rf_object_state *object);
RF_RULE rf_wait_for_users(rf_decider *d, const rf_object_state *object, bool has_heir);
rf_ruling rf_hold_while_users_leave(rf_decider *d);
// usage.c. The first holds for a Usage that won't go by itself, and the second waits for any.
// `object` is NULL for a kind without one.
RF_RULE rf_hold_if_usage_stays(rf_decider *d, const rf_object_state *object);
RF_RULE rf_wait_for_usages(rf_decider *d, const rf_object_state *object);

#endif
