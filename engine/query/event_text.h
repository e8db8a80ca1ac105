// Events and resources described in a phrase, such as "updating cidrBlock" or "waiting to be
// created". No phrase names the resource itself. Phrases hold users' text, so pass them through
// rf_safe_line before they reach a terminal.
#ifndef ENGINE_QUERY_EVENT_TEXT_H
#define ENGINE_QUERY_EVENT_TEXT_H

#include "refold/kind.h"
#include "refold/state.h"

// Call it right after the fold that gave the verdict, since it reads the resource's state.
const char *rf_event_text(rf_arena *arena, const rf_catalog *catalog, int64_t offset,
                          const rf_event *event, const rf_verdict *verdict);
// Whether an accepted `Applied` at this offset made a new resource, and didn't edit an existing
// one.
bool rf_apply_creates(int64_t offset, const rf_verdict *verdict);
// For an `Observed`: ", after TagUser by ARN", or "" if it names nobody.
const char *rf_changed_by_text(rf_arena *arena, const rf_event *event);
const char *rf_intent_text(rf_arena *arena, const rf_intent *intent);
// The message of the resource's Synced condition if that is False; else NULL.
const char *rf_resource_trouble(const rf_resource *resource);
// The resource's trouble, or else what is being done for it.
const char *rf_resource_activity(rf_arena *arena, const rf_resource *resource);
// The end of a sentence about the resource, such as "is ready and in sync". Takes NULL.
const char *rf_resource_summary(rf_arena *arena, const rf_resource *resource);

// The activity of a claim or a composite.
#define RF_COMPOSING_TEXT "waiting for the resources that it is made of"

#endif
