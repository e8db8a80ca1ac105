// RDS database instances: finding one that was renamed, and the settings that RDS changes by
// itself.
#include "adapters/aws/hooks/hooks.h"

#include <string.h>

static bool prepare(rf_operation *op) {
    const char *id = rf_op_text(op, "id");
    return !id || rf_starts(id, "db-") ||
           rf_op_refuse(op, RF_FAULT_INVALID,
                        "the external name %s is no resource id: put the name in identifier, "
                        "and the instance's DbiResourceId (db-...) in the annotation",
                        id);
}

// Sets *item if the call lists this instance. With `uid`, the instance must also have that owner
// tag.
static bool find_instance(rf_operation *op, const rf_value *params, const char *uid,
                          const rf_value **item) {
    const rf_reply *reply = rf_op_try(op, "DescribeDBInstances", params);
    if (!reply || reply->fault)
        return rf_op_missed(op, reply);
    const char *id = rf_op_text(op, "id");
    RF_EACH(each, rf_get(reply->value, "DBInstances"))
        if ((!id || rf_eq(rf_get_str(each->value, "DbiResourceId"), id)) &&
            (!uid || rf_eq(rf_get_str(rf_op_tags_of(op, each->value), RF_TAG_UID), uid)))
            *item = each->value;
    return true;
}

// If no instance has the name, looks it up by id, because someone may have renamed it. Reporting a
// renamed instance as absent would make refold create an empty database in its place.
static bool fetch(rf_operation *op, const rf_value **item) {
    if (!find_instance(op, rf_op_with(op, &op->table->read.request), NULL, item))
        return false;
    const char *by_id = "{'Filters': [{'Name': 'dbi-resource-id', 'Values': ['$id']}]}";
    return *item || !rf_op_var(op, "id") || rf_blank(op->task->owner_tags.uid) ||
           find_instance(op, rf_op_params(op, by_id), op->task->owner_tags.uid, item);
}

// A wanted version of 16 is satisfied by any 16.x. With automatic minor upgrades, 16.3 is satisfied
// by any later 16.x too, since RDS can't downgrade.
static bool version_fits(rf_operation *op, const rf_value *item, const char *want,
                         const char *have) {
    if (!want || !have)
        return false;
    const char *minor = strrchr(want, '.');
    return rf_starts(have, rf_format(op->arena, "%s.", want)) ||
           (minor && rf_true(rf_get(item, "AutoMinorVersionUpgrade")) &&
            strncmp(have, want, (size_t)(minor - want) + 1) == 0 && strverscmp(have, want) > 0);
}

static bool describe(rf_operation *op, const rf_value *item, rf_value *fields) {
    rf_arena *arena = op->arena;
    // `queued` misses a pending subnet group, whose path differs from the present group's path.
    const rf_value *subnet_group = rf_at(item, "PendingModifiedValues.DBSubnetGroupName");
    if (subnet_group)
        rf_set(arena, fields, "dbSubnetGroupName", subnet_group);
    const char *version = rf_op_text(op, "engineVersion");
    if (version_fits(op, item, version, rf_get_str(fields, "engineVersion")))
        rf_set_str(arena, fields, "engineVersion", version);
    // Storage that autoscaling has grown can't shrink, so a smaller wanted size counts as
    // satisfied.
    const rf_value *size = rf_op_var(op, "allocatedStorage");
    if (size && rf_num(rf_get(item, "MaxAllocatedStorage")) > 0 &&
        rf_num(size) < rf_num(rf_get(fields, "allocatedStorage")))
        rf_set(arena, fields, "allocatedStorage", size);
    return true;
}

// An update of storage must state the size. If autoscaling has grown the storage past the
// manifest's size, the present size is sent, since RDS can't shrink it.
static bool amend(rf_operation *op, rf_value *params) {
    const rf_value *size = rf_get(params, "AllocatedStorage");
    const rf_value *present = rf_op_var(op, "item.AllocatedStorage");
    if (size && rf_num(size) < rf_num(present) &&
        rf_num(rf_op_var(op, "item.MaxAllocatedStorage")) > 0)
        rf_set(op->arena, params, "AllocatedStorage", present);
    return true;
}

const rf_hooks rf_db_instance_hooks = {.name = "rds.Instance",
                                       .prepare = prepare,
                                       .fetch = fetch,
                                       .describe = describe,
                                       .amend = amend};
