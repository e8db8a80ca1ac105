// Hooks for a bucket's encryption and versioning, where the form `setting` isn't enough.
#include "adapters/aws/hooks/s3/s3.h"
#include "adapters/cloud/forms/setting.h"

const rf_value *rf_s3_without_zeros(rf_arena *arena, const rf_value *value) {
    if (!rf_count(value))
        return value;
    rf_value *kept = rf_is(value, RF_LIST) ? rf_list(arena) : rf_object(arena);
    RF_EACH(entry, value) {
        const rf_value *inner =
            rf_eq(entry->key, "Tags") ? entry->value : rf_s3_without_zeros(arena, entry->value);
        if (!entry->key || !rf_is_zero(inner))
            rf_add_unsorted(arena, kept, entry->key, inner);
    }
    return kept;
}

// tidy_encryption gives omitted members their zero values, which S3 refuses, so drop them here.
static bool amend_encryption(rf_operation *op, rf_value *params) {
    *params = *rf_s3_without_zeros(op->arena, params);
    return true;
}

// A delete restores a new bucket's encryption settings. If the manifest set blockedEncryptionTypes,
// that includes blocking SSE-C. Otherwise the bucket keeps its present blocked types.
static bool remove_encryption(rf_operation *op, const rf_value *item) {
    rf_set(op->arena, op->variables, "blockedTypes",
           rf_op_var(op, "rule[0].blockedEncryptionTypes")
               ? rf_op_params(op, "{'EncryptionType': ['SSE-C']}")
               : rf_at(item, "ServerSideEncryptionConfiguration.Rules[0].BlockedEncryptionTypes"));
    return rf_op_delete(op);
}

const rf_hooks rf_encryption_hooks = {.name = "s3.BucketServerSideEncryptionConfiguration",
                                      .variables = "blockedTypes",
                                      .amend = amend_encryption,
                                      .remove = remove_encryption};

// Gives omitted members their zero values. A write replaces the whole rule, so a KMS key that was
// removed from the manifest must show up as a difference.
static void tidy_encryption(rf_arena *arena, rf_value *inputs) {
    const rf_value *blank =
        rf_json_read(arena, "{\"applyServerSideEncryptionByDefault\": {\"kmsMasterKeyId\": \"\"},"
                            "\"bucketKeyEnabled\": false}");
    rf_value *rules = rf_list(arena);
    RF_EACH(rule, rf_get(inputs, "rule"))
        rf_push(arena, rules, rf_merge(arena, blank, rf_s3_without_zeros(arena, rule->value)));
    if (rf_count(rules))
        rf_set(arena, inputs, "rule", rules);
}

const rf_rules rf_encryption_rules = {"s3.BucketServerSideEncryptionConfiguration", NULL,
                                      tidy_encryption};

// Sets *may if versioning is enabled and can be suspended. Object Lock enables versioning
// permanently, so for a locked bucket Enabled counts as the stock value (see forms/setting.h).
static bool may_be_suspended(rf_operation *op, const rf_value *item, bool *may) {
    *may = rf_eq(rf_get_str(item, "Status"), "Enabled");
    if (!*may)
        return true;
    const rf_reply *lock = rf_op_try(op, "GetObjectLockConfiguration", rf_op_target(op));
    if (!lock || lock->fault)
        return rf_op_missed(op, lock);
    *may =
        !rf_eq(rf_str(rf_at(lock->value, "ObjectLockConfiguration.ObjectLockEnabled")), "Enabled");
    return true;
}

static bool fetch_versioning(rf_operation *op, const rf_value **item) {
    bool present = rf_setting_is_held(op);
    if (!rf_op_fetch_plainly(op, item) || (!present && !may_be_suspended(op, *item, &present)))
        return false;
    if (!present)
        *item = NULL;
    return true;
}

static bool send_status(rf_operation *op, const char *status) {
    return rf_op_step(op, "PutBucketVersioning",
                      rf_with(op->arena, rf_op_target(op), "VersioningConfiguration.Status",
                              rf_string(op->arena, status)),
                      true);
}

// S3's API has no status Disabled, so that status sends nothing. MFADelete is never sent either,
// because S3 may then ask for a one-time code.
static bool put_versioning(rf_operation *op, const rf_value *item) {
    const char *status = rf_op_text(op, "versioningConfiguration.status");
    const char *mfa = rf_op_text(op, "versioningConfiguration.mfaDelete");
    const char *had = rf_get_str(item, "Status");
    if (mfa && rf_eq(mfa, "Enabled") != rf_eq(rf_get_str(item, "MFADelete"), "Enabled"))
        return rf_op_refuse(op, RF_FAULT_INVALID,
                            "only the root user can change mfaDelete, with a one-time code: "
                            "run `aws s3api put-bucket-versioning --mfa`, or remove the field");
    if (rf_eq(status, "Disabled") && had)
        return rf_op_refuse(op, RF_FAULT_INVALID,
                            "a bucket that has had versioning can't go back to Disabled: set "
                            "the status to Suspended");
    return !status || rf_eq(status, "Disabled") || send_status(op, status);
}

static bool create_versioning(rf_operation *op) {
    if (!rf_op_vacant(op))
        return false;
    const rf_value *shown = rf_op_read(op, "GetBucketVersioning", rf_op_target(op));
    if (!shown || !put_versioning(op, shown))
        return false;
    rf_op_identify(op, NULL, op->table->id, &op->result->found);
    return true;
}

static bool remove_versioning(rf_operation *op, const rf_value *item) {
    bool suspends;
    return may_be_suspended(op, item, &suspends) && (!suspends || send_status(op, "Suspended"));
}

const rf_hooks rf_versioning_hooks = {
    .name = "s3.BucketVersioning",
    .calls = "GetBucketVersioning GetObjectLockConfiguration PutBucketVersioning",
    .fetch = fetch_versioning,
    .create = create_versioning,
    .update = put_versioning,
    .remove = remove_versioning};
