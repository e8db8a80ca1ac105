// Finds the objects that carry given tags. Tasks that start together share the calls.
#include "adapters/aws/kinds/operation.h"

#include <string.h>

// The most values that one filter takes.
enum { EC2_CHUNK = 200, TAGGING_CHUNK = 20, ARN_COLONS = 5 };

// Sets $tagKey to the last tag, which tells most, and $batch to the values that peers seek in it.
static void choose_filter(rf_operation *e, size_t size) {
    const rf_entry *last = rf_end(e->task->tags) - 1;
    const rf_value *chunk = rf_op_chunk(e, last->key, size);
    rf_set_str(e->arena, e->variables, "tagKey", last->key);
    rf_value *alone = rf_list(e->arena);
    rf_push(e->arena, alone, last->value);
    rf_set(e->arena, e->variables, "batch", chunk ? chunk : alone);
}

static bool seek_by_filter(rf_operation *e, rf_value *ids) {
    choose_filter(e, EC2_CHUNK);
    const rf_value *items =
        rf_op_filtered(e, rf_op_params(e, "[{'Name': 'tag:${tagKey}', 'Values': '$batch'}]"));
    RF_EACH(item, items)
        if (rf_op_carries(e, item->value, e->task->tags))
            rf_push(e->arena, ids, rf_op_pick(e, item->value, rf_get_str(e->calls, "id")));
    return items != NULL;
}

// What follows the account, less a type such as "table/" or "log-group:".
static const char *name_in(const char *arn) {
    for (int i = 0; arn && i < ARN_COLONS; i++)
        arn = strchr(arn, ':') ? strchr(arn, ':') + 1 : NULL;
    const char *type_end = arn ? strpbrk(arn, ":/") : NULL;
    return type_end ? type_end + 1 : arn;
}

static rf_found named_by(rf_operation *e, const char *arn) {
    if (rf_eq(rf_get_str(e->calls, "id"), "ARN"))
        return (rf_found){.id = arn};
    const char *name = name_in(arn);
    // The ARN of a parameter in a hierarchy drops the name's first slash.
    if (name && rf_eq(e->kind->service, "ssm") && strchr(name, '/'))
        name--;
    const char *key = rf_str(rf_item(e->kind->key, 0));
    return (rf_found){
        .locator = rf_json(e->arena, rf_with(e->arena, NULL, key, rf_string(e->arena, name)))};
}

static bool has_sought_tag(rf_operation *e, const rf_value *mapping) {
    RF_EACH(tag, rf_get(mapping, "Tags"))
        if (rf_eq(rf_get_str(tag->value, "Key"), RF_TAG_PLACE))
            return rf_equal(rf_get(tag->value, "Value"), rf_get(e->task->tags, RF_TAG_PLACE));
    return false;
}

// For services that have no filter by tag. The tagging API lags, so the engine reads what it lists.
static bool seek_by_tagging_api(rf_operation *e, rf_buf *found) {
    choose_filter(e, TAGGING_CHUNK);
    rf_set_str(e->arena, e->variables, "api", rf_op_api(e));
    const rf_reply *reply = rf_aws_read_all(
        e->job, "resourcegroupstaggingapi", "GetResources",
        rf_op_params(e, "{'ResourceTypeFilters': ['$api'], 'ResourcesPerPage': 100, "
                        "'TagFilters': [{'Key': '$tagKey', 'Values': '$batch'}]}"));
    e->waiting |= !reply;
    if (!reply || reply->fault)
        return reply && rf_op_fail(e, reply);
    RF_EACH(each, rf_get(reply->value, "ResourceTagMappingList")) {
        const char *arn = rf_get_str(each->value, "ResourceARN");
        if (!name_in(arn) || !has_sought_tag(e, each->value))
            continue;
        rf_found one = named_by(e, arn);
        rf_buf_add(found, &one, sizeof one);
    }
    return true;
}

bool rf_op_seek(rf_operation *e) {
    rf_value *ids = rf_list(e->arena);
    rf_buf found = {.arena = e->arena};
    bool done = true;
    if (e->code->seek)
        done = e->code->seek(e, e->task->tags, ids);
    else if (e->kind->listable)
        done = seek_by_filter(e, ids);
    else if (e->kind->stakes.holds && rf_get(e->task->tags, RF_TAG_PLACE))
        done = seek_by_tagging_api(e, &found);
    RF_EACH(id, ids)
        rf_buf_add(&found, &(rf_found){.id = rf_str(id->value)}, sizeof(rf_found));
    e->result->listed = (const void *)found.data;
    e->result->listed_count = done ? found.size / sizeof(rf_found) : 0;
    return done;
}
