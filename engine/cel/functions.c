// Finds a function by its name, and an overload by its arguments.
#include "engine/cel/functions.h"

#include <string.h>

cel_overloads rf_cel_overloads(const char *name) {
    static const cel_function *const tables[] = {
        rf_cel_operators,          rf_cel_conversions,    rf_cel_string_functions,
        rf_cel_list_functions,     rf_cel_unit_functions, rf_cel_network_functions,
        rf_cel_template_functions, rf_cel_name_functions, rf_cel_version_functions};
    cel_overloads found = {0};
    for (size_t i = 0; i < RF_COUNT(tables); i++)
        for (const cel_function *each = tables[i]; each->name; each++)
            if (*each->name == *name && rf_eq(each->name, name) &&
                found.count < RF_COUNT(found.functions))
                found.functions[found.count++] = each;
    return found;
}

const char *rf_cel_next_signature(const char *signature) {
    const char *space = strchr(signature, ' ');
    return space ? space + 1 : NULL;
}

static const char *after_type(const char *type) {
    if (*type == CEL_MAP)
        return after_type(after_type(type + 1));
    return *type == CEL_LIST || *type == CEL_OPTIONAL ? after_type(type + 1) : type + 1;
}

static bool fits(const char *signature, bool method, const cel_value *const *arguments) {
    if ((*signature == '.') != method)
        return false;
    const char *type = signature + method;
    for (size_t i = 0; i < CEL_MOST_ARGUMENTS && arguments[i]; i++, type = after_type(type))
        if (!strchr("AB*", *type) && *type != (char)arguments[i]->kind)
            return false;
    return *type == ':';
}

const cel_value *rf_cel_call(cel_run *run, const cel_overloads *overloads, bool method,
                             const cel_value *const arguments[CEL_MOST_ARGUMENTS]) {
    for (size_t i = 0; i < overloads->count; i++) {
        const cel_function *function = overloads->functions[i];
        for (const char *each = function->signatures; each; each = rf_cel_next_signature(each))
            if (fits(each, method, arguments))
                return function->apply(&(cel_call){run, function->variant, arguments[0],
                                                   arguments[1], arguments[2], arguments[3],
                                                   function->name});
    }
    return rf_cel_error(run, rf_format(run->arena, "%s does not take values of these types",
                                       overloads->functions[0]->name));
}
