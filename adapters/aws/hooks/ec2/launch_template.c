// Launch templates. The fields are those of the latest version, and an edit makes a new version.
#include "adapters/aws/hooks/hooks.h"
#include "refold/meaning.h"

#define DATA "LaunchTemplateData"
#define NEW_VERSION "CreateLaunchTemplateVersion"
#define MADE "madeVersion" // in a write's result

// For a list that has strings in a manifest and objects in EC2: the member that holds the string.
static const char *wrapper_of(const char *list) {
    static const char *const wrappers[][2] = {{"Ipv4Prefixes", "Ipv4Prefix"},
                                              {"Ipv6Addresses", "Ipv6Address"},
                                              {"Ipv6Prefixes", "Ipv6Prefix"},
                                              {"PrivateIpAddresses", "PrivateIpAddress"}};
    for (size_t i = 0; i < RF_COUNT(wrappers); i++)
        if (rf_eq(list, wrappers[i][0]))
            return wrappers[i][1];
    return NULL;
}

// As upstream, an empty value is left out. So is 0, apart from an index or a limit.
static bool is_sent(const char *key, const rf_value *value) {
    if (!rf_is_zero(value) || rf_is(value, RF_BOOL))
        return true;
    return rf_is(value, RF_NUMBER) && key &&
           (rf_ends(key, "Index") || rf_eq(key, "Min") || rf_eq(key, "Max"));
}

static const rf_value *as_sent(rf_arena *arena, const char *key, const rf_value *value) {
    if (rf_eq(key, "Tags"))
        return rf_count(value) ? rf_tag_list(arena, value) : NULL;
    if (rf_is(value, RF_LIST) || rf_is(value, RF_OBJECT)) {
        rf_value *parts = rf_is(value, RF_LIST) ? rf_list(arena) : rf_object(arena);
        RF_EACH(each, value) {
            const rf_value *part = as_sent(arena, each->key, each->value);
            if (each->key)
                rf_set(arena, parts, each->key, part);
            else if (part)
                rf_push(arena, parts,
                        wrapper_of(key) ? rf_with(arena, NULL, wrapper_of(key), part) : part);
        }
        value = parts;
    }
    return is_sent(key, value) ? value : NULL;
}

// A launch needs each interface's index, and to know which of its addresses is the primary one.
static const rf_value *completed_interface(rf_arena *arena, const rf_value *given) {
    rf_value *interface = rf_edit(arena, given), *addresses = rf_list(arena);
    if (!rf_get(given, "DeviceIndex"))
        rf_set(arena, interface, "DeviceIndex", rf_number(arena, 0));
    RF_EACH(each, rf_get(given, "PrivateIpAddresses")) {
        bool primary =
            rf_equal(rf_get(each->value, "PrivateIpAddress"), rf_get(given, "PrivateIpAddress"));
        rf_push(arena, addresses, rf_with(arena, each->value, "Primary", rf_bool(primary)));
    }
    rf_set(arena, interface, "PrivateIpAddresses", rf_count(addresses) ? addresses : NULL);
    return interface;
}

static bool amend_data(rf_operation *op, rf_value *params) {
    rf_arena *arena = op->arena;
    rf_value *data = rf_edit(arena, as_sent(arena, DATA, rf_get(params, DATA)));
    rf_value *interfaces = rf_list(arena);
    RF_EACH(each, rf_get(data, "NetworkInterfaces"))
        rf_push(arena, interfaces, completed_interface(arena, each->value));
    rf_set(arena, data, "NetworkInterfaces", rf_count(interfaces) ? interfaces : NULL);
    if (!rf_count(data)) // EC2 wants at least one member
        rf_set_str(arena, data, "UserData", "");
    rf_set(arena, params, DATA, data);
    return true;
}

// Undoes as_sent. Upstream also has some booleans as strings.
static const rf_value *as_shown(rf_arena *arena, const rf_field *field, const rf_value *value) {
    if (!value)
        return NULL;
    if (field->type == RF_FIELD_STRING) {
        RF_EACH(member, rf_is(value, RF_OBJECT) ? value : NULL)
            if (rf_str(member->value))
                return member->value;
        return rf_string(arena, rf_text_of(arena, value));
    }
    if (!rf_is(value, RF_LIST) && !rf_is(value, RF_OBJECT))
        return value;
    rf_value *shown = field->type == RF_FIELD_LIST ? rf_list(arena) : rf_object(arena);
    RF_EACH(each, value) {
        const char *tag = rf_get_str(each->value, "Key"), *text = rf_get_str(each->value, "Value");
        if (field->type == RF_FIELD_LIST)
            rf_push(arena, shown, as_shown(arena, field->element, each->value));
        else if (field->type == RF_FIELD_OBJECT)
            rf_set(arena, shown, each->key,
                   as_shown(arena, rf_field_named(field, each->key), each->value));
        else if (tag)
            rf_set_str(arena, shown, tag, text ? text : "");
    }
    return shown;
}

// Whether a version holds the field, as opposed to the template itself.
static bool is_versioned(const rf_mapping *mapping) {
    return rf_eq(mapping->field->update, "version") && mapping->member[RF_IN_UPDATE];
}

static void keep_spelling_of_time(rf_operation *op, rf_value *fields) {
    static const char path[] = "instanceMarketOptions.spotOptions.validUntil";
    const char *given = rf_op_text(op, path), *shown = rf_str(rf_at(fields, path));
    int64_t wanted, had;
    if (given && shown && rf_time_parse(given, &wanted) && rf_time_parse(shown, &had) &&
        wanted == had)
        rf_set_at(op->arena, fields, path, rf_op_var(op, path));
}

static bool describe_template(rf_operation *op, const rf_value *template, rf_value *fields) {
    const rf_value *latest = rf_at(template, "LaunchTemplateVersions[0]");
    if (!latest)
        return rf_op_refuse(op, RF_FAULT_NOT_YET, "the template's latest version isn't listed yet");
    RF_EACH_OF(mapping, op->table->mappings)
        if (is_versioned(mapping))
            rf_set(
                op->arena, fields, mapping->field->name,
                as_shown(op->arena, mapping->field, rf_op_read_field(op, mapping->field, latest)));
    keep_spelling_of_time(op, fields);
    if (rf_op_var(op, "updateDefaultVersion"))
        rf_set(
            op->arena, fields, "updateDefaultVersion",
            rf_bool(rf_equal(rf_get(fields, "defaultVersion"), rf_get(fields, "latestVersion"))));
    return true;
}

// A block that has lost a member is still satisfied, so an edited field is compared in full. That
// is done only until a version has been made, in case EC2 fills members in.
static bool needs_version(rf_operation *op, const rf_value *shown) {
    bool made = rf_has_str(op->task->steps_taken, NEW_VERSION);
    RF_EACH_OF(mapping, op->table->mappings) {
        const rf_field *field = mapping->field;
        const rf_value *want = rf_get(op->task->inputs, field->name);
        const rf_value *have = rf_get(shown, field->name);
        if (!is_versioned(mapping) || !want)
            continue;
        bool same = rf_equal(want, have) || (rf_is_zero(want) && rf_is_zero(have));
        if (!rf_satisfies(op->arena, field, want, have) ||
            (!same && !made && rf_get(op->task->changes, field->name)))
            return true;
    }
    return false;
}

// The new version keeps the latest one's settings for the fields that the manifest doesn't manage.
static const rf_value *version_params(rf_operation *op, const rf_value *shown) {
    rf_value *values = rf_edit(op->arena, op->task->inputs);
    RF_EACH_OF(mapping, op->table->mappings)
        if (is_versioned(mapping) && !rf_get(values, mapping->field->name))
            rf_set(op->arena, values, mapping->field->name, rf_get(shown, mapping->field->name));
    // A token is good for one request, and the request depends on the latest version.
    rf_value *params = rf_op_params(
        op, "{'LaunchTemplateId': '$id', 'ClientToken': '${token}-${shown.latestVersion}'}");
    params = rf_op_send_fields(op, params, values, RF_IN_UPDATE, "version");
    if (params && rf_is_zero(rf_get(params, "VersionDescription")))
        rf_set(op->arena, params, "VersionDescription", NULL);
    return params && amend_data(op, params) ? params : NULL;
}

static bool make_version(rf_operation *op, const rf_value *shown, bool last) {
    const rf_value *output = rf_op_write(op, NEW_VERSION, version_params(op, shown));
    if (!output)
        return false;
    rf_value *result = rf_object(op->arena);
    rf_set(op->arena, result, MADE, rf_at(output, "LaunchTemplateVersion.VersionNumber"));
    op->result->result = rf_json(op->arena, result);
    op->result->outcome = last ? RF_DONE : RF_PARTLY;
    return true;
}

static bool update_version(rf_operation *op, const rf_value *template) {
    const rf_value *latest = rf_get(template, "LatestVersionNumber");
    bool just_wrote = op->task->follows_update || rf_count(op->task->steps_taken);
    if (just_wrote && rf_num(latest) < rf_num(rf_get(op->task->result, MADE)))
        return rf_op_refuse(op, RF_FAULT_NOT_YET, "reads don't show the new version yet");
    const rf_value *shown = rf_op_shown(op, rf_op_complete(op, template));
    if (!shown)
        return false;
    bool follows = rf_true(rf_op_var(op, "updateDefaultVersion"));
    const rf_value *wanted = follows ? latest : rf_op_var(op, "defaultVersion");
    bool moves = !rf_is_zero(wanted) && !rf_equal(wanted, rf_get(shown, "defaultVersion"));
    if (needs_version(op, shown))
        return make_version(op, shown, !follows && !moves);
    if (!moves)
        return true;
    rf_set_str(op->arena, op->variables, "version", rf_text_of(op->arena, wanted));
    return rf_op_step_on_part(
        op, "ModifyLaunchTemplate",
        rf_op_params(op, "{'LaunchTemplateId': '$id', 'DefaultVersion': '$version'}"), true);
}

const rf_hooks rf_launch_template_hooks = {.name = "ec2.LaunchTemplate",
                                           .calls =
                                               "CreateLaunchTemplateVersion ModifyLaunchTemplate",
                                           .describe = describe_template,
                                           .amend = amend_data,
                                           .update = update_version};
