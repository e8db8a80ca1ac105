// A firewall rule that names no peers applies to every address, which must never happen by a slip.
#include "adapters/cloud/table/operation.h"

static bool check(const rf_value *fields, const char **field, rf_error *err) {
    static const char *const sources[] = {"sourceRanges", "sourceTags", "sourceServiceAccounts"};
    bool has_source = rf_eq(rf_get_str(fields, "direction"), "EGRESS");
    for (size_t i = 0; i < RF_COUNT(sources); i++)
        has_source |= !rf_is_zero(rf_get(fields, sources[i]));
    if (has_source)
        return true;
    *field = sources[0];
    return rf_fail(err, RF_BAD_INPUT,
                   "give one of sourceRanges, sourceTags and sourceServiceAccounts; for every "
                   "address, write 0.0.0.0/0");
}

// The engine doesn't compare a member that the manifest omits, but no ports means all of them.
static void complete_ports(rf_arena *arena, rf_value *inputs, const char *field) {
    rf_value *entries = rf_list(arena);
    const rf_value *all_ports = rf_with(arena, NULL, "ports", rf_list(arena));
    RF_EACH(entry, rf_get(inputs, field))
        rf_push(arena, entries, rf_merge(arena, all_ports, entry->value));
    if (rf_count(entries))
        rf_set(arena, inputs, field, entries);
}

static void tidy(rf_arena *arena, rf_value *inputs) {
    complete_ports(arena, inputs, "allow");
    complete_ports(arena, inputs, "deny");
    if (rf_true(rf_get(inputs, "enableLogging")) && !rf_get(inputs, "logConfig"))
        rf_set(arena, inputs, "logConfig",
               rf_json_read(arena, "{\"metadata\":\"INCLUDE_ALL_METADATA\"}"));
}

// Google fills in the destination of an egress rule that has none.
static bool describe(rf_operation *op, const rf_value *item, rf_value *fields) {
    const rf_value *ranges = rf_get(item, "destinationRanges");
    if (rf_eq(rf_get_str(item, "direction"), "EGRESS") && rf_count(ranges) == 1 &&
        rf_has_str(ranges, "0.0.0.0/0") && rf_is_zero(rf_op_var(op, "destinationRanges")))
        rf_set(op->arena, fields, "destinationRanges", NULL);
    return true;
}

const rf_hooks rf_gcp_firewall_hooks = {.name = "firewall", .describe = describe};
const rf_rules rf_gcp_firewall_rules = {"gcp.Firewall", check, tidy};
