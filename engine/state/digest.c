// Computes the state's digests incrementally. digest.h explains how.
#include "engine/state/digest.h"

#include "engine/state/serial.h"

#include <openssl/evp.h>
#include <stdlib.h>

enum { WORDS = 4 };
typedef enum { ADD, SUBTRACT } sign;

struct rf_digest_cache {
    uint64_t sum[WORDS];
    rf_map stale; // resources whose current hash is not in the sum
    // False until a digest is first asked for. Until then, the sum holds only the uncertain
    // creates.
    bool started;
    EVP_MD_CTX *sha; // reused, since setting up a context costs more than hashing a resource
};

struct rf_digest_cache *rf_digest_cache_new(void) {
    return rf_heap_alloc(sizeof(struct rf_digest_cache));
}

void rf_digest_cache_free(struct rf_digest_cache *cache) {
    rf_map_free(&cache->stale);
    EVP_MD_CTX_free(cache->sha);
    free(cache);
}

// Hashes the buffer, adds the hash to the sum or subtracts it, and empties the buffer.
static void count(struct rf_digest_cache *cache, sign how, rf_buf *written) {
    unsigned char hash[WORDS * sizeof(uint64_t)];
    const EVP_MD *first_time = cache->sha ? NULL : EVP_sha256();
    cache->sha = cache->sha ? cache->sha : EVP_MD_CTX_new();
    if (!cache->sha || !EVP_DigestInit_ex(cache->sha, first_time, NULL) ||
        !EVP_DigestUpdate(cache->sha, written->data, written->size) ||
        !EVP_DigestFinal_ex(cache->sha, hash, NULL))
        abort(); // out of memory, and a wrong digest must not reach the journal
    for (size_t i = 0; i < WORDS; i++) {
        uint64_t word = 0;
        for (size_t j = 0; j < sizeof word; j++)
            word = word << 8 | hash[i * sizeof word + j];
        cache->sum[i] += how == ADD ? word : -word;
    }
    written->size = 0;
}

void rf_digest_add_resource(rf_partition *partition, rf_resource *resource) {
    if (partition->digest->started)
        rf_map_put(&partition->digest->stale, resource->key, resource);
}

void rf_digest_before_change(rf_partition *partition, rf_resource *resource) {
    struct rf_digest_cache *cache = partition->digest;
    if (!cache->started || rf_map_put(&cache->stale, resource->key, resource))
        return;
    RF_SCRATCH(arena);
    rf_buf out = {.arena = &arena};
    rf_write_resource(&out, resource);
    count(cache, SUBTRACT, &out);
}

static void count_lock(struct rf_digest_cache *cache, sign how, const rf_key_lock *lock) {
    if (!lock)
        return;
    RF_SCRATCH(arena);
    rf_buf out = {.arena = &arena};
    rf_write_lock(&out, lock);
    count(cache, how, &out);
}

void rf_digest_add_lock(rf_partition *partition, const rf_key_lock *lock) {
    if (partition->digest->started)
        count_lock(partition->digest, ADD, lock);
}

void rf_digest_remove_lock(rf_partition *partition, const char *key) {
    if (partition->digest->started)
        count_lock(partition->digest, SUBTRACT, rf_map_get(&partition->key_locks, key));
}

void rf_digest_add_uncertain_create(rf_partition *partition, const rf_uncertain_create *uncertain) {
    RF_SCRATCH(arena);
    rf_buf out = {.arena = &arena};
    rf_write_uncertain_create(&out, uncertain);
    count(partition->digest, ADD, &out);
}

// Adds the key locks to the sum for the first digest. Call it once the resources are in the sum.
static void finish_starting(rf_buf *out, rf_partition *partition) {
    struct rf_digest_cache *cache = partition->digest;
    size_t cursor = 0;
    for (const rf_key_lock *lock;
         !cache->started && (lock = rf_map_next(&partition->key_locks, &cursor));) {
        rf_write_lock(out, lock);
        count(cache, ADD, out);
    }
    cache->started = true;
}

static void refresh(rf_buf *out, rf_partition *partition) {
    struct rf_digest_cache *cache = partition->digest;
    const rf_map *resources = cache->started ? &cache->stale : &partition->resources;
    size_t cursor = 0;
    for (const rf_resource *resource; (resource = rf_map_next(resources, &cursor));) {
        rf_write_resource(out, resource);
        count(cache, ADD, out);
    }
    rf_map_free(&cache->stale);
    finish_starting(out, partition);
}

const char *rf_partition_digest(rf_arena *arena, rf_state *state, int32_t partition) {
    RF_SCRATCH(scratch);
    rf_buf out = {.arena = &scratch};
    refresh(&out, &state->partitions[partition]);
    rf_write_partition_head(&out, state, partition);
    for (size_t i = 0; i < WORDS; i++)
        rf_write_number(&out, (int64_t)state->partitions[partition].digest->sum[i]);
    return rf_sha256_hex(arena, (rf_bytes){out.data, out.size});
}

// Hashes every resource for the first digest. It goes in order of allocation, which is roughly the
// order in memory, because a map's random order would miss the CPU's cache.
static void start_all(rf_state *state) {
    RF_SCRATCH(scratch);
    rf_buf out = {.arena = &scratch};
    for (size_t i = 0; i < state->resource_count; i++) {
        struct rf_digest_cache *cache = state->partitions[state->resources[i]->partition].digest;
        if (cache->started)
            continue;
        rf_write_resource(&out, state->resources[i]);
        count(cache, ADD, &out);
    }
    for (int32_t i = 0; i < state->partition_count; i++)
        finish_starting(&out, &state->partitions[i]);
}

const char *rf_state_digest(rf_arena *arena, rf_state *state) {
    if (!state->partitions[0].digest->started)
        start_all(state);
    rf_buf all = {.arena = arena};
    for (int32_t partition = 0; partition < state->partition_count; partition++)
        rf_buf_str(&all, rf_partition_digest(arena, state, partition));
    return rf_sha256_hex(arena, (rf_bytes){all.data, all.size});
}
