// A first-in, first-out queue and a set of timers, both of resource indexes. Each grows as needed,
// and is empty when zero-initialised.
#ifndef ENGINE_WORKER_COMMON_QUEUE_H
#define ENGINE_WORKER_COMMON_QUEUE_H

#include <stddef.h>
#include <stdint.h>

typedef struct {
    uint32_t *items;
    size_t head, count, capacity;
} rf_queue;

void rf_queue_push(rf_queue *queue, uint32_t item);
// These need a queue that isn't empty.
uint32_t rf_queue_peek(const rf_queue *queue);
uint32_t rf_queue_pop(rf_queue *queue);
void rf_queue_free(rf_queue *queue);

typedef struct {
    int64_t time;
    uint32_t item;
} rf_timer;

// The earliest is items[0].
typedef struct {
    rf_timer *items;
    size_t count, capacity;
} rf_timers;

void rf_timers_push(rf_timers *timers, rf_timer timer);
rf_timer rf_timers_pop(rf_timers *timers);
void rf_timers_free(rf_timers *timers);

#endif
