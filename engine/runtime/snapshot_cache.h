// A session's snapshot on disk. Whatever goes wrong with it costs time and nothing else.
#ifndef ENGINE_RUNTIME_SNAPSHOT_CACHE_H
#define ENGINE_RUNTIME_SNAPSHOT_CACHE_H

#include "engine/cli/tables.h"
#include "refold/worker.h"

#define CLI_LONG_TAIL 2000 // fewer events fold in a few milliseconds

// All zeros is one that is turned off.
typedef struct {
    const char *path;
    bool serving;    // for a worker that runs for good
    int64_t resumed; // how many events the snapshot spared this session
    int64_t saved;   // how many the last one that was loaded or written covers
    int64_t earliest_save;
    bool complained;
} cli_cache;

// Sets options->state and options->marks if there is a snapshot that options->log bears out.
cli_cache cli_cache_load(const cli_args *args, bool serving, rf_worker_options *options);
// The partial state that rf_snapshot_read gives for these keys, or NULL without such a snapshot.
rf_state *cli_cache_peek(const cli_args *args, rf_log *log, const rf_value *keys);
// Each writes a new one if that is worth its cost. Neither is for a worker whose tick has failed.
void cli_cache_tick(cli_cache *cache, const rf_worker *worker, int64_t now, int64_t *wake);
void cli_cache_close(cli_cache *cache, const rf_worker *worker);

#endif
