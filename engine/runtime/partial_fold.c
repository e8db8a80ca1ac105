// Folds only the partitions that some named resources are in.
#include "engine/runtime/partial_fold.h"

#include "engine/runtime/scan.h"

bool rf_fold_named(rf_log *log, const rf_search *search, const rf_snapshot_options *snapshots,
                   int64_t deadline, rf_state **found, rf_error *err) {
    RF_SCRATCH(scratch);
    // A word such as "bucket" fits several kinds, and means the kind that is in use. Any partition
    // could hold a resource of another of those kinds, so all partitions must then be folded.
    bool ambiguous = !rf_search_is_unambiguous(search, NULL);
    const rf_value *keys = rf_search_keys(&scratch, search);
    *found = NULL;
    if (!rf_journal_is_long(log))
        return true;
    rf_snapshot_cache cache = rf_snapshot_cache_for(&scratch, snapshots, log);
    rf_state *state = rf_snapshot_cache_peek(&cache, log, keys);
    if (!state && ambiguous)
        return true;
    state = state ? state : rf_state_new(log->partitions);
    bool *wanted = RF_NEW(&scratch, bool, (size_t)log->partitions);
    for (int32_t i = 0; i < log->partitions; i++)
        wanted[i] = ambiguous || i == 0; // `Paused` and `Resumed` are in partition 0
    RF_EACH(key, keys)
        wanted[rf_partition_of(rf_str(key->value), log->partitions)] = true;
    bool folded = rf_fold_partitions(log, state, wanted, deadline, &(uint64_t){0}, err);
    if (folded && rf_search_is_unambiguous(search, state) && rf_search_finds_all(search, state))
        *found = state;
    else
        rf_state_free(state);
    return folded;
}
