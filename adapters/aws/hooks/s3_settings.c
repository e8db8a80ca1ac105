// A bucket's versioning, encryption, ownership and public access block.
//
// S3 gives every bucket these, and a delete may only bring back what it gave. So a setting in such
// a stock state counts as absent, except between refold's create and its delete, or where an
// external name asks for it.
#include "adapters/aws/hooks/s3_settings.h"

// What a delete records as its result, for the reads that follow it.
#define RESET "{\"reset\":true}"
#define KEPT "{\"kept\":true}"

#define BLOCK "PublicAccessBlockConfiguration"
#define ENCRYPTION_RULES "ServerSideEncryptionConfiguration.Rules"
#define BLOCKED_TYPES ENCRYPTION_RULES "[0].BlockedEncryptionTypes"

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

// Leaves *shown NULL if the bucket, or what is asked of it, is absent.
static bool ask(rf_operation *op, const char *call, const rf_value **shown) {
    const rf_reply *reply = rf_op_try(op, call, rf_op_target(op));
    *shown = reply && !reply->fault ? reply->value : NULL;
    return reply && (!reply->fault || reply->fault == RF_FAULT_ABSENT || rf_op_fail(op, reply));
}

static bool read_setting(rf_operation *op, const rf_value **shown) {
    return ask(op, op->table->read.request.call, shown);
}

static bool is_held(const rf_operation *op) {
    if (rf_blank(op->task->identity.id))
        return op->task->type == RF_TASK_READ && rf_op_var(op, RF_NAME_INPUT);
    return op->task->type != RF_TASK_CREATE && op->task->type != RF_TASK_FIND &&
           !rf_get(op->task->result, "reset");
}

static bool fetch_setting(rf_operation *op, const rf_value **item,
                          bool (*is_stock)(const rf_value *)) {
    if (rf_get(op->task->result, "kept"))
        return true;
    if (!read_setting(op, item))
        return false;
    if (!is_held(op) && is_stock(*item))
        *item = NULL;
    return true;
}

// S3's own deletes leave less than a new bucket has, so the kind's file gives a put instead.
static bool remove_setting(rf_operation *op, const rf_value *item) {
    (void)item;
    bool keeps = rf_true(rf_op_var(op, "skipDestroy"));
    if (!keeps && !rf_op_delete(op))
        return false;
    op->result->result = keeps ? KEPT : RESET;
    return true;
}

static bool blocks_all(const rf_value *item) {
    size_t blocks = 0;
    RF_EACH(each, rf_get(item, BLOCK))
        blocks += rf_true(each->value);
    return blocks == 4;
}

static bool fetch_block(rf_operation *op, const rf_value **item) {
    return fetch_setting(op, item, blocks_all);
}

// S3 turns off whatever it isn't given.
static bool amend_block(rf_operation *op, rf_value *params) {
    const rf_value *shown;
    if (!read_setting(op, &shown))
        return false;
    rf_set(op->arena, params, BLOCK,
           rf_merge(op->arena, rf_get(shown, BLOCK), rf_get(params, BLOCK)));
    return true;
}

const rf_hooks rf_access_block_hooks = {.name = "s3.BucketPublicAccessBlock",
                                        .fetch = fetch_block,
                                        .amend = amend_block,
                                        .remove = remove_setting};

static bool ignores_acls(const rf_value *item) {
    return rf_eq(rf_str(rf_at(item, "OwnershipControls.Rules[0].ObjectOwnership")),
                 "BucketOwnerEnforced");
}

static bool fetch_ownership(rf_operation *op, const rf_value **item) {
    return fetch_setting(op, item, ignores_acls);
}

const rf_hooks rf_ownership_hooks = {
    .name = "s3.BucketOwnershipControls", .fetch = fetch_ownership, .remove = remove_setting};

static bool uses_s3_keys(const rf_value *item) {
    const rf_value *algorithm =
        rf_at(item, ENCRYPTION_RULES "[0].ApplyServerSideEncryptionByDefault.SSEAlgorithm");
    return !algorithm || rf_eq(rf_str(algorithm), "AES256");
}

static bool fetch_encryption(rf_operation *op, const rf_value **item) {
    return fetch_setting(op, item, uses_s3_keys);
}

// The types that are blocked stay so where the manifest doesn't list any.
static bool amend_encryption(rf_operation *op, rf_value *params) {
    static const char member[] = "ServerSideEncryptionConfiguration";
    const rf_value *shown, *sent = rf_s3_without_zeros(op->arena, params);
    if (!read_setting(op, &shown))
        return false;
    if (!rf_at(sent, BLOCKED_TYPES) && rf_at(shown, BLOCKED_TYPES))
        sent = rf_with(op->arena, sent, BLOCKED_TYPES, rf_at(shown, BLOCKED_TYPES));
    rf_set(op->arena, params, member, rf_get(sent, member));
    return true;
}

// A new bucket blocks SSE-C. An older one may not, and stays so unless the manifest had a say.
static bool remove_encryption(rf_operation *op, const rf_value *item) {
    const rf_value *blocked = rf_op_var(op, "rule[0].blockedEncryptionTypes")
                                  ? rf_op_params(op, "{'EncryptionType': ['SSE-C']}")
                                  : rf_at(item, BLOCKED_TYPES);
    const rf_value *params = rf_op_with(op, &op->table->remove.request);
    if (params && blocked)
        params = rf_with(op->arena, params, BLOCKED_TYPES, blocked);
    if (!rf_op_step(op, "PutBucketEncryption", params, true))
        return false;
    op->result->result = RESET;
    return true;
}

const rf_hooks rf_encryption_hooks = {.name = "s3.BucketServerSideEncryptionConfiguration",
                                      .fetch = fetch_encryption,
                                      .amend = amend_encryption,
                                      .remove = remove_encryption};

// A rule is written whole, so a key that it no longer names must show as a difference.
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

// Object Lock turns versioning on and keeps it on, so that is such a bucket's stock state.
static bool may_be_suspended(rf_operation *op, const rf_value *item, bool *may) {
    const rf_value *lock = NULL;
    *may = rf_eq(rf_get_str(item, "Status"), "Enabled");
    if (*may && !ask(op, "GetObjectLockConfiguration", &lock))
        return false;
    *may &= !rf_eq(rf_str(rf_at(lock, "ObjectLockConfiguration.ObjectLockEnabled")), "Enabled");
    return true;
}

static bool fetch_versioning(rf_operation *op, const rf_value **item) {
    bool present = is_held(op);
    if (!read_setting(op, item) || (!present && !may_be_suspended(op, *item, &present)))
        return false;
    if (!present)
        *item = NULL;
    return true;
}

// S3 has no word for Disabled, and may ask for a one-time code whenever MFADelete is sent.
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
    if (!status || rf_eq(status, "Disabled"))
        return true;
    return rf_op_step(op, "PutBucketVersioning",
                      rf_with(op->arena, rf_op_target(op), "VersioningConfiguration.Status",
                              rf_string(op->arena, status)),
                      true);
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
    if (!may_be_suspended(op, item, &suspends))
        return false;
    const rf_value *params = rf_with(op->arena, rf_op_target(op), "VersioningConfiguration.Status",
                                     rf_string(op->arena, "Suspended"));
    if (suspends && !rf_op_step(op, "PutBucketVersioning", params, true))
        return false;
    op->result->result = RESET;
    return true;
}

const rf_hooks rf_versioning_hooks = {.name = "s3.BucketVersioning",
                                      .fetch = fetch_versioning,
                                      .create = create_versioning,
                                      .update = put_versioning,
                                      .remove = remove_versioning};
