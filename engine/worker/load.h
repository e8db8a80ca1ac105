// How much a worker has to do, for its metrics.
#ifndef ENGINE_WORKER_LOAD_H
#define ENGINE_WORKER_LOAD_H

#include "refold/worker.h"

typedef struct {
    int32_t partitions; // that the worker owns
    int64_t lag;        // journal records that are known to exist and aren't folded yet
    int64_t backlog;    // records of requests yet to be admitted; 0 unless this worker admits
    size_t queued;      // resources that wait to be decided
    size_t working;     // reconciles under way
    size_t appends;     // in flight
} rf_load;

// Never waits for the network, and costs the same with any number of resources.
rf_load rf_worker_load(const rf_worker *worker);
// The records of the teams' topics that are yet to be admitted. `ask` is as in the log's team_ends.
int64_t rf_teams_backlog(rf_log *log, const rf_state *state, bool ask);

#endif
