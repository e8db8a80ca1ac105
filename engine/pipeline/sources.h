// The places where a run may find the resources that its functions require.
#ifndef ENGINE_PIPELINE_SOURCES_H
#define ENGINE_PIPELINE_SOURCES_H

#include "engine/pipeline/pipeline.h"
#include "engine/resolve/view.h"

// The state, including the Secrets that resources write. Borrows the view. Each selection adds to
// the list `awaits`, which is in `arena` and may be NULL, the names to give rf_graph_await so that
// a change to the selection wakes the composite. `team` is the composite's, from which other
// teams' secrets are hidden.
rf_resource_source rf_source_of_view(rf_arena *arena, const rf_view *view, const char *team,
                                     rf_value *awaits);
// When a resource that the answer's functions required was last applied, or 0. Those that are
// being deleted don't count.
int64_t rf_required_applied_at(rf_arena *arena, const rf_view *view, const rf_parent *parent,
                               const rf_value *answer);
// A list of manifests, of any kinds, which the source borrows.
rf_resource_source rf_source_of_list(const rf_value *manifests);

#endif
