// How far each team's topic is admitted: rf_state.team_positions.
#ifndef ENGINE_STATE_TEAM_POSITIONS_H
#define ENGINE_STATE_TEAM_POSITIONS_H

#include "engine/state/serial.h"

void rf_team_position_store(rf_state *state, const rf_team_position *position);
// For an import, which starts P.desired again. The positions in the teams' own topics stay, so that
// a topic that has outlived the old journal isn't admitted a second time.
void rf_team_positions_move(rf_state *state);
void rf_team_positions_free(rf_state *state);

// For snapshots.
void rf_write_team_positions(rf_buf *out, const rf_state *state);
void rf_read_team_positions(rf_reading *in, rf_state *state);

#endif
