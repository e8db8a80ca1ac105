// Arenas, and heap allocation that exits when memory runs out.
#include "refold/arena.h"

#include <stdalign.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct rf_chunk {
    struct rf_chunk *previous;
    size_t used, size;
    alignas(8) char data[];
};

static void *or_exit(void *memory) {
    if (!memory) {
        (void)fputs("refold: out of memory; nothing is lost, give it more and run again\n", stderr);
        _Exit(1);
    }
    return memory;
}

void *rf_heap_alloc(size_t size) {
    return or_exit(calloc(1, size ? size : 1));
}

void *rf_heap_resize(void *memory, size_t size) {
    return or_exit(realloc(memory, size ? size : 1));
}

char *rf_heap_strdup(const char *text) {
    return or_exit(strdup(text ? text : ""));
}

// Under the sanitizers each allocation gets its own chunk of the exact size, so that
// AddressSanitizer sees every overrun.
#ifdef RF_SANITIZE
enum { ALIGNMENT = 1, FIRST_CHUNK = 0, LARGEST_CHUNK = 0 };
#else
enum { ALIGNMENT = 8, FIRST_CHUNK = 960, LARGEST_CHUNK = 64 * 1024 };
#endif

static size_t next_chunk_size(const struct rf_chunk *last, size_t wanted) {
    size_t size = last ? last->size * 2 : FIRST_CHUNK;
    size = size > LARGEST_CHUNK ? LARGEST_CHUNK : size;
    return size > wanted ? size : wanted;
}

static void *take(rf_arena *arena, size_t size) {
    size = size ? (size + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT : ALIGNMENT;
    struct rf_chunk *chunk = arena->chunk;
    if (!chunk || chunk->size - chunk->used < size) {
        size_t room = next_chunk_size(chunk, size);
        chunk = or_exit(malloc(sizeof *chunk + room));
        *chunk = (struct rf_chunk){.previous = arena->chunk, .size = room};
        arena->chunk = chunk;
    }
    void *memory = chunk->data + chunk->used;
    chunk->used += size;
    return memory;
}

void *rf_alloc(rf_arena *arena, size_t size) {
    return memset(take(arena, size), 0, size);
}

void *rf_memdup(rf_arena *arena, const void *data, size_t size) {
    void *memory = take(arena, size);
    return size ? memcpy(memory, data, size) : memory;
}

size_t rf_arena_size(const rf_arena *arena) {
    size_t size = 0;
    for (const struct rf_chunk *chunk = arena->chunk; chunk; chunk = chunk->previous)
        size += chunk->size;
    return size;
}

void rf_arena_free(rf_arena *arena) {
    while (arena->chunk) {
        struct rf_chunk *previous = arena->chunk->previous;
        free(arena->chunk);
        arena->chunk = previous;
    }
}
