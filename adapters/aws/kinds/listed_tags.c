// A sweep's tags from the tagging API, for services that otherwise take a call for each object.
// That API lags, and goes on listing what was deleted. So it never shows that an object exists, and
// whatever differs from the last sighting is read again from the service itself.
#include "adapters/aws/kinds/operation.h"

// The most values that one tag filter takes. A filter keeps the reply small in any account.
enum { UIDS_PER_CALL = 20, LEAST_UIDS = 5 };

// By ARN. Empty if the call fails: it takes a permission that a worker can do without.
static const rf_value *list_chunk(rf_operation *e, const rf_value *uids) {
    const char *memo = rf_format(e->arena, "tags %s %s", e->kind->id, rf_str(rf_item(uids, 0)));
    const rf_value *index = rf_job_memo(e->job, memo);
    if (index)
        return index;
    rf_set(e->arena, e->variables, "batch", uids);
    rf_set_str(e->arena, e->variables, "api", rf_op_api(e));
    const rf_value *params =
        rf_op_params(e, "{'ResourceTypeFilters': ['$api'], 'ResourcesPerPage': 100, "
                        "'TagFilters': [{'Key': '" RF_TAG_UID "', 'Values': '$batch'}]}");
    // For scripts/generate-apis: resourcegroupstaggingapi:GetResources
    const rf_reply *reply = rf_aws_read(e->job, "resourcegroupstaggingapi", "GetResources", params);
    e->waiting |= !reply;
    if (!reply)
        return NULL;
    index = rf_group_by(rf_job_batch_arena(e->job), rf_get(reply->value, "ResourceTagMappingList"),
                        "ResourceARN");
    rf_job_set_memo(e->job, memo, index);
    return index;
}

bool rf_op_list_tags(rf_operation *e) {
    const char *arn = e->task->background ? rf_get_str(e->task->observed, "arn") : NULL;
    if (!arn || !rf_true(rf_at(e->calls, "tags.listed")))
        return true;
    const rf_value *uids = rf_op_chunk(e, RF_TAG_UID, UIDS_PER_CALL);
    if (rf_count(uids) < LEAST_UIDS)
        return true;
    const rf_value *index = list_chunk(e, uids);
    rf_value *tags = rf_object(e->arena);
    RF_EACH(tag, rf_get(rf_item(rf_get(index, arn), 0), "Tags"))
        if (rf_get_str(tag->value, "Key"))
            rf_set_str(e->arena, tags, rf_get_str(tag->value, "Key"),
                       rf_bytes_of(rf_get_str(tag->value, "Value")).data);
    if (rf_eq(rf_get_str(tags, RF_TAG_UID), e->task->owner_tags.uid))
        e->listed_tags = tags;
    return index != NULL;
}
