// Hooks for KMS keys, and the names by which other kinds refer to a key.
#include "adapters/aws/hooks/hooks.h"

#include <string.h>

bool rf_kms_is_alias(const char *given) {
    return given && (rf_starts(given, "alias/") || strstr(given, ":alias/"));
}

bool rf_kms_may_name(rf_arena *arena, const char *given, const char *arn) {
    return given && arn &&
           (rf_kms_is_alias(given) || rf_ends(arn, rf_format(arena, ":key/%s", given)));
}

// KMS has no filter by tag, so every key's tags are read.
static bool seek_keys(rf_operation *op, const rf_value *tags, rf_value *ids) {
    const rf_value *listing = rf_op_read(op, "ListKeys", rf_op_params(op, "{'Limit': 1000}"));
    if (!listing)
        return false;
    const rf_reply *denial = NULL;
    bool whole = true, any_read = false;
    RF_EACH(key, rf_get(listing, "Keys")) {
        const rf_value *key_id = rf_get(key->value, "KeyId");
        const rf_reply *reply =
            rf_op_try(op, "ListResourceTags", rf_with(op->arena, NULL, "KeyId", key_id));
        whole &= reply != NULL;
        if (!reply || reply->fault == RF_FAULT_ABSENT)
            continue;
        // Other people's keys may deny refold access.
        if (reply->fault == RF_FAULT_DENIED) {
            denial = reply;
            continue;
        }
        if (reply->fault)
            return rf_op_fail(op, reply);
        any_read = true;
        if (rf_op_carries(op, reply->value, tags))
            rf_push(op->arena, ids, key_id);
    }
    return whole && (any_read || !denial || rf_op_fail(op, denial));
}

// If a repeated create made duplicates, every worker picks the one with the lowest id.
static bool find_by_token(rf_operation *op, const char **id) {
    const rf_value *token = rf_string(op->arena, op->task->owner_tags.token);
    rf_value *ids = rf_list(op->arena);
    if (!seek_keys(op, rf_with(op->arena, NULL, RF_TAG_TOKEN, token), ids))
        return false;
    *id = rf_str(rf_item(rf_sorted_strings(op->arena, ids, NULL), 0));
    return true;
}

static bool fetch_key(rf_operation *op, const rf_value **item) {
    const char *id = rf_op_text(op, "id");
    bool searches = !id && op->task->type == RF_TASK_FIND && !rf_blank(op->task->owner_tags.token);
    if (searches && !find_by_token(op, &id))
        return false;
    if (!id)
        return true;
    const rf_reply *reply =
        rf_op_try(op, "DescribeKey", rf_with(op->arena, NULL, "KeyId", rf_string(op->arena, id)));
    if (!reply || reply->fault)
        return rf_op_missed(op, reply);
    const rf_value *key = rf_get(reply->value, "KeyMetadata");
    // An alias or an ARN would give one key several identities.
    if (!rf_eq(rf_get_str(key, "KeyId"), id))
        return rf_op_refuse(op, RF_FAULT_INVALID,
                            "%s is not a key id; set crossplane.io/external-name to %s", id,
                            rf_text_of(op->arena, rf_get(key, "KeyId")));
    // PendingDeletion and PendingReplicaDeletion last for days, so such a key counts as absent.
    if (!rf_ends(rf_get_str(key, "KeyState"), "Deletion"))
        *item = key;
    return true;
}

// KMS shows no period for a key that doesn't rotate, so show the manifest's period, or else 365.
static bool describe_key(rf_operation *op, const rf_value *item, rf_value *fields) {
    if (!rf_true(rf_get(item, "KeyRotationEnabled"))) {
        const rf_value *given = rf_op_var(op, "rotationPeriodInDays");
        rf_set(op->arena, fields, "rotationPeriodInDays",
               given ? given : rf_number(op->arena, 365));
    }
    return true;
}

// Upstream has no field for the key's Origin, so it is derived from the custom key store's fields.
static bool amend_key(rf_operation *op, rf_value *params) {
    if (rf_get(params, "CustomKeyStoreId"))
        rf_set_str(op->arena, params, "Origin",
                   rf_get(params, "XksKeyId") ? "EXTERNAL_KEY_STORE" : "AWS_CLOUDHSM");
    return true;
}

static bool rotation_differs(rf_operation *op, const rf_value *status, bool rotates) {
    const rf_value *period = rf_op_var(op, "rotationPeriodInDays");
    return rotates != rf_true(rf_get(status, "KeyRotationEnabled")) ||
           (rotates && period && !rf_equal(period, rf_get(status, "RotationPeriodInDays")));
}

// Rotation can be changed only while the key is enabled. So one update sets both: it enables the
// key before a change of rotation, or disables it afterwards.
static bool update_state(rf_operation *op, const rf_value *key) {
    const rf_value *status = rf_op_complete(op, key);
    if (!status)
        return false;
    const rf_value *enable = rf_op_var(op, "isEnabled"),
                   *rotate = rf_op_var(op, "enableKeyRotation");
    bool toggles = enable && rf_true(enable) != rf_true(rf_get(key, "Enabled"));
    bool rotates = rf_true(rotate ? rotate : rf_get(status, "KeyRotationEnabled"));
    // This read may lag, and both calls are safe to repeat, so a switch that is asked for is sent.
    const rf_value *asked = rf_get(op->task->changes, "enableKeyRotation");
    bool switches =
        asked && rf_true(rf_get(asked, "from")) != rotates &&
        !rf_has_str(op->task->steps_taken, rotates ? "EnableKeyRotation" : "DisableKeyRotation");
    bool changes_rotation = switches || rotation_differs(op, status, rotates);
    if (toggles && rf_true(enable))
        return rf_op_step(op, "EnableKey", rf_op_target(op), !changes_rotation);
    if (changes_rotation && rotates)
        return rf_op_step(op, "EnableKeyRotation", rf_op_update_params(op), !toggles);
    if (changes_rotation)
        return rf_op_step(op, "DisableKeyRotation", rf_op_target(op), !toggles);
    return !toggles || rf_op_step(op, "DisableKey", rf_op_target(op), true);
}

const rf_hooks rf_kms_key_hooks = {.name = "kms.Key",
                                   .calls = "DescribeKey DisableKey DisableKeyRotation EnableKey "
                                            "EnableKeyRotation ListKeys ListResourceTags",
                                   .fetch = fetch_key,
                                   .seek = seek_keys,
                                   .describe = describe_key,
                                   .amend = amend_key,
                                   .update = update_state};
