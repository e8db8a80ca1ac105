// RDS database instances: finding one that was renamed or switched over, the settings that RDS
// changes by itself, its rules for storage, and replicas.
#include "adapters/aws/hooks/rds_database.h"

#include <string.h>

// What gp3 storage gives at no extra cost. RDS stripes large storage over several volumes.
enum { BASE_IOPS = 3000, BASE_THROUGHPUT = 125, STRIPED_BASE_IOPS = 12000 };

static bool prepare(rf_operation *op) {
    const char *id = rf_op_text(op, "id");
    return !id || rf_starts(id, "db-") ||
           rf_op_refuse(op, RF_FAULT_INVALID,
                        "the external name %s is no resource id: put the name in identifier, "
                        "and the instance's DbiResourceId (db-...) in the annotation",
                        id);
}

// Sets *item to the one instance that the call lists, if there is one.
static bool find_instance(rf_operation *op, const rf_value *params, const rf_value **item) {
    const rf_reply *reply = rf_op_try(op, "DescribeDBInstances", params);
    if (!reply || reply->fault)
        return rf_op_missed(op, reply);
    *item = rf_at(reply->value, "DBInstances[0]");
    return true;
}

static bool has_the_id(rf_operation *op, const rf_value *instance) {
    const char *id = rf_op_text(op, "id");
    return instance && (!id || rf_eq(rf_get_str(instance, "DbiResourceId"), id));
}

static bool has_the_owner_tag(rf_operation *op, const rf_value *instance) {
    const char *uid = op->task->owner_tags.uid;
    return instance && !rf_blank(uid) &&
           rf_eq(rf_get_str(rf_op_tags_of(op, instance), RF_TAG_UID), uid);
}

// A blue/green switchover gives the instance's name, address and tags to a copy with another id.
// Clients then reach the copy, so a read follows it. Otherwise the instance is looked up by its id,
// because someone may have renamed it. Reporting a renamed instance as absent would make refold
// create an empty database in its place.
static bool fetch(rf_operation *op, const rf_value **item) {
    const rf_value *named = NULL, *renamed = NULL;
    if (!find_instance(op, rf_op_with(op, &op->table->read.request), &named))
        return false;
    if (has_the_id(op, named) || (op->task->follows_copy && has_the_owner_tag(op, named))) {
        *item = named;
        return true;
    }
    if (!rf_op_var(op, "id") || rf_blank(op->task->owner_tags.uid))
        return true;
    const char *by_id = "{'Filters': [{'Name': 'dbi-resource-id', 'Values': ['$id']}]}";
    if (!find_instance(op, rf_op_params(op, by_id), &renamed))
        return false;
    if (!has_the_id(op, renamed) || !has_the_owner_tag(op, renamed))
        return true;
    // If both have the name, the first read lagged, and showed a deleted instance.
    bool displaced = named && !rf_equal(rf_get(named, "DBInstanceIdentifier"),
                                        rf_get(renamed, "DBInstanceIdentifier"));
    *item = displaced ? rf_with(op->arena, renamed, "Displaced", rf_bool(true)) : renamed;
    return true;
}

// RDS stripes gp3 storage from a size in GiB that depends on the engine.
static bool is_striped(const char *engine, double size) {
    return !strcasestr(engine, "sqlserver") && size >= (strcasestr(engine, "oracle") ? 200 : 400);
}

static const char *engine_of(const rf_value *instance) {
    const char *engine = rf_get_str(instance, "Engine");
    return engine ? engine : "";
}

// Small gp3 storage has the baseline performance, and RDS refuses a request that states any. Only
// SQL Server takes figures at every size.
static bool has_fixed_performance(const rf_value *instance) {
    const char *engine = engine_of(instance);
    return rf_eq(rf_str(rf_rds_coming(instance, "StorageType")), "gp3") &&
           !strcasestr(engine, "sqlserver") &&
           !is_striped(engine, rf_num(rf_rds_coming(instance, "AllocatedStorage")));
}

// The form `queued` misses these changes, whose paths differ from those of the present values.
static void describe_queued(rf_arena *arena, const rf_value *queued, rf_value *fields) {
    if (rf_get(queued, "DBSubnetGroupName"))
        rf_set(arena, fields, "dbSubnetGroupName", rf_get(queued, "DBSubnetGroupName"));
    if (rf_get(queued, "Port"))
        rf_set(arena, fields, "port", rf_get(queued, "Port"));
}

// Whether autoscaling is on, or has reached its limit. Storage can't shrink, so a smaller wanted
// size then counts as satisfied.
static bool may_have_grown(rf_operation *op, const rf_value *item) {
    const rf_value *limit = rf_op_var(op, "maxAllocatedStorage");
    return rf_num(rf_get(item, "MaxAllocatedStorage")) > 0 ||
           (limit && rf_equal(limit, rf_rds_coming(item, "AllocatedStorage")));
}

// Whether the manifest turns autoscaling off, with a limit of 0 or one that leaves no room to grow.
static bool wants_no_autoscaling(rf_operation *op, const rf_value *instance) {
    const rf_value *limit = rf_op_var(op, "maxAllocatedStorage");
    return limit && (rf_is_zero(limit) || rf_equal(limit, rf_op_var(op, "allocatedStorage")) ||
                     rf_equal(limit, rf_rds_coming(instance, "AllocatedStorage")));
}

static void describe_storage(rf_operation *op, const rf_value *item, rf_value *fields) {
    rf_arena *arena = op->arena;
    const rf_value *size = rf_op_var(op, "allocatedStorage");
    if (size && rf_num(size) < rf_num(rf_get(fields, "allocatedStorage")) &&
        may_have_grown(op, item))
        rf_set(arena, fields, "allocatedStorage", size);
    // RDS shows no limit while autoscaling is off.
    if (!rf_get(item, "MaxAllocatedStorage") && wants_no_autoscaling(op, item))
        rf_set(arena, fields, "maxAllocatedStorage", rf_op_var(op, "maxAllocatedStorage"));
    // The baseline is never sent, so a queued change to gp3 may not show it.
    if (has_fixed_performance(item) && rf_num(rf_op_var(op, "iops")) == BASE_IOPS)
        rf_set(arena, fields, "iops", rf_op_var(op, "iops"));
    if (has_fixed_performance(item) &&
        rf_num(rf_op_var(op, "storageThroughput")) == BASE_THROUGHPUT)
        rf_set(arena, fields, "storageThroughput", rf_op_var(op, "storageThroughput"));
}

// The ARN of a replica's source, which may be given by its name.
static const char *source_arn(rf_operation *op, const char *source) {
    if (!source || rf_starts(source, "arn:"))
        return source;
    return rf_format(op->arena, "arn:%s:rds:%s:%s:db:%s", rf_op_text(op, "partition"),
                     rf_op_text(op, "region"), rf_op_text(op, "account"), source);
}

// RDS shows a source in the same region by its name, however it was given.
static bool follows_wanted_source(rf_operation *op, const rf_value *item) {
    const char *wanted = source_arn(op, rf_op_text(op, "replicateSourceDb"));
    const char *shown = source_arn(op, rf_get_str(item, "ReadReplicaSourceDBInstanceIdentifier"));
    return wanted && shown ? strcasecmp(wanted, shown) == 0 : wanted == shown;
}

static bool describe(rf_operation *op, const rf_value *item, rf_value *fields) {
    describe_queued(op->arena, rf_get(item, "PendingModifiedValues"), fields);
    rf_rds_describe(op, fields, rf_true(rf_get(item, "AutoMinorVersionUpgrade")));
    describe_storage(op, item, fields);
    if (follows_wanted_source(op, item))
        rf_set(op->arena, fields, "replicateSourceDb", rf_op_var(op, "replicateSourceDb"));
    return true;
}

// An update of storage must state the size. If the manifest has none, or autoscaling has grown the
// storage past it, the present size is sent.
static void state_size(rf_operation *op, const rf_value *item, rf_value *params) {
    const rf_value *size = rf_get(params, "AllocatedStorage");
    const rf_value *present = rf_rds_coming(item, "AllocatedStorage");
    if (size ? rf_num(size) < rf_num(present) && may_have_grown(op, item)
             : rf_get(params, "Iops") || rf_get(params, "StorageThroughput"))
        rf_set(op->arena, params, "AllocatedStorage", present);
}

// The instance's engine and storage as they will be after the request. A create has no `item`.
static const rf_value *storage_after(rf_arena *arena, const rf_value *item,
                                     const rf_value *params) {
    static const char *const members[] = {"Engine", "StorageType", "AllocatedStorage", "Iops"};
    rf_value *after = rf_object(arena);
    for (size_t i = 0; i < RF_COUNT(members); i++) {
        const rf_value *sent = rf_get(params, members[i]);
        rf_set(arena, after, members[i], sent ? sent : rf_rds_coming(item, members[i]));
    }
    return after;
}

// Other figures are left in the request, so that RDS says why it can't provide them.
static void omit_baseline(rf_arena *arena, rf_value *params) {
    if (rf_num(rf_get(params, "Iops")) == BASE_IOPS)
        rf_set(arena, params, "Iops", NULL);
    if (rf_num(rf_get(params, "StorageThroughput")) == BASE_THROUGHPUT)
        rf_set(arena, params, "StorageThroughput", NULL);
}

// An update of storage with provisioned IOPS must state them. The present figure is kept, unless
// the new storage's baseline is higher.
static void state_iops(rf_arena *arena, const rf_value *after, rf_value *params) {
    const char *type = rf_get_str(after, "StorageType");
    const rf_value *iops = rf_get(after, "Iops");
    if (rf_get(params, "Iops") ||
        !(rf_get(params, "AllocatedStorage") || rf_get(params, "StorageType")))
        return;
    if (rf_eq(type, "gp3")) {
        bool striped = is_striped(engine_of(after), rf_num(rf_get(after, "AllocatedStorage")));
        int base = striped ? STRIPED_BASE_IOPS : BASE_IOPS;
        rf_set(arena, params, "Iops", rf_num(iops) > base ? iops : rf_number(arena, base));
    } else if (rf_eq(type, "io1") || rf_eq(type, "io2")) {
        rf_set(arena, params, "Iops", iops);
    }
}

// What a replica or a restore can't be given, for some engines or in some forms.
static void amend_copy(rf_operation *op, rf_value *params) {
    const char *source = rf_get_str(params, "SourceDBInstanceIdentifier");
    // RDS takes a subnet group for a replica only if the source is given by its ARN.
    if (rf_op_var(op, "replicateSourceDb") && rf_get(params, "DBSubnetGroupName"))
        rf_set_str(op->arena, params, "SourceDBInstanceIdentifier", source_arn(op, source));
    if (!rf_op_var(op, "snapshotIdentifier") && rf_is_zero(rf_op_var(op, "restoreToPointInTime")))
        return;
    if (strcasestr(engine_of(params), "sqlserver"))
        rf_set(op->arena, params, "AllocatedStorage", NULL);
    else if (!strcasestr(engine_of(params), "oracle"))
        rf_set(op->arena, params, "DBName", NULL);
}

static bool amend(rf_operation *op, rf_value *params) {
    const rf_value *item = op->task->type == RF_TASK_CREATE ? NULL : rf_op_var(op, "item");
    if (item)
        state_size(op, item, params);
    const rf_value *after = storage_after(op->arena, item, params);
    if (has_fixed_performance(after))
        omit_baseline(op->arena, params);
    else if (item)
        state_iops(op->arena, after, params);
    if (item) // IOPS that were just added need the size too
        state_size(op, item, params);
    // RDS refuses a limit of 0. An update turns autoscaling off with a limit that equals the size.
    if (rf_get(params, "MaxAllocatedStorage") && wants_no_autoscaling(op, after))
        rf_set(op->arena, params, "MaxAllocatedStorage",
               item ? rf_get(after, "AllocatedStorage") : NULL);
    if (!item)
        amend_copy(op, params);
    return true;
}

// The update of replicateSourceDb.
static bool promote(rf_operation *op, const rf_value *item) {
    if (follows_wanted_source(op, item))
        return true;
    if (rf_op_var(op, "replicateSourceDb"))
        return rf_op_refuse(op, RF_FAULT_INVALID,
                            "an instance that exists can't start to follow a source: remove "
                            "replicateSourceDb, or give a new identifier to make a new replica");
    rf_value *params = rf_op_target(op);
    if (params)
        rf_set(op->arena, params, "BackupRetentionPeriod", rf_op_var(op, "backupRetentionPeriod"));
    return rf_op_step(op, "PromoteReadReplica", params, true);
}

const rf_hooks rf_db_instance_hooks = {.name = "rds.Instance",
                                       .calls = "DescribeDBInstances PromoteReadReplica",
                                       .prepare = prepare,
                                       .fetch = fetch,
                                       .describe = describe,
                                       .amend = amend,
                                       .update = promote};
