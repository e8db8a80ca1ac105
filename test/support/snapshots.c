// Writes and reads snapshots in memory, for tests.
#include "test/support/snapshots.h"

#include <stdlib.h>
#include <string.h>

static bool put(void *buffer, const void *data, size_t size) {
    rf_buf_add(buffer, data, size);
    return true;
}

static bool take(void *context, uint64_t at, void *data, size_t size) {
    const rf_bytes *whole = context;
    if (at > whole->size || size > whole->size - at)
        abort();
    memcpy(data, whole->data + at, size);
    return true;
}

rf_bytes snapshot_of(rf_arena *arena, const rf_state *state) {
    rf_buf out = {.arena = arena};
    rf_bookmark *bookmarks = RF_NEW(arena, rf_bookmark, (size_t)state->partition_count);
    for (int32_t i = 0; i < state->partition_count; i++)
        bookmarks[i] = (rf_bookmark){state->partitions[i].next, (uint64_t)i, ~(uint64_t)i};
    if (!rf_snapshot_write((rf_snapshot_sink){put, &out}, state, bookmarks))
        abort();
    return (rf_bytes){out.data, out.size};
}

rf_state *snapshot_part(rf_bytes snapshot, int32_t partitions, const rf_value *keys,
                        rf_bookmark *bookmarks, rf_error *err) {
    rf_snapshot_source source = {take, &snapshot, snapshot.size};
    return rf_snapshot_read(source, partitions, keys, bookmarks, err);
}

rf_state *snapshot_state(rf_bytes snapshot, int32_t partitions, rf_bookmark *bookmarks,
                         rf_error *err) {
    return snapshot_part(snapshot, partitions, NULL, bookmarks, err);
}
