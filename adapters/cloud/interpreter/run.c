// Runs a task against its kind's call table.
#include "adapters/cloud/forms/kept.h"
#include "adapters/cloud/forms/read_forms.h"
#include "adapters/cloud/forms/setting.h"
#include "adapters/cloud/interpreter/interpreter.h"

#include <string.h>

// The intent's token, padded if the API refuses one so short. The result still starts with the
// token, so `refold why` finds it. A token that is long enough must stay as it is, because an
// earlier release may have sent it for an intent that is still open.
static const char *client_token(const rf_operation *op) {
    const char *token = op->task->token;
    if (rf_blank(token) || strlen(token) >= op->table->shortest_token)
        return token;
    int zeros = (int)(op->table->shortest_token - strlen(token) - 1);
    return rf_format(op->arena, "%s-%0*d", token, zeros, 0);
}

static rf_value *common_variables(const rf_operation *op) {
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
    rf_set_str(arena, variables, "account", rf_job_account(op->job));
    rf_set_str(arena, variables, "token", client_token(op));
    rf_set(arena, variables, "observed", op->task->observed);
    return variables;
}

// Fills a template. Given a list of templates, fills the first whose variables all have values.
static const rf_value *first_known(rf_operation *op, const rf_value *templates) {
    if (!rf_is(templates, RF_LIST))
        return rf_op_fill_if_known(op, templates);
    RF_EACH(template, templates) {
        const rf_value *value = rf_op_fill_if_known(op, template->value);
        if (value)
            return value;
    }
    return NULL;
}

// A poll needs only the operation's name, and is made too often to repeat these reads.
static bool look_up_variables(rf_operation *op) {
    if (op->task->type == RF_TASK_POLL)
        return true;
    RF_EACH_OF(lookup, op->table->lookups) {
        const rf_value *reply =
            rf_op_read(op, lookup->request.call, rf_op_with(op, &lookup->request));
        if (!reply)
            return false;
        rf_set(op->arena, op->variables, lookup->name, rf_at(reply, lookup->at));
    }
    return true;
}

static bool set_variables(rf_operation *op) {
    op->variables = common_variables(op);
    op->table->dialect->add_variables(op);
    RF_EACH(variable, op->table->variables)
        rf_set(op->arena, op->variables, variable->key, first_known(op, variable->value));
    rf_op_set_substrings(op);
    if (op->task->discovers) // the rest is about one object
        return look_up_variables(op);
    RF_EACH(need, op->table->needs)
        if (!rf_op_var(op, need->key))
            return rf_op_refuse(op, RF_FAULT_INVALID, "%s", rf_str(need->value));
    return look_up_variables(op) && (!op->hooks->prepare || op->hooks->prepare(op));
}

// Handles a delete whose read found no object. Reads may miss a very new object, so that doesn't
// prove that there is nothing to delete.
static bool delete_unseen(rf_operation *op) {
    if (!op->task->may_be_unseen || op->result->fault != RF_FAULT_ABSENT ||
        (op->kind->stakes.part_of && op->kind->naming != RF_NAMED_BY_CLOUD))
        return false;
    // An id that the cloud chose can't belong to another object, so delete it without a read.
    const rf_call_spec *request = &op->table->remove.request;
    bool needs_item = request->with && !rf_op_fill_if_known(op, request->with);
    if (op->kind->naming == RF_NAMED_BY_CLOUD && !rf_count(op->kind->key) && request->call &&
        !needs_item) {
        *op->result = (rf_result){0};
        return rf_op_delete(op);
    }
    return rf_op_refuse(op, RF_FAULT_NOT_YET, "the %s is too new to be seen", op->kind->name);
}

static bool remove_object(rf_operation *op) {
    if (rf_op_is_kept(op))
        return rf_op_keep(op);
    if (op->hooks->remove && op->hooks->skips_read)
        return op->hooks->remove(op, NULL);
    if (!op->hooks->remove && !op->table->remove.reads_first)
        return rf_op_delete(op);
    const rf_value *item = rf_picks_add(op, rf_op_existing(op));
    if (!item)
        return delete_unseen(op);
    if (rf_state_of(item, op->table->remove.under_way))
        return true;
    if (!(op->hooks->remove ? op->hooks->remove(op, item) : rf_op_delete(op)))
        return false;
    rf_setting_release(op);
    return true;
}

static bool perform(rf_operation *op) {
    switch (op->task->type) {
    case RF_TASK_READ:
        return rf_op_observe(op);
    case RF_TASK_FIND:
        return rf_op_find(op);
    case RF_TASK_LIST:
        return op->task->discovers ? rf_op_discover(op) : rf_op_list(op);
    case RF_TASK_CREATE:
        return op->hooks->create ? op->hooks->create(op) : rf_op_create(op);
    case RF_TASK_UPDATE:
        return rf_eq(op->task->call, "tags") ? rf_op_retag(op) : rf_op_update(op);
    case RF_TASK_DELETE:
        return remove_object(op);
    case RF_TASK_ORPHAN:
        return rf_op_orphan(op);
    case RF_TASK_USERS:
        return rf_op_users(op);
    case RF_TASK_POLL:
        return rf_op_poll(op);
    case RF_TASK_CONNECT:
        break;
    }
    return true;
}

bool rf_table_run(rf_table_cache *tables, rf_job *job, rf_result *result) {
    const rf_task *task = rf_job_task(job);
    rf_error err;
    const rf_table *table = rf_table_get(tables, task->kind, &err);
    if (!table)
        return rf_job_refuse(job, result, RF_FAULT_INVALID, "the file of %s: %s", task->kind->name,
                             err.text);
    rf_operation op = {
        .job = job,
        .arena = rf_job_arena(job),
        .task = task,
        .kind = task->kind,
        .table = table,
        .hooks = table->hooks,
        .result = result,
        .presence = RF_READY,
    };
    if (set_variables(&op))
        (void)perform(&op);
    if (!rf_op_drop_own_tags(&op))
        return !op.waiting;
    *result = (rf_result){0};
    return rf_table_run(tables, job, result);
}
