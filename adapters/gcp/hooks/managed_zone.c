// A zone's records keep it from being deleted, except for the two that Google gives every zone.
#include "adapters/cloud/interpreter/interpreter.h"

// One page holds at least one record beyond those two, if there is any.
static const rf_value *some_records(rf_operation *op, const rf_value *zone) {
    const rf_value *page = rf_op_read_page(
        op, "dns.resourceRecordSets.list",
        rf_op_params(op, "{'project': '$project', 'managedZone': '$_name', 'maxResults': 100}"));
    rf_value *records = rf_list(op->arena);
    RF_EACH(each, rf_get(page, "rrsets")) {
        const char *type = rf_get_str(each->value, "type");
        bool at_apex = rf_eq(rf_get_str(each->value, "name"), rf_get_str(zone, "dnsName"));
        if (!at_apex || !(rf_eq(type, "NS") || rf_eq(type, "SOA")))
            rf_push(op->arena, records, each->value);
    }
    return page ? records : NULL;
}

static bool add_users(rf_operation *op, const rf_value *zone) {
    const rf_value *records =
        rf_true(rf_op_var(op, "forceDestroy")) ? rf_list(op->arena) : some_records(op, zone);
    RF_EACH(each, records) {
        const char *name = rf_get_str(each->value, "name"), *type = rf_get_str(each->value, "type");
        const char *id = rf_format(op->arena, "projects/%s/managedZones/%s/rrsets/%s/%s",
                                   rf_op_text(op, "project"), rf_op_text(op, RF_NAME_INPUT),
                                   rf_bytes_of(name).data, rf_bytes_of(type).data);
        rf_op_add_user(op,
                       rf_format(op->arena, "the %s record %s", rf_bytes_of(type).data,
                                 rf_bytes_of(name).data),
                       id, NULL);
    }
    return records != NULL;
}

static bool remove_zone(rf_operation *op, const rf_value *zone) {
    const rf_value *records =
        rf_true(rf_op_var(op, "forceDestroy")) ? some_records(op, zone) : rf_list(op->arena);
    if (!rf_count(records))
        return records && rf_op_delete(op);
    rf_set(op->arena, op->variables, "item", rf_item(records, 0));
    const rf_value *params = rf_op_params(
        op,
        "{'project':'$project','managedZone':'$_name','name':'$item.name','type':'$item.type'}");
    return rf_op_step_on_part(op, "dns.resourceRecordSets.delete", params, false);
}

const rf_hooks rf_gcp_managed_zone_hooks = {
    .name = "managed_zone",
    .calls = "dns.resourceRecordSets.list dns.resourceRecordSets.delete",
    .users = add_users,
    .remove = remove_zone};
