// Origin tags, such as crossplane-name and refold-place, tell people which resource an object
// belongs to. They are a task's `tags`. Unlike owner tags, they are left out when they don't fit.
#ifndef ADAPTERS_CLOUD_ORIGIN_H
#define ADAPTERS_CLOUD_ORIGIN_H

#include "refold/cloud.h"

// Edits `tags`, the tags that the object will have after a write. `had` is its owner tags from
// before. The object gets origin tags when its owner changes, up to `most` tags in all. It loses
// them when it is orphaned, or when other tags need their place.
void rf_fit_origin_tags(rf_arena *arena, const rf_task *task, const rf_owner_tags *had, size_t most,
                        rf_value *tags);
// Removes the origin tags from the tags that a read showed, except those that the manifest gives.
void rf_hide_origin_tags(rf_arena *arena, const rf_value *given, const rf_owner_tags *owner_tags,
                         rf_value *tags);

#endif
