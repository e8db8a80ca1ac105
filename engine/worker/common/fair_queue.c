// A queue for each team, and a round robin over those that aren't empty.
#include "engine/worker/common/fair_queue.h"

#include "engine/worker/common/queue.h"

#include <assert.h>
#include <stdlib.h>

typedef struct rf_team_queue {
    struct rf_team_queue *next;
    char *team;
    rf_queue waiting;
} team_queue;

static void line_up(rf_fair_queue *queue, team_queue *own) {
    own->next = NULL;
    *(queue->first ? &queue->last->next : &queue->first) = own;
    queue->last = own;
}

void rf_fair_queue_push(rf_fair_queue *queue, const rf_resource *resource) {
    team_queue *own = rf_map_get(&queue->by_team, resource->team);
    if (!own) {
        own = rf_heap_alloc(sizeof *own);
        own->team = rf_heap_strdup(resource->team);
        rf_map_put(&queue->by_team, own->team, own);
    }
    if (!own->waiting.count)
        line_up(queue, own);
    rf_queue_push(&own->waiting, resource->index);
    queue->count++;
}

uint32_t rf_fair_queue_pop(rf_fair_queue *queue) {
    team_queue *own = queue->first;
    assert(own);
    uint32_t index = rf_queue_pop(&own->waiting);
    queue->count--;
    queue->first = own->next;
    if (own->waiting.count)
        line_up(queue, own);
    return index;
}

void rf_fair_queue_free(rf_fair_queue *queue) {
    size_t cursor = 0;
    for (team_queue *own; (own = rf_map_next(&queue->by_team, &cursor));) {
        rf_queue_free(&own->waiting);
        free(own->team);
        free(own);
    }
    rf_map_free(&queue->by_team);
    *queue = (rf_fair_queue){0};
}
