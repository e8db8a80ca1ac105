// Reads and releases a setting of a parent object. setting.h describes the form.
#include "adapters/cloud/forms/setting.h"

#include "refold/meaning.h"

struct rf_setting {
    // The cloud's default setting, as {PATH: a value, or a list of values}. An item is the default
    // if every path has one of the listed values. null matches a missing member.
    const rf_value *stock;
    const rf_value *keep; // the paths that a write resets if it isn't given them
};

// A wanted value that is a mapping stands for a policy document, which the item holds as text.
static bool is_one_of(rf_operation *op, const rf_value *value, const rf_value *wanted) {
    static const rf_field policy = {.type = RF_FIELD_STRING, .meaning = RF_MEANS_POLICY};
    RF_EACH(each, rf_is(wanted, RF_LIST) ? wanted : NULL)
        if (is_one_of(op, value, each->value))
            return true;
    if (rf_is(wanted, RF_OBJECT) && rf_str(value))
        return rf_means_same(op->arena, &policy, value, wanted);
    return rf_equal(value ? value : rf_null(), wanted);
}

static bool is_stock(rf_operation *op, const rf_value *item) {
    RF_EACH(test, op->table->setting->stock)
        if (!is_one_of(op, rf_at(item, test->key), rf_op_fill_if_known(op, test->value)))
            return false;
    return true;
}

// op->task->result is the result of the last write. After a delete it has "reset" (see
// rf_setting_release).
bool rf_setting_is_held(const rf_operation *op) {
    if (rf_blank(op->task->identity.id))
        return op->task->type == RF_TASK_READ && rf_op_var(op, RF_NAME_INPUT);
    return op->task->type != RF_TASK_CREATE && op->task->type != RF_TASK_FIND &&
           !rf_get(op->task->result, "reset");
}

static bool fetch_setting(rf_operation *op, const rf_value **item) {
    if (!rf_op_fetch_plainly(op, item))
        return false;
    if (!rf_setting_is_held(op) && is_stock(op, *item))
        *item = NULL;
    return true;
}

void rf_setting_parse(rf_section *calls, rf_table *table) {
    rf_section keys = rf_key_section(calls, "setting");
    if (!keys.value)
        return;
    rf_setting *setting = RF_NEW(calls->reader->arena, rf_setting, 1);
    *setting =
        (rf_setting){.stock = rf_key_template(&keys, "stock"), .keep = rf_key_paths(&keys, "keep")};
    rf_section_end(&keys);
    RF_EACH(test, setting->stock)
        rf_section_check_source(&keys, "stock", test->key);
    rf_section_insist(&keys, rf_count(setting->stock) || table->hooks->fetch, NULL,
                      "the key `stock` is missing");
    table->setting = setting;
    table->form_fetch = fetch_setting;
    table->remove.reads_first = true;
}

void rf_setting_check(rf_table_checker *checker) {
    static const char where[] = "calls.setting";
    const rf_table *table = checker->table;
    if (!table->setting)
        return;
    RF_EACH(test, table->setting->stock)
        rf_check_path(checker, where, table->read.request.call, RF_API_REPLY, test->key);
    RF_EACH(each, table->setting->keep) {
        const char *path = rf_str(each->value);
        rf_check_path(checker, where, table->read.request.call, RF_API_REPLY, path);
        rf_check_path(checker, where, table->create.request.call, RF_API_REQUEST, path);
    }
}

rf_value *rf_setting_keep(rf_operation *op, rf_value *params) {
    const rf_setting *setting = op->table->setting;
    const rf_value *present = NULL;
    if (!params || !setting || !setting->keep)
        return params;
    if (!rf_op_fetch_plainly(op, &present))
        return NULL;
    RF_EACH(each, setting->keep) {
        const char *path = rf_str(each->value);
        if (!rf_at(params, path))
            rf_set_at(op->arena, params, path, rf_at(present, path));
    }
    return params;
}

void rf_setting_release(rf_operation *op) {
    if (op->table->setting)
        op->result->result = "{\"reset\":true}";
}
