// Starts a run of a task, and makes its calls.
#include "adapters/aws/kinds/code.h"
#include "refold/files.h"

#include <stdarg.h>
#include <stdio.h>

// The kind's table, over what its service's kinds share.
static const rf_value *table_of(rf_job *job, const rf_kind *kind) {
    const char *memo = rf_format(rf_job_arena(job), "table %s", kind->id);
    const rf_value *table = rf_job_memo(job, memo);
    if (table)
        return table;
    rf_arena *arena = rf_job_batch_arena(job);
    rf_bytes shared = rf_file_find(rf_format(arena, "services/aws.%s.json", kind->service));
    table = rf_merge(arena, rf_json_read(arena, shared.data), kind->calls);
    rf_job_set_memo(job, memo, table);
    return table;
}

static const rf_kind_code *code_named(const char *name) {
    static const rf_kind_code none = {0};
    for (const rf_kind_code *const *code = rf_kind_code_list; *code; code++)
        if (rf_eq((*code)->name, name))
            return *code;
    return name ? NULL : &none;
}

bool rf_op_fail(rf_operation *e, const rf_reply *reply) {
    if (!e->result->fault) {
        e->refusal = reply;
        rf_job_fail(e->result, reply);
    }
    return false;
}

bool rf_op_missed(rf_operation *e, const rf_reply *reply) {
    return reply && (reply->fault == RF_FAULT_ABSENT || rf_op_fail(e, reply));
}

bool rf_op_refuse(rf_operation *e, rf_fault fault, const char *format, ...) {
    rf_error error;
    va_list args;
    va_start(args, format);
    (void)vsnprintf(error.text, sizeof error.text, format, args);
    va_end(args);
    rf_job_refuse(e->job, e->result, fault, "%s",
                  rf_one_line(e->arena, error.text, sizeof error.text));
    return false;
}

const char *rf_op_api(const rf_operation *e) {
    const char *api = rf_get_str(e->calls, "api");
    return api ? api : e->kind->service;
}

typedef const rf_reply *ask(rf_job *, const char *, const char *, const rf_value *);

static const rf_reply *reply_to(rf_operation *e, ask *how, const char *call,
                                const rf_value *params) {
    if (!params)
        return NULL;
    const rf_reply *reply = how(e->job, rf_op_api(e), call, params);
    e->waiting |= !reply;
    return reply;
}

static const rf_value *output_of(rf_operation *e, const rf_reply *reply) {
    if (!reply)
        return NULL;
    if (reply->fault) {
        rf_op_fail(e, reply);
        return NULL;
    }
    return reply->value;
}

const rf_reply *rf_op_try(rf_operation *e, const char *call, const rf_value *params) {
    return reply_to(e, rf_aws_read_all, call, params);
}

const rf_reply *rf_op_try_page(rf_operation *e, const char *call, const rf_value *params) {
    return reply_to(e, rf_aws_read, call, params);
}

const rf_value *rf_op_read(rf_operation *e, const char *call, const rf_value *params) {
    return output_of(e, rf_op_try(e, call, params));
}

const rf_value *rf_op_read_page(rf_operation *e, const char *call, const rf_value *params) {
    return output_of(e, rf_op_try_page(e, call, params));
}

const rf_value *rf_op_write(rf_operation *e, const char *call, const rf_value *params) {
    return output_of(e, reply_to(e, rf_aws_write, call, params));
}

bool rf_op_step(rf_operation *e, const char *call, const rf_value *params, bool last) {
    if (!rf_op_write(e, call, params))
        return false;
    e->result->outcome = last ? RF_DONE : RF_PARTLY;
    return true;
}

static rf_value *variables_of(const rf_operation *e) {
    rf_arena *arena = e->arena;
    rf_value *variables = rf_edit(arena, e->task->inputs);
    const rf_field *all = &e->kind->for_provider;
    for (const rf_field *field = all->fields; field < all->fields + all->field_count; field++)
        if (!rf_get(variables, field->name) && !rf_eq(rf_str(field->fallback), "$name"))
            rf_set(arena, variables, field->name, field->fallback);
    const rf_value *locator = rf_json_read(arena, e->task->identity.locator);
    RF_EACH(entry, locator)
        rf_set(arena, variables, entry->key, entry->value);

    const char *id = e->task->identity.id;
    rf_set_str(arena, variables, "id", rf_blank(id) ? NULL : id);
    if (e->kind->naming == RF_NAMED_BY_USER && !rf_blank(id) && !rf_get(locator, RF_NAME_INPUT))
        rf_set_str(arena, variables, RF_NAME_INPUT, id);
    rf_set_str(arena, variables, "region", rf_aws_region(e->job));
    rf_set_str(arena, variables, "account", rf_job_account(e->job));
    rf_set_str(arena, variables, "partition", rf_aws_partition(e->job));
    rf_set_str(arena, variables, "token", e->task->token);
    return variables;
}

static bool remove_by_code(rf_operation *e) {
    const rf_value *item = rf_op_existing(e);
    if (item)
        return e->code->remove(e, item);
    if (!e->task->may_be_unseen || e->result->fault != RF_FAULT_ABSENT || e->kind->stakes.part_of)
        return false;
    // An id of the cloud's choosing can't be another object's, so the delete needs no read.
    if (e->kind->naming == RF_NAMED_BY_CLOUD && !rf_count(e->kind->key) &&
        rf_at(e->calls, "delete.call")) {
        *e->result = (rf_result){0};
        return rf_op_delete(e);
    }
    return rf_op_refuse(e, RF_FAULT_NOT_YET, "the %s is too new to be seen", e->kind->name);
}

static bool perform(rf_operation *e) {
    if (!e->code)
        return rf_op_refuse(e, RF_FAULT_INVALID, "the file of %s names code that this build lacks",
                            e->kind->name);
    e->variables = variables_of(e);
    if (e->code->prepare && !e->code->prepare(e))
        return false;
    switch (e->task->type) {
    case RF_TASK_READ:
        return rf_op_observe(e);
    case RF_TASK_FIND:
        return rf_op_find(e);
    case RF_TASK_LIST:
        return rf_op_list(e);
    case RF_TASK_CREATE:
        return e->code->create ? e->code->create(e) : rf_op_create(e);
    case RF_TASK_UPDATE:
        return rf_eq(e->task->call, "tags") ? rf_op_retag(e) : rf_op_update(e);
    case RF_TASK_DELETE:
        return e->code->remove ? remove_by_code(e) : rf_op_delete(e);
    case RF_TASK_ORPHAN:
        return rf_op_orphan(e);
    case RF_TASK_USERS:
        return rf_op_users(e);
    case RF_TASK_CONNECT:
        break;
    }
    return true;
}

bool rf_aws_run(rf_job *job, rf_result *result) {
    const rf_task *task = rf_job_task(job);
    rf_operation e = {
        .job = job,
        .arena = rf_job_arena(job),
        .task = task,
        .kind = task->kind,
        .calls = table_of(job, task->kind),
        .code = code_named(rf_get_str(task->kind->calls, "code")),
        .result = result,
        .presence = RF_READY,
    };
    (void)perform(&e);
    return !e.waiting;
}
