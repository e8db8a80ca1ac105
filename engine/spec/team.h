// What a Team allows. A team is given by its name, and a blank name stands for the administrators.
// A team whose Team is missing may do nothing.
#ifndef ENGINE_SPEC_TEAM_H
#define ENGINE_SPEC_TEAM_H

#include "refold/kind.h"
#include "refold/state.h"

const char *rf_team_key(rf_arena *arena, const char *team);
// The spec of the team's Team, or NULL if that is missing or is being deleted.
const rf_value *rf_team_spec(rf_arena *arena, const rf_state *state, const char *team);
// Both take a Team's spec. The first takes a resource's key.
bool rf_team_allows_kind(const rf_value *spec, const char *key);
bool rf_team_allows_config(const rf_value *spec, const char *name);
// Whether the key is in one of the team's namespaces, and of one of its kinds.
bool rf_team_may_change(const rf_state *state, const char *team, const char *key);
// Whether the namespace is some other team's, and not also this team's.
bool rf_is_anothers_namespace(const rf_state *state, const char *team, const char *namespace);

// The namespace of the resource, or else of the nearest claim or composite above it that has one.
// Blank if there is none.
const char *rf_home_namespace(rf_arena *arena, const rf_state *state, const rf_catalog *catalog,
                              const rf_resource *resource);
// Whether the resource is in one of the team's namespaces, or was composed for something there.
bool rf_team_has(const rf_state *state, const rf_catalog *catalog, const char *team,
                 const rf_resource *resource);

// Whether the team's harmful changes and adoptions wait for someone else's approval.
bool rf_team_needs_review(const rf_state *state, const char *team);
// Whether `approver` may approve what the resource waits for.
bool rf_team_may_approve(const rf_state *state, const rf_catalog *catalog, const char *approver,
                         const rf_resource *resource);
// The team that a suggested approval should name: the resource's own if that may approve it. NULL
// if the resource is the administrators', or if only they may.
const char *rf_approving_team(rf_arena *arena, const rf_state *state, const rf_catalog *catalog,
                              const rf_resource *resource);
// For a resource whose team needs review: "team platform or an administrator".
const char *rf_who_approves(rf_arena *arena, const rf_state *state, const rf_catalog *catalog,
                            const rf_resource *resource);

#endif
