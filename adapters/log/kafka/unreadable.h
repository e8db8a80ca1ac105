// Finds the end of a batch that librdkafka can't inflate. The error gives only the batch's first
// offset, and a fetch at any offset inside the batch fails in the same way. So the search doubles
// its stride until it is past the batch, and then bisects.
#ifndef ADAPTERS_LOG_KAFKA_UNREADABLE_H
#define ADAPTERS_LOG_KAFKA_UNREADABLE_H

#include <stdbool.h>
#include <stdint.h>

// All zeros while no search is running.
typedef struct {
    int64_t base;           // the batch's first offset
    int64_t inside, beyond; // the highest offset known to be in the batch, and the lowest past it
    int64_t probe, stride;
} rf_kafka_search;

// Takes the outcome of a fetch at `probe`. Returns true with the next offset to try in `probe`, or
// false once `beyond` is known to be the first offset after the batch.
static inline bool rf_kafka_search_on(rf_kafka_search *search, bool was_inside) {
    *(was_inside ? &search->inside : &search->beyond) = search->probe;
    int64_t half = (search->beyond - search->inside) / 2;
    search->stride = search->stride ? 2 * search->stride : 1;
    search->stride = search->stride < half ? search->stride : half;
    search->probe = search->inside + search->stride;
    return half > 0;
}

#endif
