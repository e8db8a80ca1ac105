// Stores, writes and reads the teams' positions. Each has its team's name right after it in memory.
#include "engine/state/team_positions.h"

#include <stdlib.h>
#include <string.h>

void rf_team_position_store(rf_state *state, const rf_team_position *position) {
    if (rf_blank(position->team))
        return;
    size_t size = strlen(position->team) + 1;
    rf_team_position *copy = rf_heap_alloc(sizeof *copy + size);
    *copy = *position;
    copy->team = memcpy(copy + 1, position->team, size);
    free(rf_map_remove(&state->team_positions, copy->team));
    rf_map_put(&state->team_positions, copy->team, copy);
}

void rf_team_positions_move(rf_state *state) {
    size_t cursor = 0;
    for (rf_team_position *each; (each = rf_map_next(&state->team_positions, &cursor));)
        each->source = RF_NONE;
}

void rf_team_positions_free(rf_state *state) {
    size_t cursor = 0;
    for (rf_team_position *each; (each = rf_map_next(&state->team_positions, &cursor));)
        free(each);
    rf_map_free(&state->team_positions);
}

void rf_write_team_positions(rf_buf *out, const rf_state *state) {
    size_t cursor = 0;
    rf_write_number(out, (int64_t)state->team_positions.count);
    for (const rf_team_position *each; (each = rf_map_next(&state->team_positions, &cursor));) {
        const int64_t numbers[] = {each->source, each->last.offset, each->last.time,
                                   each->before.offset, each->before.time};
        rf_buf_add(out, each->team, strlen(each->team) + 1);
        for (size_t i = 0; i < RF_COUNT(numbers); i++)
            rf_write_number(out, numbers[i]);
    }
}

void rf_read_team_positions(rf_reading *in, rf_state *state) {
    for (int64_t left = rf_read_number(in); left > 0 && !in->failed; left--) {
        rf_team_position each = {.team = in->rest.data};
        size_t size = in->rest.size ? strnlen(each.team, in->rest.size) + 1 : 1;
        if (size > in->rest.size) {
            *in = (rf_reading){.failed = true};
            return;
        }
        in->rest = (rf_bytes){in->rest.data + size, in->rest.size - size};
        int64_t *numbers[] = {&each.source, &each.last.offset, &each.last.time, &each.before.offset,
                              &each.before.time};
        for (size_t i = 0; i < RF_COUNT(numbers); i++)
            *numbers[i] = rf_read_number(in);
        rf_team_position_store(state, &each);
    }
}
