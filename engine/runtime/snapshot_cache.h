// Keeps a snapshot of the folded state on local disk, so that the next process folds only the
// events after it. It is only a cache: a missing, damaged or outdated file costs time, and never
// changes a result.
#ifndef ENGINE_RUNTIME_SNAPSHOT_CACHE_H
#define ENGINE_RUNTIME_SNAPSHOT_CACHE_H

#include "engine/runtime/loop.h"
#include "refold/worker.h"

// Fewer events than this fold in a few milliseconds, so no shortcut is worth taking for them.
#define RF_MANY_EVENTS 2000

typedef struct {
    bool enabled;
    const char *log_location;
    const char *folder; // NULL: an embedded log's own folder, or else the user's cache folder
    void (*warn)(const char *line);
} rf_snapshot_options;

// All zeros is a cache that is turned off.
typedef struct {
    const char *path;
    void (*warn)(const char *line);
    // For the caller to set. A long-running worker uses a snapshot of any size, also writes one
    // while it runs, and warns if it can't.
    bool for_server;

    int64_t loaded_events; // covered by the snapshot that this process started from
    int64_t saved_events;  // covered by the last snapshot that was loaded or written
    int64_t earliest_save;
    bool has_warned;
} rf_snapshot_cache;

rf_snapshot_cache rf_snapshot_cache_for(rf_arena *arena, const rf_snapshot_options *options,
                                        const rf_log *log);
// Sets worker->state and worker->bookmarks if there is a snapshot, and worker->log still holds the
// events that it was made from.
void rf_snapshot_cache_load(rf_snapshot_cache *cache, rf_arena *arena, rf_worker_options *worker);
// Reads only the part of the snapshot that has these keys. NULL if there is no usable snapshot.
rf_state *rf_snapshot_cache_peek(const rf_snapshot_cache *cache, rf_log *log, const rf_value *keys);
// Both write a new snapshot if enough events have come since the last. Call neither after the
// worker's tick has failed.
void rf_snapshot_cache_tick(rf_snapshot_cache *cache, const rf_worker *worker, rf_turn *turn);
void rf_snapshot_cache_close(rf_snapshot_cache *cache, const rf_worker *worker);

#endif
