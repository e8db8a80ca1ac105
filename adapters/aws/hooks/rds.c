// Database instances. A change may wait for the maintenance window, and counts as made meanwhile.
#include "adapters/aws/hooks/hooks.h"
#include "refold/meaning.h"

#include <string.h>

#define LOGS "enabledCloudwatchLogsExports"

static bool prepare(rf_operation *op) {
    const char *id = rf_op_text(op, "id");
    return !id || rf_starts(id, "db-") ||
           rf_op_refuse(op, RF_FAULT_INVALID,
                        "the external name %s is no resource id: put the name in identifier, "
                        "and the instance's DbiResourceId (db-...) in the annotation",
                        id);
}

// Leaves *item alone if nothing that the call lists is this instance.
static bool look(rf_operation *op, const rf_value *params, const char *uid, const rf_value **item) {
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

// An instance that someone has renamed keeps its id and tags. If it passed for deleted, an empty
// database would take its name.
static bool fetch(rf_operation *op, const rf_value **item) {
    if (!look(op, rf_op_with(op, &op->table->read.request), NULL, item))
        return false;
    const char *by_id = "{'Filters': [{'Name': 'dbi-resource-id', 'Values': ['$id']}]}";
    return *item || !rf_op_var(op, "id") || rf_blank(op->task->owner_tags.uid) ||
           look(op, rf_op_params(op, by_id), op->task->owner_tags.uid, item);
}

static void describe_pending(rf_operation *op, const rf_value *item, rf_value *fields) {
    const rf_value *pending = rf_get(item, "PendingModifiedValues");
    const rf_field *all = &op->kind->for_provider;
    for (const rf_field *field = all->fields; field < all->fields + all->field_count; field++) {
        const rf_value *value = rf_op_read_field(op, field, pending);
        if (value && field->update && !rf_is(value, RF_LIST))
            rf_set(op->arena, fields, field->name, value);
    }
    if (rf_get(pending, "DBSubnetGroupName"))
        rf_set(op->arena, fields, "dbSubnetGroupName", rf_get(pending, "DBSubnetGroupName"));
}

static void describe_secret(rf_operation *op, const rf_value *secret, rf_value *fields) {
    rf_arena *arena = op->arena;
    rf_set(arena, fields, "manageMasterUserPassword", rf_bool(secret != NULL));
    if (!secret)
        return;
    rf_value *shown = rf_object(arena), *list = rf_list(arena);
    rf_set(arena, shown, "kmsKeyId", rf_get(secret, "KmsKeyId"));
    rf_set(arena, shown, "secretArn", rf_get(secret, "SecretArn"));
    rf_set(arena, shown, "secretStatus", rf_get(secret, "SecretStatus"));
    rf_push(arena, list, shown);
    rf_set(arena, fields, "masterUserSecret", list);
}

// 16 stands for any 16.x, and so does 16.3 once RDS has moved past it: there is no way back.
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
    describe_pending(op, item, fields);
    describe_secret(op, rf_get(item, "MasterUserSecret"), fields);
    const char *version = rf_op_text(op, "engineVersion");
    if (version_fits(op, item, version, rf_get_str(fields, "engineVersion")))
        rf_set_str(arena, fields, "engineVersion", version);
    // Storage that grew by itself can't shrink.
    const rf_value *size = rf_op_var(op, "allocatedStorage");
    if (size && rf_num(rf_get(item, "MaxAllocatedStorage")) > 0 &&
        rf_num(size) < rf_num(rf_get(fields, "allocatedStorage")))
        rf_set(arena, fields, "allocatedStorage", size);
    return true;
}

// The inputs that the instance doesn't satisfy. RDS refuses some values even when they are as now.
static rf_value *changed_settings(rf_operation *op, const rf_value *item) {
    rf_value *have = rf_object(op->arena), *changed = rf_object(op->arena);
    const rf_field *first = op->kind->for_provider.fields;
    const rf_field *end = first + op->kind->for_provider.field_count;
    for (const rf_field *field = first; field < end; field++)
        rf_set(op->arena, have, field->name, rf_op_read_field(op, field, item));
    (void)describe(op, item, have);
    for (const rf_field *field = first; field < end; field++) {
        const rf_value *want = rf_get(op->task->inputs, field->name);
        if (want && rf_eq(field->update, "settings") &&
            !rf_satisfies(op->arena, field, want, rf_get(have, field->name)))
            rf_set(op->arena, changed, field->name, want);
    }
    return changed;
}

// RDS takes some settings only together with others.
static void add_companions(rf_operation *op, rf_value *changed) {
    static const char *const groups[][6] = {
        {"allocatedStorage", "storageType", "iops", "storageThroughput"},
        {"monitoringInterval", "monitoringRoleArn"},
        {"performanceInsightsEnabled", "performanceInsightsKmsKeyId",
         "performanceInsightsRetentionPeriod", "databaseInsightsMode"},
        {"manageMasterUserPassword", "masterUserSecretKmsKeyId"},
        {"domain", "domainAuthSecretArn", "domainDnsIps", "domainFqdn", "domainIamRoleName",
         "domainOu"},
    };
    for (size_t i = 0; i < RF_COUNT(groups); i++) {
        bool touched = false;
        for (size_t j = 0; j < RF_COUNT(groups[i]) && groups[i][j]; j++)
            touched |= rf_get(changed, groups[i][j]) != NULL;
        for (size_t j = 0; touched && j < RF_COUNT(groups[i]) && groups[i][j]; j++)
            rf_set(op->arena, changed, groups[i][j], rf_get(op->task->inputs, groups[i][j]));
    }
}

static const rf_value *with_log_changes(rf_operation *op, const rf_value *params,
                                        const rf_value *item) {
    const rf_value *want = rf_op_var(op, LOGS);
    const rf_value *have = rf_get(item, "EnabledCloudwatchLogsExports");
    params = rf_with(op->arena, params, "CloudwatchLogsExportConfiguration.EnableLogTypes",
                     rf_strings_without(op->arena, want, have));
    return rf_with(op->arena, params, "CloudwatchLogsExportConfiguration.DisableLogTypes",
                   rf_strings_without(op->arena, have, want));
}

static bool update(rf_operation *op, const rf_value *item) {
    rf_arena *arena = op->arena;
    rf_value *changed = changed_settings(op, item);
    bool settings = rf_eq(op->task->call, "settings");
    if (settings ? !rf_count(changed) : !rf_op_var(op, "passwordSecretRef"))
        return true;
    add_companions(op, changed);
    if (rf_get(changed, "allocatedStorage") &&
        rf_num(rf_get(changed, "allocatedStorage")) < rf_num(rf_get(item, "AllocatedStorage")) &&
        rf_num(rf_get(item, "MaxAllocatedStorage")) > 0)
        rf_set(arena, changed, "allocatedStorage", rf_get(item, "AllocatedStorage"));
    rf_value *params = rf_op_send_fields(
        op, rf_op_target(op), settings ? changed : op->task->inputs, RF_IN_UPDATE, op->task->call);
    if (!params)
        return false;
    rf_set(arena, params, "ApplyImmediately", rf_bool(rf_true(rf_op_var(op, "applyImmediately"))));
    if (rf_get(params, "EngineVersion"))
        rf_set(arena, params, "AllowMajorVersionUpgrade",
               rf_op_var(op, "allowMajorVersionUpgrade"));
    bool logs = settings && rf_get(changed, LOGS);
    return rf_op_step(op, "ModifyDBInstance", logs ? with_log_changes(op, params, item) : params,
                      true);
}

static bool remove_instance(rf_operation *op, const rf_value *item) {
    if (rf_eq(rf_get_str(item, "DBInstanceStatus"), "deleting"))
        return true;
    rf_value *params =
        rf_op_send_fields(op, rf_op_target(op), op->task->inputs, RF_IN_DELETE, NULL);
    if (!params)
        return false;
    if (!rf_true(rf_op_var(op, "skipFinalSnapshot"))) {
        const rf_value *snapshot = rf_op_var(op, "finalSnapshotIdentifier");
        if (!snapshot)
            return rf_op_refuse(op, RF_FAULT_INVALID,
                                "deleting the database loses its data: give "
                                "finalSnapshotIdentifier, or set skipFinalSnapshot: true");
        rf_set(op->arena, params, "FinalDBSnapshotIdentifier", snapshot);
    }
    return rf_op_step(op, "DeleteDBInstance", params, true);
}

const rf_hooks rf_db_instance_hooks = {.name = "rds.Instance",
                                       .prepare = prepare,
                                       .fetch = fetch,
                                       .describe = describe,
                                       .update = update,
                                       .remove = remove_instance};
