// Reads tags, and finds objects by tag, through the Resource Groups Tagging API.
#include "adapters/aws/tagging_api.h"

#include "adapters/aws/call.h"
#include "adapters/aws/policy.h"

#include <string.h>

// One tag filter takes at most 20 values. For fewer than 5 objects, single reads are just as cheap.
enum { VALUES_PER_FILTER = 20, FEWEST_TO_LIST = 5, ARN_COLONS = 5 };

// For scripts/generate-apis: resourcegroupstaggingapi:GetResources
static const rf_reply *get_resources(rf_operation *op, bool all_pages, const char *key,
                                     const rf_value *values) {
    rf_set_str(op->arena, op->variables, "api", rf_aws_service_prefix(op->table->api));
    rf_set_str(op->arena, op->variables, "tagKey", key);
    rf_set(op->arena, op->variables, "batch", values);
    const rf_value *params =
        rf_op_params(op, "{'ResourceTypeFilters': ['$api'], 'ResourcesPerPage': 100, "
                         "'TagFilters': [{'Key': '$tagKey', 'Values': '$batch'}]}");
    const rf_reply *reply = (all_pages ? rf_aws_read_all : rf_aws_read)(
        op->job, "resourcegroupstaggingapi", "GetResources", params);
    op->waiting |= !reply;
    return reply;
}

// The objects with these uids, by ARN. Filtering by uid keeps the reply small in any account. The
// index is empty if the call fails, since a worker may lack the permission and can do without it.
static const rf_value *list_chunk(rf_operation *op, const rf_value *uids) {
    const char *memo = rf_format(op->arena, "tags %s %s", op->kind->id, rf_str(rf_item(uids, 0)));
    const rf_value *index = rf_job_memo(op->job, memo);
    if (index)
        return index;
    const rf_reply *reply = get_resources(op, false, RF_TAG_UID, uids);
    if (!reply)
        return NULL;
    index = rf_group_by(rf_job_batch_arena(op->job), rf_get(reply->value, "ResourceTagMappingList"),
                        "ResourceARN");
    rf_job_set_memo(op->job, memo, index);
    return index;
}

bool rf_aws_list_tags(rf_operation *op) {
    const char *arn = op->task->background ? rf_get_str(op->task->observed, "arn") : NULL;
    if (!arn || !op->table->tags.listed)
        return true;
    const rf_value *uids = rf_op_chunk(op, RF_TAG_UID, VALUES_PER_FILTER);
    if (rf_count(uids) < FEWEST_TO_LIST)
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

// What follows the account in an ARN, without a type such as "table/" or "log-group:".
static const char *name_in(const char *arn) {
    for (int i = 0; arn && i < ARN_COLONS; i++)
        arn = strchr(arn, ':') ? strchr(arn, ':') + 1 : NULL;
    const char *type_end = arn ? strpbrk(arn, ":/") : NULL;
    return type_end ? type_end + 1 : arn;
}

static rf_found named_by(rf_operation *op, const char *arn) {
    if (rf_eq(op->table->id, "ARN") || rf_eq(op->table->id, "ClusterArn"))
        return (rf_found){.id = arn};
    const char *name = name_in(arn);
    // These ARNs end in the id, and not in the key.
    if (!rf_count(op->kind->key) || rf_eq(op->table->id, "FileSystemId"))
        return (rf_found){.id = name};
    // The ARN of a parameter in a hierarchy drops the name's first slash.
    if (name && rf_eq(op->kind->service, "ssm") && strchr(name, '/'))
        name--;
    const char *key = rf_str(rf_item(op->kind->key, 0));
    return (rf_found){
        .locator = rf_json(op->arena, rf_with(op->arena, NULL, key, rf_string(op->arena, name)))};
}

static bool has_sought_tag(rf_operation *op, const rf_value *mapping) {
    RF_EACH(tag, rf_get(mapping, "Tags"))
        if (rf_eq(rf_get_str(tag->value, "Key"), RF_TAG_PLACE))
            return rf_equal(rf_get(tag->value, "Value"), rf_get(op->task->tags, RF_TAG_PLACE));
    return false;
}

// Finds the objects that have the task's refold-place tag. The search is worth a call only for
// kinds that hold data, and no other tag is selective enough.
bool rf_aws_seek(rf_operation *op, rf_buf *found) {
    if (!op->kind->stakes.holds || !rf_get(op->task->tags, RF_TAG_PLACE))
        return true;
    const char *key;
    const rf_value *values = rf_op_sought_values(op, VALUES_PER_FILTER, &key);
    const rf_reply *reply = get_resources(op, true, key, values);
    if (!reply || reply->fault)
        return reply && rf_op_fail(op, reply);
    RF_EACH(each, rf_get(reply->value, "ResourceTagMappingList")) {
        const char *arn = rf_get_str(each->value, "ResourceARN");
        if (!name_in(arn) || !has_sought_tag(op, each->value))
            continue;
        rf_found one = named_by(op, arn);
        rf_buf_add(found, &one, sizeof one);
    }
    return true;
}
