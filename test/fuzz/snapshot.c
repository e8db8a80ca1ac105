// Fuzzes the snapshot reader. The input is read as a whole snapshot, and then as the directory and
// as the last page of a snapshot with correct checksums. Whatever is accepted must keep its digest
// when it is written and read again.
#include "test/support/snapshots.h"

#include <stdlib.h>

enum { PARTITIONS = 3 };

static void read_twice(rf_arena *arena, rf_bytes snapshot) {
    rf_bookmark bookmarks[PARTITIONS];
    rf_error err;
    rf_state *state = snapshot_state(snapshot, PARTITIONS, bookmarks, &err);
    if (!state)
        return;
    rf_state *again = snapshot_state(snapshot_of(arena, state), PARTITIONS, bookmarks, &err);
    if (!again || !rf_eq(rf_state_digest(arena, state), rf_state_digest(arena, again)))
        abort();
    rf_state_free(state);
    rf_state_free(again);
}

static void read_sealed(rf_arena *arena, rf_bytes page, rf_bytes head) {
    rf_buf file = {.arena = arena};
    rf_page_checksum sum = rf_snapshot_checksum(page);
    rf_buf_add(&file, page.data, page.size);
    rf_buf_add(&file, head.data, head.size);
    rf_buf_add(&file, &sum, sizeof sum);
    sum = rf_snapshot_checksum((rf_bytes){file.data + page.size, file.size - page.size});
    rf_buf_add(&file, &sum, sizeof sum);
    read_twice(arena, (rf_bytes){file.data, file.size});
}

// The pages of an empty state take no bytes.
static rf_bytes empty_directory(rf_arena *arena) {
    rf_state *state = rf_state_new(PARTITIONS);
    for (int32_t i = 0; i < PARTITIONS; i++)
        state->partitions[i].next = 1;
    rf_bytes whole = snapshot_of(arena, state);
    rf_state_free(state);
    return (rf_bytes){whole.data, whole.size - sizeof(rf_page_checksum)};
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    RF_SCRATCH(arena);
    rf_bytes input = {(const char *)data, size};
    read_twice(&arena, input);
    rf_buf head = {.arena = &arena};
    rf_buf_add(&head, RF_SNAPSHOT_RELEASE, sizeof RF_SNAPSHOT_RELEASE);
    rf_buf_add(&head, data, size);
    read_sealed(&arena, (rf_bytes){0}, (rf_bytes){head.data, head.size});
    read_sealed(&arena, input, empty_directory(&arena));
    return 0;
}
