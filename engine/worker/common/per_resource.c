// Grows and frees the arrays that hold one row for each resource.
#include "engine/worker/common/per_resource.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

void rf_per_resource_grow(rf_per_resource *array, size_t count, size_t row_size) {
    assert(count > array->count);
    array->rows = rf_heap_resize(array->rows, count * row_size);
    memset((char *)array->rows + array->count * row_size, 0, (count - array->count) * row_size);
    array->count = count;
}

void rf_per_resource_free(rf_per_resource *array) {
    free(array->rows);
    *array = (rf_per_resource){0};
}
