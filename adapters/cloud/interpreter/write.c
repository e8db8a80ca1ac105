// Makes the table's creates, updates and deletes.
#include "adapters/cloud/forms/patch.h"
#include "adapters/cloud/forms/read_forms.h"
#include "adapters/cloud/forms/setting.h"
#include "adapters/cloud/forms/write_forms.h"
#include "adapters/cloud/interpreter/interpreter.h"

#include <string.h>

// A write's "not found" may be about a part of the object, or about something that the object
// names, such as a topic that is too new to be seen. Where the table says so, the write is retried
// instead of reporting the object as absent.
static void doubt_absence(rf_operation *op, const rf_write_step *step) {
    bool doubts = step->about_part || (op->table->retry_not_found && step != &op->table->remove);
    if (doubts && op->result->fault == RF_FAULT_ABSENT)
        op->result->fault = RF_FAULT_NOT_YET;
}

// Ends the task if the reply reports an error at the step's `failure`. Only the code that the step
// names under `blocked` can pass by itself.
static bool reports_failure(rf_operation *op, const rf_write_step *step, const rf_value *output) {
    const char *code = rf_str(rf_op_pick(op, output, step->failure_code));
    if (!code)
        return false;
    rf_job_reject_write(op->job);
    bool is_foreseen = rf_eq(code, step->blocked.code);
    const char *words =
        is_foreseen ? step->blocked.advice : rf_str(rf_op_pick(op, output, step->failure_message));
    rf_op_refuse(op, is_foreseen && step->blocked.passes ? RF_FAULT_NOT_YET : RF_FAULT_INVALID,
                 "%s: %s: %s", step->request.call, code, words ? words : "check the manifest");
    return true;
}

// Makes a step's call. If the cloud refuses it with the code that the step names under `blocked`,
// the error message ends with the advice that is given there.
static const rf_value *send(rf_operation *op, const rf_write_step *step, const rf_value *params) {
    const rf_value *output = rf_op_write(op, step->request.call, params);
    const rf_blocked *blocked = &step->blocked;
    if (blocked->code && op->refusal && rf_eq(op->refusal->code, blocked->code))
        rf_op_refuse(op, blocked->passes ? RF_FAULT_NOT_YET : RF_FAULT_INVALID, "%s: %s: %s",
                     step->request.call, blocked->code, blocked->advice);
    doubt_absence(op, step);
    return reports_failure(op, step, output) ? NULL : output;
}

// The parameters after the step's corrections and the kind's hook.
static rf_value *amended(rf_operation *op, const rf_write_step *step, rf_value *params) {
    params = rf_corrections_apply(op, step->corrections, params);
    return params && (!op->hooks->amend || op->hooks->amend(op, params))
               ? rf_setting_keep(op, params)
               : NULL;
}

// Bytes that aren't text are left out.
static const char *decoded_text(rf_arena *arena, const char *encoded) {
    rf_bytes bytes;
    bool is_text = encoded && rf_unbase64(arena, encoded, &bytes) &&
                   strlen(bytes.data) == bytes.size && rf_is_utf8(bytes);
    return is_text ? bytes.data : NULL;
}

static bool take_secrets(rf_operation *op, const rf_write_step *step, const rf_value *output) {
    rf_value *secrets = rf_op_pick_all(op, output, step->secrets);
    RF_EACH(each, rf_op_pick_all(op, output, step->decoded))
        rf_set_str(op->arena, secrets, each->key, decoded_text(op->arena, rf_str(each->value)));
    if (!rf_count(secrets))
        return rf_op_refuse(op, RF_FAULT_UNKNOWN, "%s: the reply has no secret",
                            step->request.call);
    op->result->result = rf_json(op->arena, secrets);
    return true;
}

static const rf_value *send_create(rf_operation *op, const rf_write_step *step,
                                   const rf_value *values) {
    if (step->overwrites && !rf_op_vacant(op))
        return NULL;
    if (step->undelete.call) {
        const rf_reply *reply = rf_op_try_read(op);
        if (!reply || (reply->fault && !rf_op_missed(op, reply)))
            return NULL;
        if (!reply->fault && rf_state_of(reply->value, op->table->gone)) {
            rf_set(op->arena, op->variables, "item", reply->value);
            return rf_op_write(op, step->undelete.call, rf_op_with(op, &step->undelete));
        }
    }
    bool has_target = op->kind->naming != RF_NAMED_BY_CLOUD || step->request.with;
    rf_value *params = has_target ? rf_op_with(op, &step->request) : rf_object(op->arena);
    rf_value *body =
        rf_op_send_fields(op, rf_op_body(op, step, params), values, RF_IN_CREATE, NULL);
    params = rf_op_with_body(op, step, params, rf_op_send_tags(op, body));
    return send(op, step, amended(op, step, params));
}

bool rf_op_create(rf_operation *op) {
    const rf_value *values;
    const rf_write_step *step = rf_create_step(op, &values);
    const rf_value *output = send_create(op, step, values);
    if (!output)
        return false;
    rf_op_identify(op, output, step->id ? step->id : op->table->id, &op->result->found);
    if (rf_blank(op->result->found.id))
        return rf_op_refuse(op, RF_FAULT_UNKNOWN, "%s: the reply has no id", step->request.call);
    op->result->found.observation.birth = rf_str(rf_op_pick(op, output, step->birth));
    if (step->secrets || step->decoded)
        return take_secrets(op, step, output);
    if (op->table->create.secrets) // another create was made, and has none to lose
        op->result->result = "{}";
    return true;
}

static bool clears_all(const rf_operation *op) {
    RF_EACH_OF(mapping, op->table->mappings)
        if (rf_eq(mapping->field->update, op->task->call) &&
            !rf_is_zero(rf_get(op->task->inputs, mapping->field->name)))
            return false;
    return true;
}

// Adds an update's fields to its parameters, with their mask if the step has one.
static rf_value *with_changes(rf_operation *op, const rf_write_step *step, const rf_value *params,
                              const rf_value *values) {
    rf_value *body =
        rf_op_send_fields(op, rf_op_body(op, step, params), values, RF_IN_UPDATE, step->name);
    rf_value *request = rf_op_with_body(op, step, params, body);
    if (!request || !step->mask)
        return request;
    const rf_value *mask = rf_string(op->arena, rf_patch_mask(op, values));
    return rf_edit(op->arena, rf_with(op->arena, request, step->mask, mask));
}

// The object's atProvider. A pick may choose from the reply to an `also` read, so it is made again.
static const rf_value *shown_now(rf_operation *op, const rf_value *item) {
    return rf_op_shown(op, rf_picks_add(op, rf_op_complete(op, item)));
}

// `item` is NULL unless the step reads first.
static bool send_update(rf_operation *op, const rf_write_step *step, const rf_value *item) {
    const rf_value *inputs = op->table->patch ? rf_patch_values(op) : op->task->inputs;
    if (step->changed_only || step->keep_fields) {
        const rf_value *shown = shown_now(op, item);
        if (!shown)
            return false;
        inputs = step->keep_fields ? rf_with_kept_fields(op, inputs, shown)
                                   : rf_changed_inputs(op, step->changed_only, shown);
        if (!rf_count(inputs))
            return true;
    }
    rf_value *params = rf_op_with(op, &step->request);
    if (step->clear && clears_all(op)) {
        bool cleared = rf_op_step(op, step->clear, params, true);
        if (op->table->retry_not_found)
            doubt_absence(op, step);
        return cleared;
    }
    params = with_changes(op, step, params, inputs);
    rf_delta_add(op, step->delta, item, params);
    return send(op, step, amended(op, step, params)) != NULL;
}

static bool send_alternative(rf_operation *op, const rf_write_step *step,
                             const rf_call_spec *request, const rf_value *item) {
    rf_write_step own = *step;
    own.request.call = request->call;
    return request->with ? send(op, &own, rf_op_with(op, request)) != NULL
                         : send_update(op, &own, item);
}

static bool send_part(rf_operation *op, const rf_write_step *step, const rf_value *item) {
    rf_part_to_send part;
    const rf_value *shown = shown_now(op, item);
    if (!shown || !rf_parts_choose(op, step, shown, &part))
        return false;
    if (!part.call)
        return true;
    rf_write_step own = *step;
    own.request.call = part.call;
    if (!send(op, &own, amended(op, step, part.params)))
        return false;
    op->result->outcome = part.last ? RF_DONE : RF_PARTLY;
    return true;
}

bool rf_op_update(rf_operation *op) {
    const char *name = op->task->call;
    const rf_write_step *step = rf_table_update(op->table, name);
    if (!step && op->hooks->update) {
        const rf_value *item = rf_picks_add(op, rf_op_existing(op));
        return item && op->hooks->update(op, item);
    }
    if (!step && op->table->attributes.set)
        return rf_op_existing(op) && rf_attributes_set(op, NULL, true);
    if (!step)
        return rf_op_refuse(op, RF_FAULT_INVALID, "%s has no update %s", op->kind->name, name);
    const rf_value *item = step->reads_first ? rf_picks_add(op, rf_op_existing(op)) : NULL;
    if (step->reads_first && !item)
        return false;
    bool clear;
    bool going = rf_first_run(op, step->first, &clear);
    if (!clear)
        return going;
    if (!step->request.call && !step->attachment) // `first` was all that there was to do
        return true;
    const rf_call_spec *alternative = rf_alternative_for(op, step->alternative, item);
    if (alternative)
        return send_alternative(op, step, alternative, item);
    if (step->parts)
        return send_part(op, step, item);
    if (!step->attachment)
        return send_update(op, step, item);
    const rf_value *shown = shown_now(op, item);
    return shown && rf_attachment_update(op, step->attachment, shown);
}

bool rf_op_delete(rf_operation *op) {
    const rf_write_step *step = &op->table->remove;
    bool clear;
    bool going = rf_first_run(op, step->first, &clear);
    if (clear)
        going = rf_op_unlink(op, &clear);
    if (!clear)
        return going;
    rf_value *params = rf_op_with(op, &step->request);
    rf_value *body =
        rf_op_send_fields(op, rf_op_body(op, step, params), op->task->inputs, RF_IN_DELETE, NULL);
    params = rf_op_with_body(op, step, params, body);
    return send(op, step, rf_corrections_apply(op, step->corrections, params)) != NULL;
}
