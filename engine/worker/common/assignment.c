// Tracks which journal partitions this worker owns, and which of those it may act on.
#include "engine/worker/common/assignment.h"

#include "engine/worker/common/follower.h"

#include <stdlib.h>

// The worker has an array of these, by partition.
typedef struct rf_assignment {
    enum { NOT_OWNED, CATCHING_UP, ACTIVE } state;
    uint64_t barrier; // ends CATCHING_UP
} assignment;

void rf_assignment_init(rf_worker *w) {
    w->assignment = rf_heap_alloc((size_t)w->log->partitions * sizeof(assignment));
}

void rf_assignment_free(rf_worker *w) {
    free(w->assignment);
}

void rf_assignment_set(rf_worker *w, const bool *owned) {
    for (int32_t i = 0; i < w->state->partition_count; i++) {
        if (!owned[i])
            w->assignment[i].state = NOT_OWNED;
        else if (w->assignment[i].state == NOT_OWNED)
            w->assignment[i] = (assignment){CATCHING_UP, rf_barrier_request(w)};
    }
}

bool rf_assignment_activate(rf_worker *w, int32_t partition) {
    assignment *one = &w->assignment[partition];
    if (one->state != CATCHING_UP || !rf_barrier_has_passed(w, one->barrier))
        return false;
    one->state = ACTIVE;
    return true;
}

bool rf_assignment_owns(const rf_worker *w, int32_t partition) {
    return w->assignment[partition].state != NOT_OWNED;
}

bool rf_assignment_is_active(const rf_worker *w, int32_t partition) {
    return w->assignment[partition].state == ACTIVE;
}

int32_t rf_assignment_count(const rf_worker *w) {
    int32_t count = 0;
    for (int32_t i = 0; i < w->state->partition_count; i++)
        count += rf_assignment_owns(w, i);
    return count;
}

bool rf_assignment_is_ready(const rf_worker *w) {
    for (int32_t i = 0; i < w->state->partition_count; i++)
        if (w->assignment[i].state == CATCHING_UP)
            return false;
    return rf_worker_has_partitions(w);
}

bool rf_worker_has_partitions(const rf_worker *w) {
    return rf_assignment_count(w) > 0;
}
