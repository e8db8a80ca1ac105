// Tells when the requests that were appended before some moment have been admitted.
#include "engine/cli/kubectl/backlog.h"

// The last offset may be a Kafka transaction's marker, which is never admitted. Running workers get
// this long to show that it is a request.
#define MARKER_GRACE (5 * RF_SECOND)

cli_backlog cli_backlog_now(const rf_runtime *runtime) {
    RF_SCRATCH(scratch);
    int64_t first = 0, end = 0;
    rf_error err;
    if (runtime->log->ops->ends(runtime->log, RF_TOPIC_DESIRED, 0, &first, &end, &err))
        return (cli_backlog){.last = end > first ? end - 1 : RF_NONE};
    runtime->options.warn(
        rf_format(&scratch, "a request that is not admitted yet may be missed: %s", err.text));
    return (cli_backlog){.last = RF_NONE};
}

static int64_t last_admitted(const rf_runtime *runtime) {
    if (!runtime->log->team || runtime->log->embedded)
        return runtime->state->admitted;
    const rf_team_position *team = rf_map_get(&runtime->state->team_positions, runtime->log->team);
    return team ? team->last.offset : RF_NONE;
}

static bool has_folded_admitted(const rf_state *state) {
    for (int32_t i = 0; i < state->partition_count; i++)
        if (state->partitions[i].next < state->admitted_ends[i])
            return false;
    return true;
}

bool cli_backlog_is_admitted(cli_backlog *backlog, rf_wait *wait, rf_turn *turn) {
    const rf_runtime *runtime = wait->runtime;
    int64_t left = backlog->last - last_admitted(runtime);
    if (left != 1 || runtime->log->embedded)
        return left <= 0 && has_folded_admitted(runtime->state);
    if (!backlog->grace_ends || rf_wait_check_no_workers(wait, turn))
        backlog->grace_ends = turn->now + MARKER_GRACE;
    return rf_turn_reached(turn, backlog->grace_ends) && has_folded_admitted(runtime->state);
}
