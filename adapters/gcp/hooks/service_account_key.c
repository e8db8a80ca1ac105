// Creates a service account's key, or uploads the public half of one.
#include "adapters/cloud/table/operation.h"

#include <string.h>

// Google gives the key's file in base64. A PKCS #12 file is no text, so it stays encoded.
static const rf_value *secrets_in(rf_arena *arena, const rf_value *key) {
    const char *encoded = rf_get_str(key, "privateKeyData");
    rf_value *secrets = rf_object(arena);
    rf_bytes file;
    rf_set_str(arena, secrets, "privateKey", encoded);
    if (encoded && rf_unbase64(arena, encoded, &file) && strlen(file.data) == file.size &&
        rf_is_utf8(file))
        rf_set_str(arena, secrets, "decodedPrivateKey", file.data);
    return secrets;
}

static bool create_key(rf_operation *op) {
    const rf_write_step *step = &op->table->create;
    bool uploads = rf_op_var(op, "publicKeyData");
    const char *call = uploads ? "iam.projects.serviceAccounts.keys.upload" : step->request.call;
    rf_value *body = rf_op_send_fields(op, rf_object(op->arena), op->variables, RF_IN_CREATE, NULL);
    const rf_value *params = rf_op_with(op, &step->request);
    const rf_value *key =
        params ? rf_op_write(op, call, rf_op_with_body(op, step, params, body)) : NULL;
    if (op->result->fault == RF_FAULT_ABSENT) // the account may be too new to be seen
        op->result->fault = RF_FAULT_NOT_YET;
    if (!key)
        return false;
    rf_op_identify(op, key, op->table->id, &op->result->found);
    if (rf_blank(op->result->found.id) || (!uploads && !rf_get(key, "privateKeyData")))
        return rf_op_refuse(op, RF_FAULT_UNKNOWN, "%s: the reply has no key", call);
    op->result->result = rf_json(op->arena, secrets_in(op->arena, key));
    return true;
}

const rf_hooks rf_gcp_service_account_key_hooks = {.name = "service_account_key",
                                                   .calls =
                                                       "iam.projects.serviceAccounts.keys.upload",
                                                   .create = create_key};
