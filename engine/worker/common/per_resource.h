// An array with one row for each resource of the state, in which a part of the worker keeps what it
// knows beyond the journal. Safety never depends on these rows: a restart loses them.
#ifndef ENGINE_WORKER_COMMON_PER_RESOURCE_H
#define ENGINE_WORKER_COMMON_PER_RESOURCE_H

#include "refold/state.h"

// Zero-initialise to get an empty array.
typedef struct {
    void *rows;
    size_t count;
} rf_per_resource;

void rf_per_resource_grow(rf_per_resource *array, size_t count, size_t row_size);
void rf_per_resource_free(rf_per_resource *array);

// The resource's row, which starts as zeros. The pointer is valid until the next event is folded.
static inline void *rf_row_of(rf_per_resource *array, const rf_state *state,
                              const rf_resource *resource, size_t row_size) {
    if (resource->index >= array->count)
        rf_per_resource_grow(array, state->resource_capacity, row_size);
    return (char *)array->rows + resource->index * row_size;
}

#endif
