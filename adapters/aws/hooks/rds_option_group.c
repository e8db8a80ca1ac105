// RDS option groups. RDS shows every setting of an option, and keeps those that a change leaves
// out.
#include "adapters/aws/hooks/hooks.h"
#include "refold/meaning.h"

#define MASKED "****" // what RDS shows for a password

static const rf_value *option_like(const rf_value *options, const rf_value *option) {
    return rf_first_with(options, "optionName", rf_get(option, "optionName"));
}

static const rf_value *setting_like(const rf_value *option, const rf_value *setting) {
    return rf_first_with(rf_get(option, "optionSettings"), "name", rf_get(setting, "name"));
}

// The option, with only the settings that the inputs state.
static const rf_value *as_stated(rf_arena *arena, const rf_value *option, const rf_value *stated) {
    rf_value *settings = rf_list(arena);
    RF_EACH(setting, rf_get(option, "optionSettings")) {
        const rf_value *wanted = setting_like(stated, setting->value);
        if (wanted)
            rf_push(arena, settings,
                    rf_eq(rf_get_str(setting->value, "value"), MASKED) ? wanted : setting->value);
    }
    return rf_with(arena, option, "optionSettings", settings);
}

static bool describe(rf_operation *op, const rf_value *item, rf_value *fields) {
    (void)item;
    rf_value *options = rf_list(op->arena);
    RF_EACH(option, rf_get(fields, "option"))
        rf_push(op->arena, options,
                as_stated(op->arena, option->value,
                          option_like(rf_op_var(op, "option"), option->value)));
    rf_set(op->arena, fields, "option", options);
    return true;
}

// The wanted option, with RDS's default for each setting that it had `before` and has no longer.
static const rf_value *with_resets(rf_arena *arena, const rf_value *item, const rf_value *wanted,
                                   const rf_value *before) {
    const rf_value *present =
        rf_first_with(rf_get(item, "Options"), "OptionName", rf_get(wanted, "optionName"));
    rf_value *option = rf_edit(arena, wanted);
    RF_EACH(old, rf_get(before, "optionSettings")) {
        if (setting_like(wanted, old->value))
            continue;
        const rf_value *setting =
            rf_first_with(rf_get(present, "OptionSettings"), "Name", rf_get(old->value, "name"));
        const rf_value *usual = rf_get(setting, "DefaultValue");
        rf_push_under(arena, option, "optionSettings",
                      rf_with(arena, old->value, "value", usual ? usual : rf_string(arena, "")));
    }
    return option;
}

static bool update(rf_operation *op, const rf_value *item) {
    rf_arena *arena = op->arena;
    const rf_field *field = rf_field_named(&op->kind->for_provider, "option");
    const rf_value *wanted = rf_op_var(op, "option");
    const rf_value *before = rf_at(op->task->changes, "option.from");
    rf_value *changed = rf_list(arena);
    RF_EACH(option, wanted) {
        const rf_value *old = option_like(before, option->value);
        if (!old || !rf_satisfies(arena, field->element, option->value, old))
            rf_push(arena, changed, with_resets(arena, item, option->value, old));
    }
    const rf_value *spare =
        rf_strings_without(arena, rf_sorted_strings(arena, rf_get(item, "Options"), "OptionName"),
                           rf_sorted_strings(arena, wanted, "optionName"));
    if (!rf_count(changed) && !rf_count(spare))
        return true;
    rf_value *params = rf_op_params(op, "{'OptionGroupName': '$_name', 'ApplyImmediately': true}");
    if (params && rf_count(spare))
        rf_set(arena, params, "OptionsToRemove", spare);
    if (rf_count(changed))
        params = rf_op_send_fields(op, params, rf_with(arena, NULL, "option", changed),
                                   RF_IN_UPDATE, field->update);
    return rf_op_step(op, "ModifyOptionGroup", params, true);
}

const rf_hooks rf_option_group_hooks = {.name = "rds.OptionGroup",
                                        .calls = "ModifyOptionGroup",
                                        .describe = describe,
                                        .update = update};
