// Which resources a Usage is about, and which Usages are about a resource. Pure.
//
// A Usage keeps its record in a stand-in object: the keys that its ends resolved to are the
// observed fields, and the ends as they were written are the inputs. A selector keeps its recorded
// choice, so a change of labels never lifts the protection. A Usage counts from the moment that it
// is admitted, before it has any record. After an edit of `of` that names nothing, as a typo does,
// the resource on record stays protected.
#ifndef ENGINE_RESOLVE_USAGES_H
#define ENGINE_RESOLVE_USAGES_H

#include "engine/resolve/view.h"
#include "engine/spec/usage.h"

typedef struct rf_usage_link {
    struct rf_usage_link *next;
    const rf_resource *usage;
    rf_spec spec;
    const rf_resource *used, *user; // each is NULL unless it exists
    bool is_composed;
    bool keeps_former;  // `of` names nothing that exists, so `used` is the resource on record
    bool user_has_gone; // a user is on record, and no longer exists
} rf_usage_link;

rf_usage_link rf_read_usage(rf_arena *arena, const rf_view *view, const rf_resource *usage);
// The Usages that have the resource at that end, RF_USED or RF_USER, as a list in key order.
const rf_usage_link *rf_usages_with(rf_arena *arena, const rf_view *view,
                                    const rf_resource *resource, const char *end);

// For the graph. The key on record for the end, unless the end has been edited since; or NULL.
const char *rf_recorded_end(rf_arena *arena, const rf_resource *usage, const rf_usage_end *end,
                            const char *name);
// The key on record for the used resource, even if `of` has been edited since; or NULL.
const char *rf_last_used(rf_arena *arena, const rf_resource *usage);
// The name of the set of Usages that name a key, or that have yet to choose within a scope.
const char *rf_usages_set(rf_arena *arena, const char *key_or_scope);

#endif
