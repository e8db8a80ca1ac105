// A sweep's tags from the tagging API, for services that otherwise take a call for each object.
// That API lags, and goes on listing what was deleted. So it never shows that an object exists, and
// whatever differs from the last sighting is read again from the service itself.
#include "adapters/cloud/table/operation.h"

// The most values that one tag filter takes. A filter keeps the reply small in any account.
enum { UIDS_PER_CALL = 20, LEAST_UIDS = 5 };

// By ARN. Empty if the call fails: it takes a permission that a worker can do without.
static const rf_value *list_chunk(rf_operation *op, const rf_value *uids) {
    const char *memo = rf_format(op->arena, "tags %s %s", op->kind->id, rf_str(rf_item(uids, 0)));
    const rf_value *index = rf_job_memo(op->job, memo);
    if (index)
        return index;
    rf_set(op->arena, op->variables, "batch", uids);
    rf_set_str(op->arena, op->variables, "api", rf_op_api(op));
    const rf_value *params =
        rf_op_params(op, "{'ResourceTypeFilters': ['$api'], 'ResourcesPerPage': 100, "
                         "'TagFilters': [{'Key': '" RF_TAG_UID "', 'Values': '$batch'}]}");
    // For scripts/generate-apis: resourcegroupstaggingapi:GetResources
    const rf_reply *reply =
        rf_aws_read(op->job, "resourcegroupstaggingapi", "GetResources", params);
    op->waiting |= !reply;
    if (!reply)
        return NULL;
    index = rf_group_by(rf_job_batch_arena(op->job), rf_get(reply->value, "ResourceTagMappingList"),
                        "ResourceARN");
    rf_job_set_memo(op->job, memo, index);
    return index;
}

bool rf_op_list_tags(rf_operation *op) {
    const char *arn = op->task->background ? rf_get_str(op->task->observed, "arn") : NULL;
    if (!arn || !rf_true(rf_at(op->calls, "tags.listed")))
        return true;
    const rf_value *uids = rf_op_chunk(op, RF_TAG_UID, UIDS_PER_CALL);
    if (rf_count(uids) < LEAST_UIDS)
        return true;
    const rf_value *index = list_chunk(op, uids);
    rf_value *tags = rf_object(op->arena);
    RF_EACH(tag, rf_get(rf_item(rf_get(index, arn), 0), "Tags"))
        if (rf_get_str(tag->value, "Key"))
            rf_set_str(op->arena, tags, rf_get_str(tag->value, "Key"),
                       rf_bytes_of(rf_get_str(tag->value, "Value")).data);
    if (rf_eq(rf_get_str(tags, RF_TAG_UID), op->task->owner_tags.uid))
        op->listed_tags = tags;
    return index != NULL;
}
