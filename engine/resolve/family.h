// What the state says of a claim or a composite and the resources below it. Pure.
#ifndef ENGINE_RESOLVE_FAMILY_H
#define ENGINE_RESOLVE_FAMILY_H

#include "engine/resolve/view.h"

// Members of a composite's recorded status. The first is the generation for which the composite has
// made all its requests for its children.
#define RF_PASSED_ON "observedGeneration"
// Identifies the versions of the XRD and the Composition that all the children follow. It is absent
// while some children don't.
#define RF_RENDERED_WITH "renderedWith"
// The offset on P.desired of an approval that the composite has passed on to its children.
#define RF_APPROVAL_USED "usedApproval"
// A time. A child whose deletion was requested at or before this time may go ahead with it.
#define RF_CLEARED "deletionsClearedUpTo"
// Lists of children's keys. Each list is deleted before the next, and unlisted children go last.
#define RF_DELETION_ORDER "deletionOrder"

// This annotation keeps, as JSON, the patches that set a child's policies. They are still needed
// after the Composition has dropped the child.
#define RF_POLICY_PATCHES "metadata.annotations[refold.io/policy-patches]"

#define RF_WAITS_FOR_FAMILY "nothing is deleted yet; waiting for %s"

// The manifest applied during the resource's deletion if there is one, or else its current
// manifest.
const char *rf_newest_manifest(const rf_resource *resource);
// The resource's claim or composite. NULL unless that exists.
const rf_resource *rf_parent_of(rf_arena *arena, const rf_view *view, const rf_resource *resource);
// The children are ordered by key.
const rf_resource **rf_children_of(rf_arena *arena, const rf_view *view,
                                   const rf_resource *resource, size_t *count);
// Whether a claim or a composite has made the requests that its last edit calls for.
bool rf_has_passed_on(rf_arena *arena, const rf_resource *composite);
// An ancestor with an edit that hasn't reached the resource yet, or NULL. Such an edit may call off
// the resource's deletion, or ask for Orphan.
const rf_resource *rf_edited_above(rf_arena *arena, const rf_view *view,
                                   const rf_resource *resource);
// Where the resource's deletion began: the highest ancestor that is being deleted too, or else the
// resource itself.
const rf_resource *rf_first_deleted(rf_arena *arena, const rf_view *view,
                                    const rf_resource *resource);
// Whether it was the parent that asked for the child's deletion.
bool rf_goes_with_siblings(const rf_resource *child, const rf_resource *parent);
// The ancestor that the resource's deletion must wait for, or NULL. An ancestor with a pending edit
// (rf_edited_above) comes first. Otherwise the resource waits for its composite, until the
// composite has found that all the deletions among its children can go through.
const rf_resource *rf_awaited_above(rf_arena *arena, const rf_view *view,
                                    const rf_resource *resource);
// A sibling that the composite wants deleted before this resource, or NULL.
const rf_resource *rf_sibling_before(rf_arena *arena, const rf_view *view,
                                     const rf_resource *resource);

#endif
