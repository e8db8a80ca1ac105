// The edits of what a resource takes values from, directly or not. Such an edit changes what the
// resource would do, and leaves its generation as it is. Pure.
#ifndef ENGINE_HARM_SOURCES_H
#define ENGINE_HARM_SOURCES_H

#include "engine/resolve/view.h"

// The offset on P.desired of the last request that changed the resource or one of its sources, old
// or new. RF_NONE if no source can bear on its next step.
int64_t rf_last_edit_with_sources(const rf_view *view, const rf_resource *resource);
// The keys of those sources.
const rf_value *rf_all_sources(rf_arena *arena, const rf_view *view, const rf_resource *resource);
// Whether a team that needs review has changed a source, old or new, since the resource itself was
// changed.
bool rf_has_unreviewed_source(const rf_view *view, const rf_resource *resource);

#endif
