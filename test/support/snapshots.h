// Snapshots in memory.
#ifndef TEST_SNAPSHOTS_H
#define TEST_SNAPSHOTS_H

#include "engine/state/snapshot.h"

// With made-up bookmarks: partition P's have `first` P and `last` ~P.
rf_bytes snapshot_of(rf_arena *arena, const rf_state *state);
rf_state *snapshot_state(rf_bytes snapshot, int32_t partitions, rf_bookmark *bookmarks,
                         rf_error *err);
rf_state *snapshot_part(rf_bytes snapshot, int32_t partitions, const rf_value *keys,
                        rf_bookmark *bookmarks, rf_error *err);

#endif
