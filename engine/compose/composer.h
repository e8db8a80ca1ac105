// The parts of a composite's move. For compose*.c alone.
#ifndef ENGINE_COMPOSE_COMPOSER_H
#define ENGINE_COMPOSE_COMPOSER_H

#include "engine/compose/compose.h"
#include "engine/render/render.h"
#include "engine/resolve/family.h"

// Admission seals a child's secrets, so only this shows whether they have changed.
#define RF_RENDERED "metadata.annotations[refold.io/rendered]"

// A child that exists.
typedef struct {
    const rf_resource *resource;
    const rf_value *manifest; // its newest
    const rf_child *wanted;   // NULL if the rendering lacks it
    bool asked;               // this move has a request for it
} rf_family_member;

typedef struct {
    rf_arena *arena;
    const rf_view *view;
    const rf_resource *resource;
    rf_spec spec; // with what is imposed from above
    rf_parent parent;
    rf_observed *observed;          // parent.observed
    rf_family_member *members;      // in the same order
    const rf_resource *composition; // NULL for a claim, and while none is chosen
    rf_rendering rendering;         // empty if it failed
    const rf_value *places;         // {NAME: its index in the rendering}
    const char *revision;           // stands for the XRD and the Composition that were rendered
    bool lags;                      // a child differs from its rendering, and is left so for now
    int64_t cleared;                // for RF_CLEARED; 0 for none
    const rf_value *order;          // for RF_DELETION_ORDER

    rf_buf requests;
    rf_hold hold; // the one that it should have; RF_CAUSE_UNSTATED for none
    rf_step step;
    rf_value *awaits;
} rf_composer;

#define RF_EACH_MEMBER(member, c)                                                                  \
    for (rf_family_member *member = (c)->members;                                                  \
         (member) < (c)->members + (c)->parent.observed_count; (member)++)
#define RF_EACH_CHILD(child, rendering)                                                            \
    for (rf_child *child = (rendering)->children;                                                  \
         (child) && (child) < (rendering)->children + (rendering)->count; (child)++)

// compose.c
// The first hold wins. The subject may be NULL. Gives false.
bool rf_compose_hold(rf_composer *c, const char *subject, bool needs_person, rf_cause why,
                     const char *format, ...) RF_PRINTF(5);
// Makes the step an append, and gives the event for the caller to complete.
rf_event *rf_compose_append(rf_composer *c, rf_event_type type);
void rf_compose_await(rf_composer *c, const char *key);
const char *rf_compose_label(const rf_composer *c, const char *key);

// compose_family.c
// Fills `parent`, `observed` and `members`.
void rf_gather_family(rf_composer *c);
// Chooses the Composition and renders. False, with a hold, if it can't.
bool rf_render_family(rf_composer *c);
// The manifests of the Compositions that a composite of this kind may choose from.
const rf_value *rf_compositions_for(const rf_composer *c, const rf_kind *kind, const char *in_use);
const char *rf_composition_in_use(const rf_resource *resource);                 // its name, or NULL
rf_family_member *rf_member_of(const rf_composer *c, const rf_child *child);    // or NULL
rf_family_member *rf_member_named(const rf_composer *c, const char *key);       // or NULL
const rf_resource *rf_resource_of(const rf_composer *c, const rf_child *child); // or NULL
const rf_child *rf_child_named(const rf_composer *c, const char *name);

// compose_rename.c
// Gives each child that the rendering dropped to the new entry that it clearly is, if any. Returns
// whether there was one, which calls for another rendering.
bool rf_follow_renames(rf_composer *c, const rf_rendering *rendering);
// Whether a new entry may be a dropped child with data, whose deletion has yet to be approved. To
// make it would move that child's readers to an empty object.
bool rf_may_be_a_rename(const rf_composer *c, const rf_child *entry);

// compose_size.c
// False, with a hold, if its new children would take its claim past the limit.
bool rf_has_room_to_grow(rf_composer *c);
// Whether so many children are under way that the composite should look again at step.wake.
bool rf_lets_children_work(rf_composer *c);

// compose_policy.c
// Has each rendered child record the patches that give it its policies.
void rf_note_policy_patches(rf_composer *c);
// What to ask for a child that is to go: its rendering, or else its manifest with the policies that
// the composite asks for now. False, with a hold, if those can't be told or can't reach it.
bool rf_parting_manifest(rf_composer *c, const rf_family_member *member, rf_child *out);
// The protection or Orphan that the child has from the composite, and would lose unasked; or NULL.
const char *rf_lost_policy(const rf_composer *c, const rf_family_member *member,
                           const rf_child *wanted);
// False, with a hold, if any child would lose one.
bool rf_keeps_policies(rf_composer *c);
bool rf_is_update_approved(const rf_composer *c); // since its Composition last changed
// False, with a hold, if the child or anything that it is made of is protected.
bool rf_is_unprotected(rf_composer *c, const rf_resource *child);

// compose_upgrade.c
// False, with a hold, if a patch that release 0.1 got wrong would now change a child unasked.
bool rf_keeps_values_of_0_1(rf_composer *c);

// compose_trouble.c
bool rf_is_at_rest(const rf_resource *child); // NULL is not
// What keeps the resource from going on until someone acts, or NULL.
const char *rf_trouble_of(const rf_resource *resource);
// Holds for a child that has such trouble. False if there is none.
bool rf_inherit_trouble(rf_composer *c);
bool rf_is_newly_approved(const rf_composer *c);
// Passes an approval of the composite on to the children that were held for one.
void rf_pass_approval(rf_composer *c);

// compose_request.c
bool rf_is_adopting(rf_arena *arena, const rf_resource *resource);
const char *rf_rendered_hash(rf_arena *arena, const rf_manifest *manifest); // for RF_RENDERED
// Whether a child that holds `stored` has the wanted value, as far as sealing lets that be told.
bool rf_is_stored_as(const rf_value *wanted, const rf_value *stored);
bool rf_differs(const rf_composer *c, const rf_family_member *member, const rf_child *wanted);
// Whether a change to this child now can come only from a person's edit of the claim.
bool rf_is_asked_for(const rf_composer *c, const rf_resource *child);
// Whether the composite has had a request that the child has yet to hear of.
bool rf_has_news_for(const rf_composer *c, const rf_resource *child);
// A move makes at most one request for a child: the first. `member` is NULL for a new child.
void rf_request_child(rf_composer *c, rf_family_member *member, const rf_child *wanted);
void rf_request_as_it_is(rf_composer *c, rf_family_member *member);
void rf_request_deletion(rf_composer *c, rf_family_member *member, bool side_effect);
void rf_request_approval(rf_composer *c, rf_family_member *member);

// compose_status.c
// False if they must be recorded first, so that its XRD and its Composition are in use.
bool rf_has_recorded_uses(rf_composer *c);
// Records that it has passed its manifest on, with its status otherwise as it is. False if that is
// on record already.
bool rf_record_progress(rf_composer *c);
// Records its status, or settles, or says what it waits for.
void rf_record_standing(rf_composer *c);

// compose_order.c
const rf_value *rf_deletion_order(const rf_composer *c);

// compose_maintain.c and compose_remove.c
void rf_maintain_family(rf_composer *c);
// Deletes the children that the rendering lacks.
void rf_remove_dropped(rf_composer *c);
void rf_remove_family(rf_composer *c);

#endif
