// Kinds that are plain REST resources, named by the user.
#include "adapters/gcp/kinds.h"

#include "adapters/cloud/origin.h"

#include <stdlib.h>
#include <string.h>

enum { FEWEST_TO_LIST = 4 };

// The field's path in the resource, or NULL if it has none.
static const char *member_of(const rf_gcp_work *work, const rf_field *field) {
    const rf_value *given = rf_get(rf_get(work->calls, "fields"), field->name);
    if (field->local || field->internal || field->unsupported)
        return NULL;
    return given ? rf_str(given) : field->name;
}

static const rf_gcp_code *code_of(const rf_gcp_work *work) {
    static const rf_gcp_code none = {0};
    const char *name = rf_get_str(work->calls, "hooks");
    if (rf_eq(name, "bucket"))
        return &rf_gcp_bucket_code;
    return rf_eq(name, "subscription") ? &rf_gcp_subscription_code : &none;
}

// The words for the first of the table's `failed` states that the item is in, or NULL.
static const char *failed_state(const rf_gcp_work *work, const rf_value *item) {
    RF_EACH(states, rf_get(work->calls, "failed")) {
        const rf_value *state = rf_at(item, states->key);
        const char *words =
            state ? rf_get_str(states->value, rf_text_of(work->arena, state)) : NULL;
        if (words)
            return words;
    }
    return NULL;
}

static bool describe(rf_gcp_work *work, const rf_value *item) {
    rf_arena *arena = work->arena;
    const rf_field *all = &work->task->kind->for_provider;
    rf_value *labels = rf_edit(arena, rf_get(item, "labels"));
    rf_owner_tags owner_tags = rf_gcp_take_owner_tags(arena, labels);
    rf_hide_origin_tags(arena, rf_get(work->task->inputs, "labels"), &owner_tags, labels);
    item = rf_with(arena, item, "labels", labels);
    const rf_gcp_code *code = code_of(work);
    item = code->incoming ? code->incoming(work, item) : item;
    rf_set(arena, work->variables, "item", item);
    rf_value *fields = rf_edit(arena, rf_gcp_fill(work, rf_get(work->calls, "status")));
    for (const rf_field *field = all->fields; field < all->fields + all->field_count; field++) {
        const char *member = member_of(work, field);
        if (member && !field->write_only)
            rf_set(arena, fields, field->name, rf_gcp_from_wire(arena, field, rf_at(item, member)));
    }
    const char *failed = failed_state(work, item);
    rf_set_str(arena, fields, RF_FAILED_STATE, failed);
    work->result->found = (rf_found){
        .id = rf_get_str(work->variables, RF_NAME_INPUT),
        .observation = {.presence = failed ? RF_PENDING : RF_READY,
                        .fields = rf_json(arena, fields),
                        .owner_tags = owner_tags,
                        .birth = rf_str(rf_gcp_fill(work, rf_get(work->calls, "birth")))}};
    return true;
}

static const rf_value *by_name(const rf_gcp_work *work, const rf_value *items) {
    const rf_value *known = rf_job_memo(work->job, work->task->kind->id);
    if (known)
        return known;
    rf_arena *arena = rf_job_batch_arena(work->job);
    rf_value *index = rf_object(arena);
    RF_EACH(item, items)
        if (rf_get_str(item->value, "name"))
            rf_add_unsorted(arena, index, rf_get_str(item->value, "name"), item->value);
    rf_sort_keys(index);
    rf_job_set_memo(work->job, work->task->kind->id, index);
    return index;
}

// Only a sweep lists, as a listing may lag further behind a write. What it lacks is read singly.
static bool read_object(rf_gcp_work *work) {
    const rf_value *list = rf_get(work->calls, "list");
    if (list && work->task->background && rf_job_peer_count(work->job) >= FEWEST_TO_LIST) {
        const rf_reply *listing = rf_gcp_call(work, RF_READ_ALL, list, false);
        if (!listing)
            return false;
        const rf_value *item =
            rf_get(by_name(work, rf_get(listing->value, rf_get_str(list, "items"))),
                   rf_str(rf_gcp_fill(work, rf_get(list, "name"))));
        if (item)
            return describe(work, item);
    }
    const rf_reply *reply = rf_gcp_call(work, RF_READ_ONE, rf_get(work->calls, "read"), true);
    if (!reply || reply->fault == RF_FAULT_ABSENT)
        return reply != NULL;
    return reply->fault ? rf_job_fail(work->result, reply) : describe(work, reply->value);
}

static bool seek_objects(rf_gcp_work *work) {
    const rf_value *list = rf_get(work->calls, "list");
    const rf_value *place = rf_get(work->task->tags, RF_TAG_PLACE);
    const rf_reply *listing = rf_gcp_call(work, RF_READ_ALL, list, false);
    if (!listing || listing->fault)
        return listing && rf_job_fail(work->result, listing);
    rf_buf found = {.arena = work->arena};
    RF_EACH(item, rf_get(listing->value, rf_get_str(list, "items"))) {
        const char *name = rf_get_str(item->value, "name");
        if (!place || !name ||
            !rf_equal(rf_get(rf_get(item->value, "labels"), RF_TAG_PLACE), place))
            continue;
        name = strrchr(name, '/') ? strrchr(name, '/') + 1 : name;
        const rf_value *locator =
            rf_with(work->arena, NULL, RF_NAME_INPUT, rf_string(work->arena, name));
        rf_buf_add(&found, &(rf_found){.locator = rf_json(work->arena, locator)}, sizeof(rf_found));
    }
    work->result->listed = (const void *)found.data;
    work->result->listed_count = found.size / sizeof(rf_found);
    return true;
}

// A reset that only blanks an object's members removes the object.
static bool removes(const rf_field *field, const rf_value *value) {
    if (!value || field->type != RF_FIELD_OBJECT || !rf_equal(value, field->reset))
        return false;
    RF_EACH(member, value)
        if (!rf_is_zero(member->value))
            return false;
    return true;
}

// Sets $fields and $mask to all inputs for a create, and to those that differ for an update.
static bool gather_fields(rf_gcp_work *work) {
    rf_arena *arena = work->arena;
    const rf_task *task = work->task;
    const rf_field *all = &task->kind->for_provider;
    const rf_value *fields = rf_object(arena);
    rf_buf mask = {.arena = arena};
    bool all_zero = true, creates = task->type == RF_TASK_CREATE;
    for (const rf_field *field = all->fields; field < all->fields + all->field_count; field++) {
        const char *member = member_of(work, field);
        const rf_value *value = creates ? rf_get(task->inputs, field->name)
                                        : rf_get(rf_get(task->changes, field->name), "to");
        const rf_value *wire =
            rf_gcp_to_wire(work, field, removes(field, value) ? rf_null() : value, !creates);
        if (!member || !wire)
            continue;
        fields = rf_with(arena, fields, member, wire);
        rf_buf_format(&mask, "%s%s", mask.size ? "," : "", member);
        all_zero &= rf_is_zero(value);
    }
    if (creates && task->kind->tagging != RF_TAGS_NEVER)
        fields =
            rf_with(arena, fields, "labels", rf_gcp_labels_after(work, rf_get(fields, "labels")));
    const rf_gcp_code *code = code_of(work);
    fields = code->outgoing ? code->outgoing(work, fields) : fields;
    rf_set(arena, work->variables, "fields", fields);
    rf_set_str(arena, work->variables, "mask", rf_buf_text(&mask));
    return all_zero;
}

static bool write_object(rf_gcp_work *work) {
    const rf_task *task = work->task;
    bool creates = task->type == RF_TASK_CREATE;
    const rf_value *step = task->type == RF_TASK_UPDATE
                               ? rf_get(rf_get(work->calls, "updates"), task->call)
                               : rf_get(work->calls, creates ? "create" : "delete");
    if (gather_fields(work) && rf_get(step, "clear"))
        step = rf_with(work->arena, step, "call", rf_get(step, "clear"));
    const rf_reply *reply = rf_gcp_call(work, RF_WRITE, step, !creates);
    if (reply && creates)
        work->result->found.id = rf_get_str(work->variables, RF_NAME_INPUT);
    // What is missing may be a topic or a key that the object names, and that may be new.
    if (reply && reply->fault == RF_FAULT_ABSENT && task->type != RF_TASK_DELETE) {
        rf_job_fail(work->result, reply);
        work->result->fault = RF_FAULT_NOT_YET;
    }
    return reply != NULL;
}

static bool write_labels(rf_gcp_work *work) {
    rf_arena *arena = work->arena;
    const rf_reply *reply = rf_gcp_call(work, RF_READ_ONE, rf_get(work->calls, "read"), true);
    if (!reply || reply->fault)
        return reply && rf_job_fail(work->result, reply);
    const rf_value *before = rf_get(reply->value, "labels");
    const rf_value *after = rf_gcp_labels_after(work, before);
    const rf_value *patch = rf_gcp_label_patch(arena, before, after);
    if (!rf_count(patch))
        return true;
    bool merges = rf_true(rf_get(work->calls, "mergesLabels"));
    rf_set(arena, work->variables, "fields",
           rf_with(arena, NULL, "labels", merges ? patch : after));
    rf_set_str(arena, work->variables, "mask", "labels");
    return rf_gcp_call(work, RF_WRITE, rf_at(work->calls, "updates.tags"), true) != NULL;
}

bool rf_gcp_run_object(rf_gcp_work *work) {
    rf_task_type type = work->task->type;
    if (type == RF_TASK_READ || type == RF_TASK_FIND)
        return read_object(work);
    if (type == RF_TASK_LIST)
        return seek_objects(work);
    if (type == RF_TASK_ORPHAN || (type == RF_TASK_UPDATE && rf_eq(work->task->call, "tags")))
        return write_labels(work);
    const rf_gcp_code *code = code_of(work);
    if (type == RF_TASK_USERS)
        return !code->users || code->users(work);
    return type == RF_TASK_DELETE && code->remove ? code->remove(work) : write_object(work);
}
