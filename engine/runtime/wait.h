// Waiting until nothing is left to do for some resources, and reporting how that ended.
#ifndef ENGINE_RUNTIME_WAIT_H
#define ENGINE_RUNTIME_WAIT_H

#include "engine/cli/progress.h"

typedef struct {
    cli_session *session;
    const char *const *keys; // NULL for every resource
    size_t key_count;
    cli_snapshot snapshot;
    cli_progress progress;

    rf_map stuck_before;
    uint64_t events_seen;
    bool was_idle, stale;
    int64_t taken, earliest_next, earliest_shown;
    int64_t last_event, next_roll_call;
    int64_t roll_call_delay; // after the last one, if it failed
    bool no_workers;
} cli_wait;

// Call it once caught up, and before asking for anything: it notes what is stuck already. Set
// the keys before cli_wait_run.
cli_wait cli_wait_new(cli_session *session);
void cli_wait_free(cli_wait *wait);

// Whether nobody is in a Kafka log's group, which it says once. It asks every few seconds at most.
bool cli_wait_lacks_workers(cli_wait *wait, int64_t *wake);
// Leaves the final standing in wait->snapshot, however it ends.
cli_ending cli_wait_run(cli_wait *wait);
// Says what is paused, stuck, waiting or unfinished, and gives the exit status.
cli_status cli_wait_report(const cli_wait *wait, cli_ending ending);

#endif
