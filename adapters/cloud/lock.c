// Orders writes to a shared document, such as an IAM policy: jobs in this process take a lock, and
// a job starts over if another process wrote first.
#include "adapters/cloud/dispatch.h"

enum { MOST_RESTARTS = 8 };

bool rf_job_lock(rf_job *job, const char *name) {
    if (job->lock)
        return true; // a job that queued for the lock runs again only once it has the lock
    rf_map *locks = &job->batch->dispatcher->locks;
    rf_job *last = rf_map_remove(locks, name); // the old key is freed with that job's batch
    job->lock = rf_strdup(&job->batch->arena, name);
    rf_map_put(locks, job->lock, job);
    if (!last)
        return true;
    last->next_for_lock = job;
    job->awaited++;
    return false;
}

void rf_job_unlock(rf_job *job) {
    rf_dispatcher *dispatcher = job->batch->dispatcher;
    if (job->lock && !job->next_for_lock)
        rf_map_remove(&dispatcher->locks, job->lock);
    else if (job->lock && --job->next_for_lock->awaited == 0)
        STAILQ_INSERT_TAIL(&dispatcher->ready, job->next_for_lock, link);
}

bool rf_job_start_over(rf_job *job) {
    const rf_exchange *write = job->write;
    if (!write || !write->reply.fault || !write->harmless || job->restarts == MOST_RESTARTS)
        return false;
    job->restarts++;
    job->write = NULL;
    rf_map_free(&job->batch->reads); // a write's batch holds no other job
    return true;
}
