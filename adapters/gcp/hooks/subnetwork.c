// A subnetwork's secondary ranges, to which GKE adds its own.
#include "adapters/cloud/table/operation.h"
#include "refold/meaning.h"

#include <fnmatch.h>

static bool is_named_in(const rf_value *ranges, const rf_value *range) {
    return rf_first_with(ranges, "rangeName", rf_get(range, "rangeName")) != NULL;
}

// GKE's ranges are named gke-CLUSTER-pods-ID or gke-CLUSTER-services-ID, with an id of 8 digits.
static bool is_gkes(const rf_operation *op, const rf_value *range) {
    static const char pattern[] =
        "gke-*-[0-9a-f][0-9a-f][0-9a-f][0-9a-f][0-9a-f][0-9a-f][0-9a-f][0-9a-f]";
    return fnmatch(pattern, rf_bytes_of(rf_get_str(range, "rangeName")).data, 0) == 0 &&
           !is_named_in(rf_op_var(op, "secondaryIpRange"), range);
}

static bool describe(rf_operation *op, const rf_value *item, rf_value *fields) {
    rf_value *own = rf_list(op->arena);
    RF_EACH(range, rf_get(fields, "secondaryIpRange"))
        rf_push(op->arena, own, is_gkes(op, range->value) ? NULL : range->value);
    if (rf_op_var(op, "secondaryIpRange"))
        rf_set(op->arena, fields, "secondaryIpRange", own);
    if (rf_eq(rf_op_text(op, "purpose"), "PRIVATE_RFC_1918") &&
        rf_eq(rf_get_str(item, "purpose"), "PRIVATE")) // the newer name of the same purpose
        rf_set(op->arena, fields, "purpose", rf_op_var(op, "purpose"));
    return true;
}

// One call can't both add and remove ranges, and none can change a range. So those that go or
// change are removed first.
static bool update_ranges(rf_operation *op, const rf_value *item) {
    rf_arena *arena = op->arena;
    const rf_field *field = rf_field_named(&op->kind->for_provider, "secondaryIpRange");
    const rf_value *wanted = rf_get(rf_get(op->task->changes, field->name), "to");
    rf_value *ranges = rf_list(arena), *added = rf_list(arena);
    RF_EACH(range, rf_get(item, "secondaryIpRanges")) {
        const rf_value *want =
            rf_first_with(wanted, "rangeName", rf_get(range->value, "rangeName"));
        if (want ? rf_satisfies(arena, field->element, want, range->value)
                 : is_gkes(op, range->value))
            rf_push(arena, ranges, range->value);
    }
    bool removes = rf_count(ranges) < rf_count(rf_get(item, "secondaryIpRanges"));
    RF_EACH(range, wanted)
        rf_push(arena, added, is_named_in(ranges, range->value) ? NULL : range->value);
    RF_EACH(range, removes ? NULL : added)
        rf_push(arena, ranges, range->value);
    rf_value *params = rf_op_params(op, "{'project': '$project', 'region': '$region', "
                                        "'subnetwork': '$_name', 'requestId': '$requestId', "
                                        "'body': {'fingerprint': '$item.fingerprint'}}");
    if (params)
        rf_set_at(arena, params, "body.secondaryIpRanges", ranges);
    return rf_op_step(op, "compute.subnetworks.patch", params, !removes || !rf_count(added));
}

const rf_hooks rf_gcp_subnetwork_hooks = {.name = "subnetwork",
                                          .calls = "compute.subnetworks.patch",
                                          .describe = describe,
                                          .update = update_ranges};
