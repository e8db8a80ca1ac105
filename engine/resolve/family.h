// What the state says of a claim or a composite and the resources below it. Pure.
#ifndef ENGINE_RESOLVE_FAMILY_H
#define ENGINE_RESOLVE_FAMILY_H

#include "engine/resolve/view.h"

// Members of a composite's recorded status. The generation for which it has made its requests:
#define RF_PASSED_ON "observedGeneration"
// What stands for the XRD and the Composition that all its children follow; absent if some don't.
#define RF_RENDERED_WITH "renderedWith"
// The offset on P.desired of an approval that it has passed on.
#define RF_APPROVAL_USED "usedApproval"
// The children whose deletion was requested by this time are all clear to go.
#define RF_CLEARED "deletionsClearedUpTo"
// Lists of children's keys. Each list goes before the next, and those in none go last.
#define RF_DELETION_ORDER "deletionOrder"

// A child keeps the patches that give it its policies here, as JSON, for when its Composition no
// longer has them.
#define RF_POLICY_PATCHES "metadata.annotations[refold.io/policy-patches]"

#define RF_WAITS_FOR_FAMILY "nothing is deleted yet; waiting for %s"

// The one applied during its deletion, if there is one.
const char *rf_newest_manifest(const rf_resource *resource);
// NULL unless it exists.
const rf_resource *rf_parent_of(rf_arena *arena, const rf_view *view, const rf_resource *resource);
// Ordered by key.
const rf_resource **rf_children_of(rf_arena *arena, const rf_view *view,
                                   const rf_resource *resource, size_t *count);
// Whether a claim or a composite has made the requests that its last edit calls for.
bool rf_has_passed_on(rf_arena *arena, const rf_resource *composite);
// A claim or composite above the resource whose edit has yet to reach it, and may call its deletion
// off or ask for Orphan; or NULL.
const rf_resource *rf_edited_above(rf_arena *arena, const rf_view *view,
                                   const rf_resource *resource);
// The resource whose deletion led to this one's: itself, or the highest above it that goes too.
const rf_resource *rf_first_deleted(rf_arena *arena, const rf_view *view,
                                    const rf_resource *resource);
// Whether it was the parent that asked for the child's deletion.
bool rf_goes_with_siblings(const rf_resource *child, const rf_resource *parent);
// That one, or else its composite while that has yet to find all its deletions clear; or NULL.
const rf_resource *rf_awaited_above(rf_arena *arena, const rf_view *view,
                                    const rf_resource *resource);
// A sibling that its composite wants deleted before it, or NULL.
const rf_resource *rf_sibling_before(rf_arena *arena, const rf_view *view,
                                     const rf_resource *resource);

#endif
