// Kubernetes's format library, which checks names and other forms of text.
#include "engine/cel/functions.h"

#include "engine/cel/formats.h"

#include <ctype.h>
#include <string.h>

enum { LONGEST_LABEL = 63, STEPS_OF_A_CHECK = 50 };

static bool is_label_value(const char *text) {
    size_t size = strlen(text);
    for (size_t i = 0; i < size; i++)
        if (!isalnum((unsigned char)text[i]) && (!i || i + 1 == size || !strchr("-_.", text[i])))
            return false;
    return size <= LONGEST_LABEL;
}

static bool fits(rf_arena *arena, const char *format, const char *text) {
    size_t size = strlen(text), slash = strcspn(text, "/");
    // A prefix may end in a hyphen. Kubernetes overlooks the character before that, too.
    if (rf_ends(format, "Prefix") && size > 1 && text[size - 1] == '-')
        text = rf_format(arena, "%.*sa", (int)size - 2, text);
    if (rf_eq(format, "labelValue"))
        return is_label_value(text);
    if (rf_eq(format, "qualifiedName")) {
        const char *name = slash < size ? text + slash + 1 : text;
        return *name && is_label_value(name) &&
               (name == text || fits(arena, "dns1123Subdomain", rf_strndup(arena, text, slash)));
    }
    if (rf_starts(format, "dns1035") && isdigit((unsigned char)*text))
        return false;
    if (rf_starts(format, "dns"))
        format = strstr(format, "Label") ? "k8s-short-name" : "k8s-long-name";
    return rf_fits_format(format, rf_string(arena, text));
}

static const cel_value *validate(const cel_call *call) {
    cel_run *run = call->run;
    const char *format = call->a->text.data;
    rf_cel_spend(run, STEPS_OF_A_CHECK + call->b->text.size / 10);
    if (fits(run->arena, format, call->b->text.data))
        return rf_cel_optional(run, NULL);
    cel_value *causes = rf_cel_new(run, CEL_LIST);
    rf_cel_add(run, causes, NULL,
               rf_cel_string(run, rf_format(run->arena, "must have the format %s", format)));
    return rf_cel_optional(run, causes);
}

static const cel_value *own_format(const cel_call *call) {
    const char *name = call->name + strlen("format.");
    return rf_cel_text(call->run, CEL_FORMAT, name, strlen(name));
}

static const cel_value *named_format(const cel_call *call) {
    const char *name = rf_format(call->run->arena, "format.%s", call->a->text.data);
    cel_overloads found = rf_cel_overloads(name);
    bool exists = found.count && found.functions[0]->apply == own_format;
    return rf_cel_optional(call->run,
                           exists ? own_format(&(cel_call){call->run, .name = name}) : NULL);
}

const cel_function rf_cel_name_functions[] = {
    {"validate", ".fs:ols", validate, 0},
    {"format.named", "s:of", named_format, 0},
    {"format.dns1123Label", ":f", own_format, 0},
    {"format.dns1123LabelPrefix", ":f", own_format, 0},
    {"format.dns1123Subdomain", ":f", own_format, 0},
    {"format.dns1123SubdomainPrefix", ":f", own_format, 0},
    {"format.dns1035Label", ":f", own_format, 0},
    {"format.dns1035LabelPrefix", ":f", own_format, 0},
    {"format.qualifiedName", ":f", own_format, 0},
    {"format.labelValue", ":f", own_format, 0},
    {"format.uri", ":f", own_format, 0},
    {"format.uuid", ":f", own_format, 0},
    {"format.byte", ":f", own_format, 0},
    {"format.date", ":f", own_format, 0},
    {"format.datetime", ":f", own_format, 0},
    {0},
};
