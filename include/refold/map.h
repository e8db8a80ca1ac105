// A hash map from strings to pointers, on the heap. Zero-initialise to get an empty one. Keys are
// borrowed, and usually live inside their value. Iteration order depends only on the calls made.
#ifndef REFOLD_MAP_H
#define REFOLD_MAP_H

#include <stddef.h>
#include <stdint.h>

typedef struct {
    struct rf_slot *slots;
    size_t count, capacity;
} rf_map;

void *rf_map_get(const rf_map *map, const char *key);
// The value must not be NULL. Returns the key's previous value, or NULL.
void *rf_map_put(rf_map *map, const char *key, void *value);
void rf_map_reserve(rf_map *map, size_t count);    // makes room for `count` entries in total
void *rf_map_remove(rf_map *map, const char *key); // returns the removed value, or NULL
// Iterates: start with *cursor = 0 and call until NULL. Don't change the map meanwhile.
void *rf_map_next(const rf_map *map, size_t *cursor);
void rf_map_free(rf_map *map); // not its keys or values

uint64_t rf_hash(const char *text);
uint64_t rf_hash_bytes(const char *data, size_t size); // for checksums; not cryptographic
// SplitMix64: advances *seed and returns the next number. Not for secrets.
uint64_t rf_random(uint64_t *seed);

#endif
