// Keeps the teams' records on P.desired apart. Each team has a lane, with its own unfinished
// requests and its own limits, so no team can join, abort or crowd out another's request. A lane
// also takes each record of the team's topic once, however often it was relayed.
#ifndef ENGINE_WORKER_ADMISSION_LANES_H
#define ENGINE_WORKER_ADMISSION_LANES_H

#include "engine/admission/assembly.h"

typedef struct rf_lanes rf_lanes;

// For reading P.desired from `start`, where the state's last marker says to.
rf_lanes *rf_lanes_new(const rf_state *state, int64_t start);
void rf_lanes_free(rf_lanes *lanes);

// As rf_assembly_add, for a record and the part that it decodes to.
bool rf_lanes_add(rf_lanes *lanes, const rf_record *record, const rf_part *part, int64_t now,
                  rf_batch *ended);
// As rf_assembly_oldest and rf_assembly_overdue, over all lanes.
int64_t rf_lanes_oldest(const rf_lanes *lanes);
bool rf_lanes_overdue(rf_lanes *lanes, int64_t now, int64_t *wake, rf_request *abandon);
// As rf_assembly_parked. Each call gives the turn to the lane that has waited longest for one.
const rf_batch *rf_lanes_next_parked(rf_lanes *lanes);
bool rf_lanes_have_parked(const rf_lanes *lanes);

// The last record of the team's topic that has been taken.
rf_anchor rf_lane_last(rf_lanes *lanes, const char *team);
// Says that more of the team's records are on their way, so its silence is not the sender's.
void rf_lane_excuse(rf_lanes *lanes, const char *team, int64_t now);

// Adds the teams' positions to a marker whose `source` and `reread` are set.
void rf_lanes_mark(rf_lanes *lanes, rf_arena *arena, rf_event *marker);

#endif
