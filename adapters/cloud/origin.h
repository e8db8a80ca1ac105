// Puts a task's `tags`, which say what resource an object is for, among the object's others.
#ifndef ADAPTERS_CLOUD_ORIGIN_H
#define ADAPTERS_CLOUD_ORIGIN_H

#include "refold/cloud.h"

// `tags` are all that the write would leave, and `had` the marks from before it. An object gets the
// task's when it changes hands, as far as `most` tags allow, and loses them when it is orphaned or
// other tags need the room.
void rf_fit_origin_tags(rf_arena *arena, const rf_task *task, const rf_owner_tags *had, size_t most,
                        rf_value *tags);
// Takes those that refold put there out of the tags that were read, unless `given` has them.
void rf_hide_origin_tags(rf_arena *arena, const rf_value *given, const rf_owner_tags *owner_tags,
                         rf_value *tags);

#endif
