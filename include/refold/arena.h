// Memory allocation. Most data lives in an arena and is freed with it: a function that takes an
// arena returns memory that the arena owns. Allocation never returns NULL. When memory runs out the
// process exits, which is safe because all of refold's state is in the log.
#ifndef REFOLD_ARENA_H
#define REFOLD_ARENA_H

#include <stddef.h>

// Zero-initialise to get an empty arena.
typedef struct {
    struct rf_chunk *chunk;
} rf_arena;

// Declares an arena that is freed when its scope ends.
#define RF_SCRATCH(name) __attribute__((cleanup(rf_arena_free))) rf_arena name = {0}
#define RF_NEW(arena, type, count) ((type *)rf_alloc(arena, sizeof(type) * (count)))

void *rf_alloc(rf_arena *arena, size_t size); // zeroed
void *rf_memdup(rf_arena *arena, const void *data, size_t size);
size_t rf_arena_size(const rf_arena *arena); // in bytes; walks the arena's 64 KiB chunks
void rf_arena_free(rf_arena *arena);         // leaves it empty and usable

// Heap memory, for data that lives longer than any arena. Release it with free().
void *rf_heap_alloc(size_t size); // zeroed
void *rf_heap_resize(void *memory, size_t size);
char *rf_heap_strdup(const char *text);

#endif
