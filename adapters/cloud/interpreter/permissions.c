// Derives the permissions that a kind needs from the calls that its table and its hooks name.
#include "adapters/cloud/interpreter/interpreter.h"
#include "adapters/cloud/table/permission_rules.h"

static void add_call(rf_arena *arena, const rf_dialect *dialect, const rf_kind_use *use,
                     const rf_named_call *named, rf_value *permissions) {
    if ((use->read_only && !dialect->only_reads(named->call)) ||
        (named->for_fields && !rf_sets_any_field(use->fields, named->for_fields)))
        return;
    rf_call_use call = {named->call, dialect->usual_permission(arena, named->api, named->call),
                        use->kind->name, use->fields};
    rf_add_call_permissions(arena, rf_permission_rules_of(arena, dialect->cloud, named->api), &call,
                            permissions);
}

bool rf_table_permissions(rf_arena *arena, const rf_dialect *dialect, const rf_kind_use *use,
                          rf_value *permissions, rf_error *err) {
    rf_table_cache cache = {.dialect = dialect};
    const rf_table *table = rf_table_get(&cache, use->kind, err);
    rf_buf found = {.arena = &cache.arena};
    bool listed = table && rf_table_calls(table, &found, err) &&
                  (!use->discovers || rf_discovery_calls(table, &found, err));
    if (listed && dialect->add_own_calls)
        dialect->add_own_calls(table, &found);
    const rf_named_call *calls = (const void *)found.data;
    for (size_t i = 0; listed && i < found.size / sizeof *calls; i++)
        add_call(arena, dialect, use, &calls[i], permissions);
    rf_table_cache_free(&cache);
    return listed;
}
