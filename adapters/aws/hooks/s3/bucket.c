// Hooks for S3 buckets, whose names are shared with every account.
#include "adapters/aws/fault.h"
#include "adapters/aws/hooks/s3/s3.h"
#include "adapters/cloud/provider.h"

#include <string.h>

enum { MOVED_PERMANENTLY = 301, MOST_BUCKETS_A_PAGE = 10000 };

// S3 gives the same error for another account's bucket, for a bucket of this account that refold
// may not read, and for one in another region. Only the account's own listing tells them apart.
static bool explain_refusal(rf_operation *op, const rf_reply *refusal) {
    const rf_reply *ours =
        rf_op_try(op, "ListBuckets", rf_op_params(op, "{'Prefix': '$_name', 'MaxBuckets': 1000}"));
    if (!ours)
        return false;
    if (ours->fault)
        return rf_op_fail(op, ours->fault == RF_FAULT_DENIED ? refusal : ours);
    const rf_value *bucket =
        rf_first_with(rf_get(ours->value, "Buckets"), "Name", rf_op_var(op, RF_NAME_INPUT));
    if (!bucket) {
        op->presence = RF_FOREIGN;
        return true;
    }
    const char *region = rf_get_str(bucket, "BucketRegion");
    if (!region || rf_eq(region, rf_op_text(op, "region")))
        return rf_op_fail(op, refusal);
    return rf_op_refuse(op, RF_FAULT_INVALID,
                        "bucket %s exists in %s: give that region, or another name",
                        rf_op_text(op, RF_NAME_INPUT), region);
}

// GetBucketTagging also shows whether the bucket exists. Unlike HeadBucket, it gives an error code
// when it fails.
static bool fetch_bucket(rf_operation *op, const rf_value **item) {
    const rf_reply *reply = rf_op_try(op, "GetBucketTagging", rf_op_target(op));
    if (!reply)
        return false;
    if (!reply->fault || rf_eq(reply->code, "NoSuchTagSet")) {
        *item = reply->fault ? rf_object(op->arena) : reply->value;
        return true;
    }
    if (rf_eq(reply->code, "NoSuchBucket"))
        return true;
    if (rf_eq(reply->code, "AccessDenied") || rf_eq(reply->code, "AllAccessDisabled") ||
        rf_eq(reply->code, "AuthorizationHeaderMalformed") || reply->status == MOVED_PERMANENTLY)
        return explain_refusal(op, reply);
    return rf_op_fail(op, reply);
}

// If the tagging API gave the bucket's tags, a sweep only has to confirm that the bucket exists. It
// looks in the first page of ListBuckets, and reads the bucket singly if it isn't there.
static bool recall_bucket(rf_operation *op, const rf_value **items) {
    if (!op->listed_tags)
        return true;
    const rf_value *index = rf_job_memo(op->job, "buckets");
    if (!index) {
        size_t most = rf_job_peer_count(op->job) * RF_MOST_LISTED_PER_PEER;
        most = most < MOST_BUCKETS_A_PAGE ? most : MOST_BUCKETS_A_PAGE;
        rf_set(op->arena, op->variables, "most", rf_number(op->arena, (double)most));
        const rf_reply *reply =
            rf_op_try_page(op, "ListBuckets",
                           rf_op_params(op, "{'BucketRegion': '$region', 'MaxBuckets': '$most'}"));
        if (!reply)
            return false;
        index = rf_group_by(rf_job_batch_arena(op->job), rf_get(reply->value, "Buckets"), "Name");
        rf_job_set_memo(op->job, "buckets", index);
    }
    *items = rf_get(index, rf_op_text(op, RF_NAME_INPUT));
    if (!*items)
        op->listed_tags = NULL;
    return true;
}

static const rf_value *lock_enabled(rf_operation *op) {
    // A sweep reuses the last observed value, since Object Lock can never be turned off.
    const rf_value *known = rf_get(rf_op_remembered(op), "objectLockEnabled");
    if (known)
        return known;
    const rf_reply *reply = rf_op_try(op, "GetObjectLockConfiguration", rf_op_target(op));
    if (!reply)
        return NULL;
    if (!reply->fault) {
        const rf_value *state = rf_at(reply->value, "ObjectLockConfiguration.ObjectLockEnabled");
        return rf_bool(rf_eq(rf_str(state), "Enabled"));
    }
    if (rf_eq(reply->code, "ObjectLockConfigurationNotFoundError"))
        return rf_bool(false);
    rf_op_fail(op, reply);
    return NULL;
}

static bool describe_bucket(rf_operation *op, const rf_value *item, rf_value *fields) {
    (void)item;
    const rf_value *locked = lock_enabled(op);
    rf_set(op->arena, fields, "objectLockEnabled", locked);
    return locked != NULL;
}

// Forgets the task's write, which S3 has refused, so that the task can try another way. From then
// on, falls_back is true.
static bool fall_back(rf_operation *op) {
    if (!rf_job_start_over(op->job))
        return false;
    rf_job_set_memo(op->job, "fallback", rf_bool(true));
    *op->result = (rf_result){0};
    op->refusal = NULL;
    return true;
}

static bool falls_back(const rf_operation *op) {
    return rf_job_memo(op->job, "fallback") != NULL;
}

// Whether CreateBucket may have been refused only for its tags. They need s3:TagResource, which
// many roles lack, and not every endpoint takes them.
static bool may_refuse_tags(const rf_operation *op) {
    const rf_reply *refusal = op->refusal;
    if (!refusal || !rf_eq(refusal->code, "AccessDenied"))
        return refusal && rf_eq(refusal->code, "UnsupportedArgument");
    const char *action = rf_aws_denied_action(op->arena, refusal->detail);
    return !action || rf_eq(action, "s3:TagResource");
}

// The engine tags a bucket that was created without tags in its next step.
static bool amend_bucket(rf_operation *op, rf_value *params) {
    if (!falls_back(op))
        return true;
    rf_value *configuration = rf_edit(op->arena, rf_get(params, "CreateBucketConfiguration"));
    rf_set(op->arena, configuration, "Tags", NULL);
    rf_set(op->arena, params, "CreateBucketConfiguration",
           rf_count(configuration) ? configuration : NULL);
    return true;
}

// In us-east-1, creating a bucket that the account already has succeeds and resets its ACL.
static bool create_bucket(rf_operation *op) {
    const rf_value *existing = NULL;
    if (rf_eq(rf_op_text(op, "region"), "us-east-1") && !fetch_bucket(op, &existing))
        return false;
    if (existing)
        return rf_op_refuse(op, RF_FAULT_CONFLICT, "bucket %s exists already",
                            rf_op_text(op, RF_NAME_INPUT));
    if (rf_op_create(op))
        return true;
    return !falls_back(op) && may_refuse_tags(op) && fall_back(op) && create_bucket(op);
}

// Tags are removed first, so that a bucket at its limit has room for the new ones.
static bool retag_by_control(rf_operation *op, const rf_value *set, const rf_value *gone) {
    rf_value *keys = rf_list(op->arena);
    RF_EACH(tag, gone)
        rf_push(op->arena, keys, rf_string(op->arena, tag->key));
    bool removes = rf_count(keys) > 0;
    rf_value *params = rf_op_params(
        op, "{'AccountId': '$account', 'ResourceArn': 'arn:${partition}:s3:::${_name}'}");
    if (!params)
        return false;
    rf_set(op->arena, params, removes ? "TagKeys" : "Tags",
           removes ? keys : rf_tag_list(op->arena, set));
    const char *call = removes ? "s3control:UntagResource" : "s3control:TagResource";
    const rf_reply *reply =
        rf_job_ask(op->job, &(rf_call){RF_WRITE, "s3control", strchr(call, ':') + 1, params});
    op->waiting |= !reply;
    if (!reply || reply->fault)
        return reply && rf_op_fail(op, reply);
    op->result->outcome = removes && rf_count(set) ? RF_PARTLY : RF_DONE;
    return true;
}

// A bucket with attribute-based access control (ABAC) takes tags only through S3 Control. That API
// has its own endpoint and permissions, so it is used only after S3 has refused.
static bool retag_bucket(rf_operation *op, const rf_value *all, const rf_value *set,
                         const rf_value *gone) {
    if (falls_back(op))
        return retag_by_control(op, set, gone);
    if (rf_op_put_tags(op, all))
        return true;
    const rf_reply *refusal = op->refusal;
    bool has_abac =
        refusal && rf_eq(refusal->code, "BadRequest") && strstr(refusal->detail, "ABAC");
    return has_abac && fall_back(op) &&
           (op->task->type == RF_TASK_ORPHAN ? rf_op_orphan(op) : rf_op_retag(op));
}

const rf_value *rf_s3_versions(rf_operation *op, const rf_value *page) {
    return rf_op_items(op, page, rf_op_params(op, "['Versions', 'DeleteMarkers']"));
}

bool rf_s3_delete_versions(rf_operation *op, const rf_value *versions, bool bypass_governance,
                           bool last) {
    rf_arena *arena = op->arena;
    rf_value *objects = rf_list(arena), *params = rf_op_target(op);
    if (!params)
        return false;
    const rf_value *members = rf_op_params(op, "{'Key': 'Key', 'VersionId': 'VersionId'}");
    RF_EACH(version, versions)
        rf_push(arena, objects, rf_op_pick_all(op, version->value, members));
    rf_set(arena, params, "Key", NULL);
    rf_set(arena, params, "Delete",
           rf_with(arena, rf_op_params(op, "{'Quiet': true}"), "Objects", objects));
    rf_set(arena, params, "BypassGovernanceRetention", bypass_governance ? rf_bool(true) : NULL);
    const rf_value *output = rf_op_write(op, "DeleteObjects", params);
    if (!output)
        return false;
    const rf_value *errors = rf_get(output, "Errors");
    if (rf_count(errors) >= rf_count(objects))
        return rf_op_refuse(op, RF_FAULT_DENIED,
                            "DeleteObjects: %s for %s: lift its retention or legal hold, or "
                            "allow s3:DeleteObjectVersion",
                            rf_text_of(arena, rf_at(errors, "[0].Code")),
                            rf_text_of(arena, rf_at(errors, "[0].Key")));
    op->result->outcome = last && !rf_count(errors) ? RF_DONE : RF_PARTLY;
    return true;
}

static bool remove_bucket(rf_operation *op, const rf_value *item) {
    (void)item;
    if (!rf_true(rf_op_var(op, "forceDestroy")))
        return rf_op_delete(op);
    const rf_value *page = rf_op_read_page(op, "ListObjectVersions", rf_op_target(op));
    const rf_value *locked = lock_enabled(op);
    if (!page || !locked)
        return false;
    const rf_value *versions = rf_s3_versions(op, page);
    return rf_count(versions) ? rf_s3_delete_versions(op, versions, rf_true(locked), false)
                              : rf_op_delete(op);
}

const rf_hooks rf_bucket_hooks = {
    .name = "s3.Bucket",
    .calls =
        "DeleteObjects GetBucketTagging GetObjectLockConfiguration ListBuckets ListObjectVersions "
        "s3control:TagResource s3control:UntagResource",
    .fetch = fetch_bucket,
    .recall = recall_bucket,
    .describe = describe_bucket,
    .amend = amend_bucket,
    .create = create_bucket,
    .retag = retag_bucket,
    .remove = remove_bucket};
