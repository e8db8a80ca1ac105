// Finds the objects that carry given tags. Tasks that start together share the calls.
#include "adapters/cloud/table/operation.h"

#include <string.h>

// The most values that one filter takes.
enum { EC2_CHUNK = 200, TAGGING_CHUNK = 20, ARN_COLONS = 5 };

// Sets $tagKey to the last tag, which tells most, and $batch to the values that peers seek in it.
static void choose_filter(rf_operation *op, size_t size) {
    const rf_entry *last = rf_end(op->task->tags) - 1;
    const rf_value *chunk = rf_op_chunk(op, last->key, size);
    rf_set_str(op->arena, op->variables, "tagKey", last->key);
    rf_value *alone = rf_list(op->arena);
    rf_push(op->arena, alone, last->value);
    rf_set(op->arena, op->variables, "batch", chunk ? chunk : alone);
}

static bool seek_by_filter(rf_operation *op, rf_value *ids) {
    choose_filter(op, EC2_CHUNK);
    const rf_value *items =
        rf_op_filtered(op, rf_op_params(op, "[{'Name': 'tag:${tagKey}', 'Values': '$batch'}]"));
    RF_EACH(item, items)
        if (rf_op_carries(op, item->value, op->task->tags))
            rf_push(op->arena, ids, rf_op_pick(op, item->value, rf_get_str(op->calls, "id")));
    return items != NULL;
}

// What follows the account, less a type such as "table/" or "log-group:".
static const char *name_in(const char *arn) {
    for (int i = 0; arn && i < ARN_COLONS; i++)
        arn = strchr(arn, ':') ? strchr(arn, ':') + 1 : NULL;
    const char *type_end = arn ? strpbrk(arn, ":/") : NULL;
    return type_end ? type_end + 1 : arn;
}

static rf_found named_by(rf_operation *op, const char *arn) {
    if (rf_eq(rf_get_str(op->calls, "id"), "ARN"))
        return (rf_found){.id = arn};
    const char *name = name_in(arn);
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

// For services that have no filter by tag. The tagging API lags, so the engine reads what it lists.
static bool seek_by_tagging_api(rf_operation *op, rf_buf *found) {
    choose_filter(op, TAGGING_CHUNK);
    rf_set_str(op->arena, op->variables, "api", rf_op_api(op));
    const rf_reply *reply = rf_aws_read_all(
        op->job, "resourcegroupstaggingapi", "GetResources",
        rf_op_params(op, "{'ResourceTypeFilters': ['$api'], 'ResourcesPerPage': 100, "
                         "'TagFilters': [{'Key': '$tagKey', 'Values': '$batch'}]}"));
    op->waiting |= !reply;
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

bool rf_op_seek(rf_operation *op) {
    rf_value *ids = rf_list(op->arena);
    rf_buf found = {.arena = op->arena};
    bool done = true;
    if (op->hooks->seek)
        done = op->hooks->seek(op, op->task->tags, ids);
    else if (op->kind->listable)
        done = seek_by_filter(op, ids);
    else if (op->kind->stakes.holds && rf_get(op->task->tags, RF_TAG_PLACE))
        done = seek_by_tagging_api(op, &found);
    RF_EACH(id, ids)
        rf_buf_add(&found, &(rf_found){.id = rf_str(id->value)}, sizeof(rf_found));
    op->result->listed = (const void *)found.data;
    op->result->listed_count = done ? found.size / sizeof(rf_found) : 0;
    return done;
}
