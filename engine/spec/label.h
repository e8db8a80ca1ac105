// Names resources in messages. Kinds of different groups may share a name, as EKS's and RDS's
// Cluster do. Two resources that would then have the same label get the start of their group.
#ifndef ENGINE_SPEC_LABEL_H
#define ENGINE_SPEC_LABEL_H

#include "refold/kind.h"
#include "refold/state.h"

// The resource's kind, as a command takes it: "Cluster", or "Cluster.rds" if the state has or had a
// namesake of another kind. NULL if the kind is unknown. `state` may be NULL.
const char *rf_kind_word(rf_arena *arena, const rf_catalog *catalog, const rf_state *state,
                         const char *key);
// The same for a kind among the NULL-terminated `others`: "Queue.sqs" if one of those is a Queue
// too.
const char *rf_kind_word_among(rf_arena *arena, const rf_kind *kind, const rf_kind *const *others);
// As rf_resource_label, with that word: "Cluster.rds/shop".
const char *rf_distinct_label(rf_arena *arena, const rf_catalog *catalog, const rf_state *state,
                              const char *key);

#endif
