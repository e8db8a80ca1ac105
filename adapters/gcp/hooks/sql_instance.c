// A Cloud SQL instance: its labels, which are one of its settings, the values that grow by
// themselves, and its administrator.
#include "adapters/cloud/table/operation.h"

#include <stdlib.h>
#include <string.h>

#define LABELS "settings.userLabels"

static bool is_refolds(const rf_operation *op, const char *label) {
    return (rf_starts(label, "refold-") || rf_starts(label, "crossplane-")) &&
           !rf_get(rf_op_var(op, LABELS), label);
}

static void show_as_given(rf_operation *op, rf_value *fields, const char *path) {
    if (rf_op_var(op, path))
        rf_set_at(op->arena, fields, path, rf_op_var(op, path));
}

// The same for each spelling of a date. Reads drop leading zeros, and show "every year" as year 0.
static double date_number(const char *date) {
    double number = 0;
    for (char *end; !rf_blank(date); date = *end ? end + 1 : end)
        number = number * 100 + (double)strtoul(date, &end, 10);
    return number;
}

static void accept_same_date(rf_operation *op, rf_value *fields, const char *path) {
    if (date_number(rf_op_text(op, path)) == date_number(rf_str(rf_at(fields, path))))
        show_as_given(op, fields, path);
}

// Reads put the project before the name of another instance.
static void accept_bare_name(rf_operation *op, rf_value *fields, const char *path) {
    const char *shown = rf_str(rf_at(fields, path));
    const char *project = rf_format(op->arena, "%s:", rf_op_text(op, "project"));
    if (rf_starts(shown, project) && !rf_eq(shown, rf_op_text(op, path)))
        rf_set_at(op->arena, fields, path, rf_string(op->arena, shown + strlen(project)));
    else if (shown && rf_eq(rf_op_text(op, path), rf_format(op->arena, "%s%s", project, shown)))
        show_as_given(op, fields, path);
}

static bool describe(rf_operation *op, const rf_value *item, rf_value *fields) {
    rf_arena *arena = op->arena;
    rf_value *labels = rf_object(arena);
    RF_EACH(label, rf_at(item, LABELS))
        rf_set(arena, labels, label->key, is_refolds(op, label->key) ? NULL : label->value);
    rf_set_at(arena, fields, LABELS, rf_count(labels) ? labels : NULL);

    if (rf_true(rf_at(fields, "settings.diskAutoresize")) &&
        rf_num(rf_at(fields, "settings.diskSize")) > rf_num(rf_op_var(op, "settings.diskSize")))
        show_as_given(op, fields, "settings.diskSize");
    if (rf_true(rf_at(fields, "settings.readPoolAutoScaleConfig.enabled")))
        show_as_given(op, fields, "nodeCount");
    const char *patch = rf_get_str(item, "maintenanceVersion");
    const char *wanted = rf_op_text(op, "maintenanceVersion");
    if (patch && wanted && strverscmp(patch, wanted) > 0)
        show_as_given(op, fields, "maintenanceVersion");
    if (rf_eq(rf_op_text(op, "databaseVersion"),
              "MYSQL_8_0") && // Google moves the minor version on
        rf_starts(rf_get_str(item, "databaseVersion"), "MYSQL_8_0_"))
        show_as_given(op, fields, "databaseVersion");
    accept_same_date(op, fields, "settings.denyMaintenancePeriod.startDate");
    accept_same_date(op, fields, "settings.denyMaintenancePeriod.endDate");
    accept_bare_name(op, fields, "masterInstanceName");
    accept_bare_name(op, fields, "replicationCluster.failoverDrReplicaName");
    return true;
}

static void amend_create(rf_operation *op, rf_value *body) {
    rf_set_at(op->arena, body, LABELS, // the owner tags took the place of the manifest's labels
              rf_merge(op->arena, rf_at(body, LABELS), rf_op_var(op, LABELS)));
    if (rf_op_var(op, "masterInstanceName")) // a replica takes it only once it exists
        rf_set_at(op->arena, body, "settings.backupConfiguration.binaryLogEnabled", NULL);
    if (!rf_true(rf_at(body, "settings.autoUpgradeEnabled"))) // only MySQL 8 takes it at all
        rf_set_at(op->arena, body, "settings.autoUpgradeEnabled", NULL);
}

// Sends only the settings that differ. Some can't be sent again even unchanged, and a disk that has
// grown can't be sent its old size.
static void amend_settings(rf_operation *op, rf_value *body) {
    rf_arena *arena = op->arena;
    const rf_value *now = rf_op_var(op, "item.settings");
    rf_value *settings = rf_edit(arena, rf_get(body, "settings"));
    const rf_value *edition = rf_get(settings, "edition"); // a new one needs the tier beside it
    bool moves = edition && !rf_equal(edition, rf_op_var(op, "shown.settings.edition"));
    RF_EACH(each, rf_get(body, "settings"))
        if (!rf_count(each->value) && !moves && rf_equal(each->value, rf_get(now, each->key)))
            rf_set(arena, settings, each->key, NULL);
    if (rf_equal(rf_op_var(op, "shown.settings.diskSize"), rf_op_var(op, "settings.diskSize")))
        rf_set(arena, settings, "dataDiskSizeGb", NULL);
    if (rf_is(rf_at(settings, "denyMaintenancePeriods[0].startDate"), RF_NULL))
        rf_set(arena, settings, "denyMaintenancePeriods", rf_list(arena));
    if (rf_get(settings, "userLabels")) { // a patch merges maps
        rf_value *labels = rf_edit(arena, rf_get(settings, "userLabels"));
        RF_EACH(label, rf_op_var(op, "shown." LABELS))
            if (!rf_get(labels, label->key))
                rf_set(arena, labels, label->key, rf_null());
        rf_set(arena, settings, "userLabels", labels);
    }
    rf_set(arena, settings, "settingsVersion", rf_get(now, "settingsVersion"));
    rf_set(arena, body, "settings", settings);
}

// A create on a network without a connection may fail late, and leave a failed instance behind.
// If the network can't be read, as may be so in a shared VPC, Cloud SQL decides.
static bool network_is_connected(rf_operation *op, const rf_value *body) {
    static const char between[] = "/global/networks/";
    const char *path = rf_str(rf_at(body, "settings.ipConfiguration.privateNetwork"));
    const char *end = rf_starts(path, "projects/") ? strstr(path, between) : NULL;
    const char *start = end ? path + strlen("projects/") : NULL;
    if (!end || end < start)
        return true;
    rf_value *params = rf_object(op->arena);
    rf_set_str(op->arena, params, "project", rf_strndup(op->arena, start, (size_t)(end - start)));
    rf_set_str(op->arena, params, "network", end + strlen(between));
    const rf_reply *reply = rf_op_try(op, "compute.networks.get", params);
    if (!reply || reply->fault)
        return reply != NULL;
    RF_EACH(peering, rf_op_all_with(op, rf_get(reply->value, "peerings"), "state", "ACTIVE"))
        if (rf_ends(rf_get_str(peering->value, "name"), "-googleapis-com"))
            return true;
    return rf_op_refuse(op, RF_FAULT_NOT_YET,
                        "%s has no private services connection yet; if this lasts, give it a "
                        "servicenetworking Connection",
                        path);
}

static bool amend(rf_operation *op, rf_value *params) {
    rf_value *body = rf_edit(op->arena, rf_get(params, "body"));
    if (op->task->type == RF_TASK_CREATE)
        amend_create(op, body);
    else if (rf_get(body, "settings"))
        amend_settings(op, body);
    rf_set(op->arena, params, "body", body);
    return op->task->type != RF_TASK_CREATE || network_is_connected(op, body);
}

static const rf_value *administrator_of(rf_operation *op, const rf_value *item) {
    const char *version = rf_get_str(item, "databaseVersion");
    return rf_op_params(op, rf_starts(version, "MYSQL")      ? "{'name': 'root', 'host': '%'}"
                            : rf_starts(version, "POSTGRES") ? "{'name': 'postgres'}"
                                                             : "{'name': 'sqlserver'}");
}

// Makes the updates removeOpenRoot and rootPassword.
static bool update_administrator(rf_operation *op, const rf_value *item) {
    rf_arena *arena = op->arena;
    const rf_value *user = administrator_of(op, item), *host = rf_get(user, "host");
    const rf_value *password = rf_op_var(op, "rootPasswordSecretRef");
    bool removes = rf_eq(op->task->call, "removeOpenRoot");
    if (removes ? !host || password || rf_get(item, "masterInstanceName") : !password)
        return true;
    const rf_value *users = rf_op_read(op, "sql.users.list", rf_op_target(op));
    if (!users)
        return false;
    users = rf_op_all_with(op, rf_get(users, "items"), "name", rf_get_str(user, "name"));
    bool exists = host ? rf_first_with(users, "host", host) != NULL : rf_count(users) > 0;
    rf_value *params = rf_merge(arena, rf_op_target(op), exists ? user : rf_object(arena));
    if (removes)
        return !exists || rf_op_step_on_part(op, "sql.users.delete", params, true);
    rf_set(arena, params, "body", rf_with(arena, user, "password", password));
    if (exists)
        return rf_op_step_on_part(op, "sql.users.update", params, true);
    return rf_op_step_on_part(op, "sql.users.insert", params, true);
}

const rf_hooks rf_gcp_sql_instance_hooks = {
    .name = "sql_instance",
    .calls = "compute.networks.get sql.users.delete sql.users.insert "
             "sql.users.list sql.users.update",
    .describe = describe,
    .amend = amend,
    .update = update_administrator};
