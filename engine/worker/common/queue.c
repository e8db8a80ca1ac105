// A ring buffer and a binary min-heap, both of resource indexes.
#include "engine/worker/common/queue.h"

#include "refold/arena.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

enum { KEPT_WHEN_EMPTY = 4096 };

void rf_queue_push(rf_queue *queue, uint32_t item) {
    if (queue->count == queue->capacity) {
        size_t old = queue->capacity;
        queue->capacity = old ? old * 2 : 16;
        queue->items = rf_heap_resize(queue->items, queue->capacity * sizeof item);
        memcpy(queue->items + old, queue->items, queue->head * sizeof item); // unwraps the ring
    }
    queue->items[(queue->head + queue->count++) % queue->capacity] = item;
}

uint32_t rf_queue_peek(const rf_queue *queue) {
    assert(queue->count > 0);
    return queue->items[queue->head];
}

uint32_t rf_queue_pop(rf_queue *queue) {
    uint32_t item = rf_queue_peek(queue);
    queue->head = (queue->head + 1) % queue->capacity;
    if (!--queue->count && queue->capacity > KEPT_WHEN_EMPTY)
        rf_queue_free(queue);
    return item;
}

void rf_queue_free(rf_queue *queue) {
    free(queue->items);
    *queue = (rf_queue){0};
}

void rf_timers_push(rf_timers *timers, rf_timer timer) {
    if (timers->count == timers->capacity) {
        timers->capacity = timers->capacity * 2 + 16;
        timers->items = rf_heap_resize(timers->items, timers->capacity * sizeof timer);
    }
    size_t at = timers->count++;
    for (; at && timers->items[(at - 1) / 2].time > timer.time; at = (at - 1) / 2)
        timers->items[at] = timers->items[(at - 1) / 2];
    timers->items[at] = timer;
}

rf_timer rf_timers_pop(rf_timers *timers) {
    assert(timers->count > 0);
    rf_timer *items = timers->items, first = items[0], last = items[--timers->count];
    size_t at = 0;
    for (size_t child; (child = 2 * at + 1) < timers->count; at = child) {
        child += child + 1 < timers->count && items[child + 1].time < items[child].time;
        if (items[child].time >= last.time)
            break;
        items[at] = items[child];
    }
    items[at] = last;
    return first;
}

void rf_timers_free(rf_timers *timers) {
    free(timers->items);
    *timers = (rf_timers){0};
}
