// What admission asks of a team's requests, and of those that composites make for a team. For this
// folder's files only.
#ifndef ENGINE_ADMISSION_TEAMS_H
#define ENGINE_ADMISSION_TEAMS_H

#include "engine/admission/stages.h"
#include "engine/spec/spec.h"

// Attributes a composite's requests to its team, and refuses the parts that their team may not
// send. Returns false, and refuses nothing, if that depends on a change that is not yet folded.
bool rf_guard_teams(const rf_admission_gate *gate, rf_batch *batch);

// One valid apply or delete of a team that has a Team.
typedef struct {
    rf_arena *arena;
    const rf_admission_gate *gate;
    const rf_batch *batch;
    const rf_part *part;
    const char *team;
    const rf_value *rules;     // the Team's spec
    const rf_resource *stored; // NULL if the resource doesn't exist
    rf_spec spec;              // of the part's manifest
    rf_spec old;               // in force now; zeroed if there is no `stored`
} rf_team_change;

// Each gives why the change is refused, or NULL. The first is for what the team sent itself, and
// the second for what a composite sent.
const char *rf_why_outside_team(const rf_team_change *change);
const char *rf_why_composed_outside_team(const rf_team_change *change);

#endif
