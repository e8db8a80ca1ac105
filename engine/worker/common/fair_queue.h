// A queue of resource indexes in which the teams take turns. Each team's own resources leave in the
// order in which they came, and the administrators count as one team. It is empty when zeroed.
#ifndef ENGINE_WORKER_COMMON_FAIR_QUEUE_H
#define ENGINE_WORKER_COMMON_FAIR_QUEUE_H

#include "refold/state.h"

typedef struct {
    size_t count;
    rf_map by_team;
    struct rf_team_queue *first, *last; // the teams that have resources waiting, next turn first
} rf_fair_queue;

void rf_fair_queue_push(rf_fair_queue *queue, const rf_resource *resource);
uint32_t rf_fair_queue_pop(rf_fair_queue *queue); // the queue must not be empty
void rf_fair_queue_free(rf_fair_queue *queue);

#endif
