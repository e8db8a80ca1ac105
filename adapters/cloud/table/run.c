// Starts a run of a task, and makes its calls.
#include "adapters/aws/hooks/hooks.h"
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

static const rf_hooks *hooks_named(const char *name) {
    static const rf_hooks none = {0};
    return name ? rf_aws_hooks_named(name) : &none;
}

bool rf_op_fail(rf_operation *op, const rf_reply *reply) {
    if (!op->result->fault) {
        op->refusal = reply;
        rf_job_fail(op->result, reply);
    }
    return false;
}

bool rf_op_missed(rf_operation *op, const rf_reply *reply) {
    return reply && (reply->fault == RF_FAULT_ABSENT || rf_op_fail(op, reply));
}

bool rf_op_refuse(rf_operation *op, rf_fault fault, const char *format, ...) {
    rf_error error;
    va_list args;
    va_start(args, format);
    (void)vsnprintf(error.text, sizeof error.text, format, args);
    va_end(args);
    rf_job_refuse(op->job, op->result, fault, "%s",
                  rf_one_line(op->arena, error.text, sizeof error.text));
    return false;
}

const char *rf_op_api(const rf_operation *op) {
    const char *api = rf_get_str(op->calls, "api");
    return api ? api : op->kind->service;
}

typedef const rf_reply *ask(rf_job *, const char *, const char *, const rf_value *);

static const rf_reply *reply_to(rf_operation *op, ask *how, const char *call,
                                const rf_value *params) {
    if (!params)
        return NULL;
    const rf_reply *reply = how(op->job, rf_op_api(op), call, params);
    op->waiting |= !reply;
    return reply;
}

static const rf_value *output_of(rf_operation *op, const rf_reply *reply) {
    if (!reply)
        return NULL;
    if (reply->fault) {
        rf_op_fail(op, reply);
        return NULL;
    }
    return reply->value;
}

const rf_reply *rf_op_try(rf_operation *op, const char *call, const rf_value *params) {
    return reply_to(op, rf_aws_read_all, call, params);
}

const rf_reply *rf_op_try_page(rf_operation *op, const char *call, const rf_value *params) {
    return reply_to(op, rf_aws_read, call, params);
}

const rf_value *rf_op_read(rf_operation *op, const char *call, const rf_value *params) {
    return output_of(op, rf_op_try(op, call, params));
}

const rf_value *rf_op_read_page(rf_operation *op, const char *call, const rf_value *params) {
    return output_of(op, rf_op_try_page(op, call, params));
}

const rf_value *rf_op_write(rf_operation *op, const char *call, const rf_value *params) {
    return output_of(op, reply_to(op, rf_aws_write, call, params));
}

bool rf_op_step(rf_operation *op, const char *call, const rf_value *params, bool last) {
    if (!rf_op_write(op, call, params))
        return false;
    op->result->outcome = last ? RF_DONE : RF_PARTLY;
    return true;
}

static rf_value *variables_of(const rf_operation *op) {
    rf_arena *arena = op->arena;
    rf_value *variables = rf_edit(arena, op->task->inputs);
    const rf_field *all = &op->kind->for_provider;
    for (const rf_field *field = all->fields; field < all->fields + all->field_count; field++)
        if (!rf_get(variables, field->name) && !rf_eq(rf_str(field->fallback), "$name"))
            rf_set(arena, variables, field->name, field->fallback);
    const rf_value *locator = rf_json_read(arena, op->task->identity.locator);
    RF_EACH(entry, locator)
        rf_set(arena, variables, entry->key, entry->value);

    const char *id = op->task->identity.id;
    rf_set_str(arena, variables, "id", rf_blank(id) ? NULL : id);
    if (op->kind->naming == RF_NAMED_BY_USER && !rf_blank(id) && !rf_get(locator, RF_NAME_INPUT))
        rf_set_str(arena, variables, RF_NAME_INPUT, id);
    rf_set_str(arena, variables, "region", rf_aws_region(op->job));
    rf_set_str(arena, variables, "account", rf_job_account(op->job));
    rf_set_str(arena, variables, "partition", rf_aws_partition(op->job));
    rf_set_str(arena, variables, "token", op->task->token);
    return variables;
}

static bool remove_by_code(rf_operation *op) {
    const rf_value *item = rf_op_existing(op);
    if (item)
        return op->hooks->remove(op, item);
    if (!op->task->may_be_unseen || op->result->fault != RF_FAULT_ABSENT ||
        op->kind->stakes.part_of)
        return false;
    // An id of the cloud's choosing can't be another object's, so the delete needs no read.
    if (op->kind->naming == RF_NAMED_BY_CLOUD && !rf_count(op->kind->key) &&
        rf_at(op->calls, "delete.call")) {
        *op->result = (rf_result){0};
        return rf_op_delete(op);
    }
    return rf_op_refuse(op, RF_FAULT_NOT_YET, "the %s is too new to be seen", op->kind->name);
}

static bool perform(rf_operation *op) {
    if (!op->hooks)
        return rf_op_refuse(op, RF_FAULT_INVALID, "the file of %s names code that this build lacks",
                            op->kind->name);
    op->variables = variables_of(op);
    if (op->hooks->prepare && !op->hooks->prepare(op))
        return false;
    switch (op->task->type) {
    case RF_TASK_READ:
        return rf_op_observe(op);
    case RF_TASK_FIND:
        return rf_op_find(op);
    case RF_TASK_LIST:
        return rf_op_list(op);
    case RF_TASK_CREATE:
        return op->hooks->create ? op->hooks->create(op) : rf_op_create(op);
    case RF_TASK_UPDATE:
        return rf_eq(op->task->call, "tags") ? rf_op_retag(op) : rf_op_update(op);
    case RF_TASK_DELETE:
        return op->hooks->remove ? remove_by_code(op) : rf_op_delete(op);
    case RF_TASK_ORPHAN:
        return rf_op_orphan(op);
    case RF_TASK_USERS:
        return rf_op_users(op);
    case RF_TASK_POLL:
    case RF_TASK_CONNECT:
        break;
    }
    return true;
}

bool rf_aws_run(rf_job *job, rf_result *result) {
    const rf_task *task = rf_job_task(job);
    rf_operation op = {
        .job = job,
        .arena = rf_job_arena(job),
        .task = task,
        .kind = task->kind,
        .calls = table_of(job, task->kind),
        .hooks = hooks_named(rf_get_str(task->kind->calls, "hooks")),
        .result = result,
        .presence = RF_READY,
    };
    (void)perform(&op);
    return !op.waiting;
}
