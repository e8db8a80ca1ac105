// Hooks for Secrets Manager's secrets, their replicas and their versions.
#include "adapters/aws/hooks/hooks.h"

#include <string.h>

// A client token must have 32 to 64 characters. It also becomes a new version's id.
static const char *request_token(const rf_operation *op) {
    return rf_sha256_hex(op->arena, rf_bytes_of(op->task->token));
}

static bool amend_request(rf_operation *op, rf_value *params) {
    rf_set_str(op->arena, params, "ClientRequestToken", request_token(op));
    return true;
}

// The regions whose replicas must be removed: those that the manifest doesn't list, and those with
// the wrong KMS key, since a replica's key can't be changed.
static const rf_value *spare_regions(rf_operation *op, const rf_value *item,
                                     const rf_value *wanted) {
    rf_value *spare = rf_list(op->arena);
    RF_EACH(replica, rf_get(item, "ReplicationStatus")) {
        const rf_value *region = rf_get(replica->value, "Region");
        const rf_value *want = rf_first_with(wanted, "region", region),
                       *key = rf_get(want, "kmsKeyId");
        if (!want || (!rf_is_zero(key) && !rf_equal(key, rf_get(replica->value, "KmsKeyId"))))
            rf_push(op->arena, spare, region);
    }
    return spare;
}

static bool remove_replicas(rf_operation *op, const rf_value *regions) {
    rf_set(op->arena, op->variables, "regions", regions);
    return rf_op_step(op, "RemoveRegionsFromReplication",
                      rf_op_params(op, "{'SecretId': '$id', 'RemoveReplicaRegions': '$regions'}"),
                      false);
}

static bool update_replicas(rf_operation *op, const rf_value *item) {
    const rf_value *wanted = rf_get(op->task->inputs, "replica");
    const rf_value *spare = spare_regions(op, item, wanted);
    if (rf_count(spare))
        return remove_replicas(op, spare);
    rf_value *missing = rf_list(op->arena), *params = rf_op_target(op);
    RF_EACH(want, wanted) {
        const rf_value *region = rf_get(want->value, "region");
        const rf_value *key = rf_get(want->value, "kmsKeyId");
        rf_value *replica = rf_object(op->arena);
        rf_set(op->arena, replica, "Region", region);
        rf_set(op->arena, replica, "KmsKeyId", rf_is_zero(key) ? NULL : key);
        if (!rf_first_with(rf_get(item, "ReplicationStatus"), "Region", region))
            rf_push(op->arena, missing, replica);
    }
    if (!params || !rf_count(missing))
        return params != NULL;
    rf_set(op->arena, params, "AddReplicaRegions", missing);
    rf_set(op->arena, params, "ForceOverwriteReplicaSecret",
           rf_op_var(op, "forceOverwriteReplicaSecret"));
    return rf_op_step(op, "ReplicateSecretToRegions", params, true);
}

// Replication fails after the call that asked for it has succeeded, and the replica stays listed.
// So a secret counts as failed while a replica that the manifest lists has failed.
static bool describe_secret(rf_operation *op, const rf_value *item, rf_value *fields) {
    enum { LONGEST_REASON = 300 };
    RF_EACH(replica, rf_op_all_with(op, rf_get(item, "ReplicationStatus"), "Status", "Failed")) {
        const rf_value *region = rf_get(replica->value, "Region");
        if (!rf_str(region) || !rf_first_with(rf_op_var(op, "replica"), "region", region))
            continue;
        const char *reason = rf_get_str(replica->value, "StatusMessage");
        rf_set_str(op->arena, fields, RF_FAILED_STATE,
                   rf_format(op->arena, "its replica in %s has failed%s%s", rf_str(region),
                             reason ? ": " : "", rf_one_line(op->arena, reason, LONGEST_REASON)));
        op->presence = RF_PENDING;
        break;
    }
    return true;
}

// A secret can't be deleted while it has replicas.
static bool remove_secret(rf_operation *op, const rf_value *item) {
    const rf_value *replicas = spare_regions(op, item, NULL);
    return rf_count(replicas) ? remove_replicas(op, replicas) : rf_op_delete(op);
}

const rf_hooks rf_secretsmanager_secret_hooks = {
    .name = "secretsmanager.Secret",
    .calls = "RemoveRegionsFromReplication ReplicateSecretToRegions",
    .describe = describe_secret,
    .amend = amend_request,
    .update = update_replicas,
    .remove = remove_secret};

// A version's id is SECRET|VERSION.
static bool prepare_version(rf_operation *op) {
    const char *id = op->task->identity.id, *bar = id ? strrchr(id, '|') : NULL;
    if (!rf_blank(id) && !bar)
        return rf_op_refuse(op, RF_FAULT_INVALID, "its external name must be SECRET|VERSION");
    if (bar)
        rf_set_str(op->arena, op->variables, "secretId",
                   rf_strndup(op->arena, id, (size_t)(bar - id)));
    rf_set_str(op->arena, op->variables, "versionId", bar ? bar + 1 : request_token(op));
    return true;
}

// No call deletes a version, but AWS drops the oldest unlabelled ones, as after many rotations. To
// create such a version again would make its stale value the current one, so it counts as present.
// If it last had a label, the listing only lags.
static const rf_value *dropped_version(rf_operation *op, const rf_value *listing) {
    const rf_value *seen = op->task->observed, *id = rf_op_var(op, "versionId");
    bool was_there = rf_equal(rf_get(seen, "versionId"), id) &&
                     rf_equal(rf_get(seen, "arn"), rf_get(listing, "ARN"));
    bool dropped = was_there && !rf_count(rf_get(seen, "versionStages"));
    return dropped ? rf_with(op->arena, NULL, "VersionId", id) : NULL;
}

// The item is the version, merged with the whole reply, which adds the secret's ARN and Versions.
static bool fetch_version(rf_operation *op, const rf_value **item) {
    if (rf_true(rf_get(op->task->result, "released")))
        return true;
    const rf_reply *reply = rf_op_try_read(op);
    if (!reply || reply->fault)
        return rf_op_missed(op, reply);
    const rf_value *version =
        rf_first_with(rf_get(reply->value, "Versions"), "VersionId", rf_op_var(op, "versionId"));
    version = version ? version : dropped_version(op, reply->value);
    *item = version ? rf_merge(op->arena, reply->value, version) : NULL;
    return true;
}

// AWS moves these two labels itself, so they come off only when another version takes them.
static bool is_moved_by_aws(const char *stage) {
    return rf_eq(stage, "AWSCURRENT") || rf_eq(stage, "AWSPREVIOUS");
}

static bool describe_version(rf_operation *op, const rf_value *item, rf_value *fields) {
    const rf_value *wanted = rf_get(op->task->inputs, "versionStages");
    rf_value *stages = rf_list(op->arena);
    RF_EACH(stage, rf_get(item, "VersionStages"))
        if (!wanted || rf_has_str(wanted, rf_str(stage->value)) ||
            !is_moved_by_aws(rf_str(stage->value)))
            rf_push(op->arena, stages, stage->value);
    rf_set(op->arena, fields, "versionStages", stages);
    return true;
}

static bool move_stage(rf_operation *op, const rf_value *stage, const rf_value *from,
                       const rf_value *to, bool last) {
    rf_value *params = rf_op_target(op);
    if (!params)
        return false;
    rf_set(op->arena, params, "VersionStage", stage);
    rf_set(op->arena, params, "RemoveFromVersionId", from);
    rf_set(op->arena, params, "MoveToVersionId", to);
    return rf_op_step(op, "UpdateSecretVersionStage", params, last);
}

static const rf_value *spare_stages(rf_arena *arena, const rf_value *item, const rf_value *wanted) {
    rf_value *spare = rf_list(arena);
    RF_EACH(stage, rf_get(item, "VersionStages"))
        if (!rf_has_str(wanted, rf_str(stage->value)) && !is_moved_by_aws(rf_str(stage->value)))
            rf_push(arena, spare, stage->value);
    return spare;
}

static const rf_value *holder_of(const rf_value *item, const rf_value *stage) {
    RF_EACH(version, rf_get(item, "Versions"))
        if (rf_has_str(rf_get(version->value, "VersionStages"), rf_str(stage)))
            return rf_get(version->value, "VersionId");
    return NULL;
}

// A rotation changes the password in the database too, so to undo it would lock clients out.
static bool may_take(rf_operation *op, const rf_value *item, const rf_value *stages) {
    if (!rf_first_with(rf_get(item, "Versions"), "VersionId", rf_get(item, "VersionId")))
        return rf_op_refuse(op, RF_FAULT_INVALID,
                            "AWS has dropped this old version, so it can't take a label: remove "
                            "versionStages, or give a new value");
    if (!rf_has_str(stages, "AWSCURRENT"))
        return true;
    const rf_reply *secret = rf_op_try(op, "DescribeSecret", rf_op_target(op));
    if (!secret || (secret->fault && secret->fault != RF_FAULT_DENIED))
        return secret && rf_op_fail(op, secret);
    return secret->fault || !rf_true(rf_get(secret->value, "RotationEnabled")) ||
           rf_op_refuse(op, RF_FAULT_INVALID,
                        "the secret is rotated, and another version is current now: remove "
                        "AWSCURRENT from versionStages");
}

// Staging labels are added before any is removed, since AWS may purge a version without labels.
static bool update_stages(rf_operation *op, const rf_value *item) {
    const rf_value *wanted = rf_get(op->task->inputs, "versionStages");
    const rf_value *own = rf_get(item, "VersionId"), *spare = spare_stages(op->arena, item, wanted);
    rf_value *missing = rf_list(op->arena);
    RF_EACH(stage, wanted)
        if (!rf_equal(holder_of(item, stage->value), own))
            rf_push(op->arena, missing, stage->value);
    bool last = rf_count(missing) + rf_count(spare) == 1;
    if (rf_count(missing))
        return may_take(op, item, missing) &&
               move_stage(op, rf_item(missing, 0), holder_of(item, rf_item(missing, 0)), own, last);
    return !rf_count(spare) || move_stage(op, rf_item(spare, 0), own, NULL, last);
}

// No call deletes a version, so the result records that refold has let go of it.
static bool release_version(rf_operation *op, const rf_value *item) {
    const rf_value *spare = rf_item(spare_stages(op->arena, item, NULL), 0);
    if (spare)
        return move_stage(op, spare, rf_get(item, "VersionId"), NULL, false);
    op->result->result = "{\"released\":true}";
    return true;
}

const rf_hooks rf_secretsmanager_version_hooks = {.name = "secretsmanager.SecretVersion",
                                                  .calls =
                                                      "DescribeSecret UpdateSecretVersionStage",
                                                  .variables = "versionId",
                                                  .prepare = prepare_version,
                                                  .fetch = fetch_version,
                                                  .describe = describe_version,
                                                  .amend = amend_request,
                                                  .update = update_stages,
                                                  .remove = release_version};
