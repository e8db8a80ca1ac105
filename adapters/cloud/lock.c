// Writes to a shared document: one at a time in this process, and again if another got in first.
#include "adapters/cloud/dispatch.h"

enum { MOST_ROUNDS = 8 };

bool rf_job_lock(rf_job *job, const char *name) {
    if (job->turn)
        return true; // it runs again only when it awaits nothing
    rf_map *turns = &job->batch->dispatcher->turns;
    rf_job *last = rf_map_remove(turns, name); // the key goes with that job's batch
    job->turn = rf_strdup(&job->batch->arena, name);
    rf_map_put(turns, job->turn, job);
    if (!last)
        return true;
    last->behind = job;
    job->awaited++;
    return false;
}

void rf_job_unlock(rf_job *job) {
    rf_dispatcher *dispatcher = job->batch->dispatcher;
    if (job->turn && !job->behind)
        rf_map_remove(&dispatcher->turns, job->turn);
    else if (job->turn && --job->behind->awaited == 0)
        STAILQ_INSERT_TAIL(&dispatcher->ready, job->behind, link);
}

bool rf_job_start_over(rf_job *job) {
    const rf_exchange *write = job->write;
    if (!write || !write->reply.fault || !write->harmless || job->rounds == MOST_ROUNDS)
        return false;
    job->rounds++;
    job->write = NULL;
    rf_map_free(&job->batch->reads); // a write's batch holds no other job
    return true;
}
