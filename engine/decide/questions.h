// Questions that more than one file of engine/decide asks. None of them changes the decision.
#ifndef ENGINE_DECIDE_QUESTIONS_H
#define ENGINE_DECIDE_QUESTIONS_H

#include "engine/decide/decider.h"
#include "engine/resolve/key_locks.h"

// step.c
bool rf_is_idle(const rf_decider *d); // no rule has chosen a step yet
const char *rf_label(const rf_decider *d, const char *key);
const char *rf_approve_command(const rf_decider *d); // for the resource being decided

// wait.c
bool rf_writes_are_paused(const rf_decider *d);
// RF_PHASE_STUCK if the failure is final or has lasted long, and RF_PHASE_BUSY if it may soon pass.
rf_phase rf_phase_after_failure(const rf_decider *d, const rf_failure *failure);

// hold.c
// The resource's hold if that was recorded after its latest request, or else NULL.
const rf_hold *rf_fresh_hold(const rf_resource *resource);
bool rf_is_held_for(const rf_resource *resource, rf_cause why); // by a fresh hold
bool rf_lacks_a_value(const rf_resource *resource);             // it is held for a reference

// read.c
const rf_read_result *rf_read_named(const rf_decider *d, const char *name); // NULL if not yet made
rf_phase rf_phase_while_reading(const rf_decider *d);
// When this reconcile's read of the object began; now, if that read is yet to be made.
int64_t rf_observed_as_of(const rf_decider *d, const rf_object_state *object);
rf_task rf_read_task(rf_arena *arena, const rf_spec *spec, const rf_object_state *object);

// write_task.c
// The inputs, with the `local` fields of the spec: options such as forceDestroy, which steer
// refold and which no cloud object has.
rf_value *rf_with_local_fields(rf_arena *arena, const rf_spec *spec, const rf_value *inputs);

// A member of an object's `result`: why the long-running operation that created the object failed.
#define RF_CREATE_FAILURE "createFailure"

// ownership.c
bool rf_is_tagged_by_this_log(const rf_decider *d, const rf_owner_tags *tags);
bool rf_is_tagged_by_another_log(const rf_decider *d, const rf_owner_tags *tags);
bool rf_is_tagged_as_ours(const rf_decider *d, const rf_owner_tags *tags); // for this resource
bool rf_is_untagged(const rf_owner_tags *tags);
// The other resource of this log that the owner tags name, if it still holds the object; or NULL.
const rf_resource *rf_tagged_owner(const rf_decider *d, const rf_found *found);
// Whether a read that began at `asked` may have missed the object only because the object is new.
bool rf_is_too_early(const rf_decider *d, const rf_object_state *object, int64_t asked);
rf_finding rf_judge(const rf_decider *d, const rf_object_state *object, const rf_found *found,
                    int64_t asked);
// The observation's RF_FAILED_STATE, or NULL.
const char *rf_failed_state(const rf_decider *d, const rf_observation *observation);
// How the object ended, if refold created it and the read proves that it went before it ever
// settled. Otherwise NULL.
const char *rf_early_end(const rf_decider *d, const rf_object_state *object, const rf_found *found);

// origin_tags.c
bool rf_manifest_has_crossplane_tags(const rf_decider *d); // as one exported from a cluster has
// Whether the object has Crossplane's tags for a resource of this kind and name, and no owner tags.
bool rf_was_managed_by_crossplane(const rf_decider *d, const rf_found *found);
const rf_value *rf_naming_tags(const rf_decider *d); // crossplane-kind and crossplane-name
const char *rf_place_tag(const rf_decider *d); // NULL unless the resource is namespaced or composed
// The `tags` of a write's rf_task. `object` is NULL for a create.
const rf_value *rf_origin_tags(const rf_decider *d, const rf_object_state *object, rf_verb verb);

// redact.c
// Replaces each field in which `holder` has a secret by the sealed value that the holder recorded.
// `held` is the holder's record of the object, or NULL while it is still creating the object.
rf_observation rf_without_secrets_of(const rf_decider *d, const rf_resource *holder,
                                     const rf_object_state *held, rf_observation observation);
// The observation to record for an object that this resource only observes. If another resource
// manages the object, that resource's secrets are hidden as by rf_without_secrets_of.
rf_observation rf_observation_for_watcher(const rf_decider *d, const rf_identity *identity,
                                          const rf_found *found);

// cluster.c
// Whether the object is RF_PENDING only because of its readiness policy, and so takes updates.
bool rf_only_lacks_readiness(const rf_decider *d, const rf_observation *observation);
// Whether it would take the worker's own identity to reach the object, in another namespace.
bool rf_is_out_of_reach(const rf_decider *d, const rf_identity *identity);

// provider_config.c
bool rf_has_wanted_config(const rf_decider *d, const rf_object_state *object);
// Whether the resource's ProviderConfig, or the Secret that it names, was edited after that time.
bool rf_credentials_edited_since(const rf_decider *d, int64_t since);

// lock.c
// Whether the resource has locked a key for a replacement object that it never created. Such a lock
// lasts until the resource's next Held, Settled or create.
bool rf_has_spare_lock(const rf_decider *d);

// hand_over.c
typedef struct {
    const rf_object_state *object; // NULL if there is no offer
    const rf_resource *giver;
} rf_offer;

rf_offer rf_offer_for(const rf_decider *d, const char *key); // made to the resource being decided
// If another resource is to take this object over, so that the object isn't deleted: that
// resource's lock request. Else NULL.
const rf_lock_request *rf_heir_to(const rf_decider *d, const rf_object_state *object);
// Whether the resource, which may be NULL, manages that object.
bool rf_holds_object(const rf_resource *resource, const rf_identity *identity);

// create.c
// The current object if the journal has it as absent, or else NULL.
const rf_object_state *rf_absent_object(const rf_decider *d);
const rf_value *rf_inputs_for_create(const rf_decider *d);
// Where an object with these values would be, under the manifest's region and ProviderConfig.
rf_identity rf_identity_for(const rf_decider *d, const char *account, const rf_value *values);

// maintain.c
rf_diff rf_diff_of(const rf_decider *d, const rf_object_state *object);
// Whether the object matches its manifest, and the journal already says so.
bool rf_object_is_at_rest(const rf_decider *d, const rf_object_state *object, const rf_diff *diff);

// update.c
bool rf_interrupts(const rf_decider *d, const rf_value *changes); // does an update with them?

// lag.c
// What an object's last read lacks of the updates that are still within their time to show.
typedef struct {
    const rf_value *fields; // the observed fields with those updates made; NULL if none is lacking
    int64_t until;          // when the first of them has had its time to show
    bool lacks_last_write;  // or the last write was a step of an unfinished update
} rf_lag;

rf_lag rf_lag_of(const rf_decider *d, const rf_object_state *object);
// When an update that had to stop the object was completed, unless the object has been resumed
// since; or 0.
int64_t rf_stopped_at(const rf_decider *d, const rf_object_state *object);
// How long an accepted update with these changes may take to show in reads.
int64_t rf_time_to_show(const rf_decider *d, const rf_value *changes);

// side_effects.c
// Whether the top-level field `name` changes because a resource that it refers to is being
// replaced.
bool rf_follows_source(const rf_decider *d, const rf_object_state *object, const char *name);
// Whether a team that needs review has edited one of the resource's sources since the approval.
bool rf_approval_is_overtaken(const rf_decider *d);
// Describes a guard, such as encryption, that a replacement of the current object would drop or
// weaken although no person asked for that. NULL if there is none.
const char *rf_guard_lowered_in_successor(const rf_decider *d, const rf_diff *diff);

// replace.c
// The object of `source` that a recorded use refers to, or NULL. `inputs` were recorded with it.
const rf_object_state *rf_used_object(const rf_decider *d, const char *inputs, const rf_use *use,
                                      const rf_resource *source);
// A source that is being replaced by deleting its object first, and that `object` refers to in an
// immutable field, as a subnet refers to its VPC. NULL if there is none.
const rf_resource *rf_condemned_source(const rf_decider *d, const rf_object_state *object);

// delete.c
bool rf_is_to_be_orphaned(const rf_decider *d, const rf_object_state *object);
// Whether the resource is held until its users have gone, and the object's last write isn't recent.
// If such an object has survived a delete call, there is no need to poll it.
bool rf_is_held_for_users(const rf_decider *d, const rf_object_state *object);
// The field, such as deletionProtection, that is on in the cloud and off in the manifest of a
// resource being deleted; or NULL.
const rf_field *rf_protection_to_turn_off(const rf_decider *d, const rf_object_state *object);

#endif
