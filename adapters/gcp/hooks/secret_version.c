// What a secret's version needs beyond its table: its payload, and the deletion policy DISABLE.
#include "adapters/cloud/forms/kept.h"
#include "adapters/cloud/interpreter/interpreter.h"

#include <string.h>

#define ACCESS "secretmanager.projects.secrets.versions.access"
#define DISABLE "secretmanager.projects.secrets.versions.disable"

// The value in base64, as the API has it.
static const char *payload_of(rf_operation *op) {
    const char *given = rf_op_text(op, "secretDataSecretRef");
    rf_bytes bytes = rf_bytes_of(given);
    if (!given)
        rf_op_refuse(op, RF_FAULT_INVALID, "give secretDataSecretRef a value that isn't empty");
    else if (rf_true(rf_op_var(op, "isSecretDataBase64")) && !rf_unbase64(op->arena, given, &bytes))
        rf_op_refuse(op, RF_FAULT_INVALID, "the value isn't base64; remove isSecretDataBase64");
    return op->result->fault ? NULL : rf_base64(op->arena, bytes);
}

static bool amend(rf_operation *op, rf_value *params) {
    if (op->task->type != RF_TASK_CREATE)
        return true;
    const char *payload = payload_of(op);
    rf_set_at(op->arena, params, "body.payload.data", rf_string(op->arena, payload));
    return payload != NULL;
}

// After a lost reply, the one new version may be another writer's. Its value tells.
static bool disown_other_value(rf_operation *op) {
    const rf_value *reply = rf_op_read(op, ACCESS, rf_op_target(op));
    const char *payload = reply ? payload_of(op) : NULL;
    if (!payload)
        return false;
    const char *shown = rf_str(rf_at(reply, "payload.data"));
    if (!shown)
        return rf_op_refuse(op, RF_FAULT_UNKNOWN, ACCESS ": the reply has no payload");
    if (!rf_eq(shown, payload))
        op->result->found = (rf_found){.observation.presence = RF_ABSENT};
    return rf_eq(shown, payload);
}

static bool describe(rf_operation *op, const rf_value *item, rf_value *fields) {
    const char *slash = strrchr(rf_bytes_of(rf_get_str(item, "name")).data, '/');
    rf_set_str(op->arena, fields, "version", slash ? slash + 1 : NULL);
    return op->task->type != RF_TASK_FIND || !rf_op_lacks_id(op) || disown_other_value(op);
}

static bool remove_version(rf_operation *op, const rf_value *item) {
    (void)item;
    if (!rf_eq(rf_op_text(op, "deletionPolicy"), "DISABLE"))
        return rf_op_delete(op);
    return rf_op_write(op, DISABLE, rf_op_target(op)) && rf_op_keep(op);
}

const rf_hooks rf_gcp_secret_version_hooks = {.name = "secret_version",
                                              .calls =
                                                  "secretmanager.projects.secrets.versions.access "
                                                  "secretmanager.projects.secrets.versions.disable",
                                              .skips_read = true,
                                              .amend = amend,
                                              .describe = describe,
                                              .remove = remove_version};
