// A hash map with linear probing, and the hash functions.
#include "refold/map.h"

#include "refold/arena.h"

#include <stdlib.h>
#include <string.h>

struct rf_slot {
    const char *key;
    void *value;
    uint64_t hash;
};

static uint64_t mix(uint64_t x) {
    x = (x ^ (x >> 30)) * UINT64_C(0xBF58476D1CE4E5B9);
    x = (x ^ (x >> 27)) * UINT64_C(0x94D049BB133111EB);
    return x ^ (x >> 31);
}

uint64_t rf_random(uint64_t *seed) {
    *seed += UINT64_C(0x9E3779B97F4A7C15);
    return mix(*seed);
}

enum { LANES = 4, STRIPE = LANES * sizeof(uint64_t) };

// Hashes long data in independent lanes, which the CPU can run in parallel. Mixing is reversible,
// so a change to any one word always changes the hash.
static uint64_t hash_stripes(const char *data, size_t stripes) {
    uint64_t lanes[LANES] = {1, 2, 3, 4}, hash = 0;
    for (; stripes; stripes--) {
#pragma GCC unroll 4
        for (size_t i = 0; i < LANES; i++, data += sizeof(uint64_t)) {
            uint64_t word = 0;
            memcpy(&word, data, sizeof word);
            lanes[i] = mix(lanes[i] ^ word);
        }
    }
    for (size_t i = 0; i < LANES; i++)
        hash = mix(hash ^ lanes[i]);
    return hash;
}

uint64_t rf_hash_bytes(const char *data, size_t size) {
    uint64_t hash = size, word = 0;
    if (size / STRIPE > 2) {
        hash ^= hash_stripes(data, size / STRIPE);
        data += size - size % STRIPE;
        size %= STRIPE;
    }
    for (; size >= sizeof word; size -= sizeof word, data += sizeof word) {
        memcpy(&word, data, sizeof word);
        hash = mix(hash ^ word);
    }
    word = 0;
    if (size)
        memcpy(&word, data, size);
    return mix(hash ^ word);
}

uint64_t rf_hash(const char *text) {
    return rf_hash_bytes(text, strlen(text));
}

// A key's first slot. The capacity is mixed in because otherwise, copying a large map into a
// smaller one in iteration order would pile the keys up in a few slots.
static size_t home(const rf_map *map, uint64_t hash) {
    return (size_t)mix(hash + map->capacity);
}

// The slot that holds the key, or the empty one where it would go.
static struct rf_slot *probe(const rf_map *map, const char *key, uint64_t hash) {
    for (size_t at = home(map, hash);; at++) {
        struct rf_slot *slot = &map->slots[at & (map->capacity - 1)];
        if (!slot->key || (slot->hash == hash && strcmp(slot->key, key) == 0))
            return slot;
    }
}

void rf_map_reserve(rf_map *map, size_t count) {
    rf_map old = *map;
    while (count * 4 > map->capacity * 3)
        map->capacity = map->capacity ? map->capacity * 2 : 8;
    if (map->capacity == old.capacity)
        return;
    map->slots = rf_heap_alloc(map->capacity * sizeof *map->slots);
    for (size_t i = 0; i < old.capacity; i++)
        if (old.slots[i].key)
            *probe(map, old.slots[i].key, old.slots[i].hash) = old.slots[i];
    free(old.slots);
}

void *rf_map_get(const rf_map *map, const char *key) {
    return map->count ? probe(map, key, rf_hash(key))->value : NULL;
}

void *rf_map_put(rf_map *map, const char *key, void *value) {
    rf_map_reserve(map, map->count + 1);
    uint64_t hash = rf_hash(key);
    struct rf_slot *slot = probe(map, key, hash);
    map->count += !slot->key;
    void *old = slot->value;
    *slot = (struct rf_slot){key, value, hash};
    return old;
}

void *rf_map_remove(rf_map *map, const char *key) {
    struct rf_slot *slot = map->count ? probe(map, key, rf_hash(key)) : NULL;
    if (!slot || !slot->key)
        return NULL;
    void *value = slot->value;
    size_t mask = map->capacity - 1, hole = (size_t)(slot - map->slots);
    // Move later entries back into the hole, so that probing needs no tombstones.
    for (size_t at = (hole + 1) & mask; map->slots[at].key; at = (at + 1) & mask) {
        if (((at - home(map, map->slots[at].hash)) & mask) >= ((at - hole) & mask)) {
            map->slots[hole] = map->slots[at];
            hole = at;
        }
    }
    map->slots[hole] = (struct rf_slot){0};
    map->count--;
    return value;
}

void *rf_map_next(const rf_map *map, size_t *cursor) {
    while (*cursor < map->capacity) {
        const struct rf_slot *slot = &map->slots[(*cursor)++];
        if (slot->key)
            return slot->value;
    }
    return NULL;
}

void rf_map_free(rf_map *map) {
    free(map->slots);
    *map = (rf_map){0};
}
