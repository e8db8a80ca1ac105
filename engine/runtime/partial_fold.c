#include "engine/runtime/partial_fold.h"

#include "engine/runtime/scan.h"
#include "engine/runtime/snapshot_cache.h"

bool cli_lookup(const cli_query *query, rf_log *log, int64_t deadline, rf_state **found,
                rf_error *err) {
    RF_SCRATCH(scratch);
    // What such a KIND means depends on the kinds in use, which any partition may add to.
    bool ambiguous = !cli_query_is_plain(query, NULL);
    const rf_value *keys = cli_query_keys(&scratch, query);
    *found = NULL;
    if (!cli_log_is_long(log))
        return true;
    rf_state *state = cli_cache_peek(query->args, log, keys);
    if (!state && ambiguous)
        return true;
    state = state ? state : rf_state_new(log->partitions);
    bool *wanted = RF_NEW(&scratch, bool, (size_t)log->partitions);
    for (int32_t i = 0; i < log->partitions; i++)
        wanted[i] = ambiguous || i == 0; // which knows of a pause
    RF_EACH(key, keys)
        wanted[rf_partition_of(rf_str(key->value), log->partitions)] = true;
    bool folded = cli_fold_some(log, state, wanted, deadline, &(uint64_t){0}, err);
    if (folded && cli_query_is_plain(query, state) && cli_query_finds_all(query, state))
        *found = state;
    else
        rf_state_free(state);
    return folded;
}
