// Reads both layouts of a Terraform state.
#include "engine/discover/tfstate.h"

#include <string.h>

// An address is repeated for each instance, so a longer one would cost more than the file's size.
enum { STATE_FORMAT = 4, LONGEST_ADDRESS = 2000 };

typedef struct {
    rf_arena *arena;
    rf_buf instances;
    rf_error *err;
} reader;

// The names and keys in `module.a["x"].module.b`, without the word "module".
static const char *module_words(rf_arena *arena, const char *module) {
    rf_buf words = {.arena = arena};
    for (char *rest = rf_strdup(arena, module); rest;) {
        const char *word = strsep(&rest, ".[]\"");
        if (*word && !rf_eq(word, "module"))
            rf_buf_format(&words, "%s ", word);
    }
    return rf_buf_text(&words);
}

// Modules by convention call their main resource "this", which says nothing.
static const char *words_of(rf_arena *arena, const char *module, const char *label,
                            const rf_value *index) {
    return rf_format(arena, "%s%s %s", module_words(arena, module),
                     *module && rf_eq(label, "this") ? "" : label,
                     index ? rf_text_of(arena, index) : "");
}

static bool add_instance(reader *in, const char *module, const rf_value *resource,
                         const rf_value *index, rf_tf_instance instance) {
    const char *label = rf_get_str(resource, "name");
    instance.type = rf_get_str(resource, "type");
    if (rf_blank(label) || rf_blank(instance.type))
        return rf_fail(in->err, RF_BAD_INPUT, "a resource lacks its type or its name");
    index = rf_is(index, RF_NUMBER) || rf_str(index) ? index : NULL;
    instance.address =
        rf_format(in->arena, "%s%s%s.%s%s%s%s", module, *module ? "." : "", instance.type, label,
                  index ? "[" : "", rf_json(in->arena, index), index ? "]" : "");
    if (strlen(instance.address) > LONGEST_ADDRESS || strlen(instance.provider) > LONGEST_ADDRESS)
        return rf_fail(in->err, RF_BAD_INPUT, "an address is longer than %d bytes",
                       LONGEST_ADDRESS);
    if (!rf_is(instance.attributes, RF_OBJECT))
        return rf_fail(in->err, RF_BAD_INPUT, "%s has no attributes; refresh the state",
                       rf_one_line(in->arena, instance.address, LONGEST_ADDRESS / 10));
    instance.words = words_of(in->arena, module, label, index);
    rf_buf_add(&in->instances, &instance, sizeof instance);
    return true;
}

static const char *text_at(const rf_value *object, const char *key) {
    const char *text = rf_get_str(object, key);
    return text ? text : "";
}

// A list that may be left out. NULL in *list then.
static bool list_at(reader *in, const rf_value *object, const char *key, const rf_value **list) {
    *list = rf_get(object, key);
    if (!rf_is(object, RF_OBJECT))
        return rf_fail(in->err, RF_BAD_INPUT, "expected an object with `%s`", key);
    return !*list || rf_is(*list, RF_NULL) || rf_is(*list, RF_LIST) ||
           rf_fail(in->err, RF_BAD_INPUT, "`%s` is not a list", key);
}

static bool is_data_source(const rf_value *resource) {
    return rf_eq(rf_get_str(resource, "mode"), "data");
}

static bool read_state(reader *in, const rf_value *root) {
    const rf_value *resources, *instances;
    if (!list_at(in, root, "resources", &resources))
        return false;
    RF_EACH(resource, resources) {
        if (!list_at(in, resource->value, "instances", &instances))
            return false;
        RF_EACH(each, is_data_source(resource->value) ? NULL : instances) {
            rf_tf_instance instance = {.provider = text_at(resource->value, "provider"),
                                       .attributes = rf_get(each->value, "attributes"),
                                       .deposed = !rf_is_zero(rf_get(each->value, "deposed"))};
            if (!add_instance(in, text_at(resource->value, "module"), resource->value,
                              rf_get(each->value, "index_key"), instance))
                return false;
        }
    }
    return true;
}

// This layout doesn't show a provider's alias, so the module stands for the configuration.
static bool read_shown_module(reader *in, const rf_value *module) {
    const rf_value *resources, *children;
    if (!list_at(in, module, "resources", &resources) ||
        !list_at(in, module, "child_modules", &children))
        return false;
    RF_EACH(each, resources) {
        rf_tf_instance instance = {.provider = text_at(module, "address"),
                                   .attributes = rf_get(each->value, "values"),
                                   .deposed = !rf_is_zero(rf_get(each->value, "deposed_key"))};
        if (!is_data_source(each->value) && !add_instance(in, instance.provider, each->value,
                                                          rf_get(each->value, "index"), instance))
            return false;
    }
    RF_EACH(child, children)
        if (!read_shown_module(in, child->value))
            return false;
    return true;
}

static bool read_either(reader *in, const rf_value *root) {
    const rf_value *version = rf_get(root, "version"), *shown = rf_at(root, "values.root_module");
    if (rf_get(root, "encrypted_data"))
        return rf_fail(in->err, RF_BAD_INPUT,
                       "the state is encrypted; give the output of `tofu show -json`");
    if (rf_get(root, "planned_values"))
        return rf_fail(in->err, RF_BAD_INPUT,
                       "this is a plan; give the output of `terraform state pull`");
    if (rf_get(root, "format_version"))
        return !shown || read_shown_module(in, shown);
    if (!rf_is(version, RF_NUMBER) || rf_get(root, "backend"))
        return rf_fail(in->err, RF_BAD_INPUT,
                       "this is no Terraform state; give the output of `terraform state pull`");
    if (rf_num(version) != STATE_FORMAT)
        return rf_fail(in->err, RF_BAD_INPUT,
                       "the state's format is %g, and refold reads %d; give the output of "
                       "`terraform show -json`",
                       rf_num(version), STATE_FORMAT);
    return read_state(in, root);
}

static bool begins_with(rf_bytes text, const char *mark) {
    return text.size >= strlen(mark) && memcmp(text.data, mark, strlen(mark)) == 0;
}

// The first three can be the very output of `terraform state pull`, or of a backend.
static const char *why_not_json(rf_bytes text) {
    if (!text.size)
        return "the state is empty; check that `terraform state pull` succeeds, in the right "
               "folder and workspace";
    if (begins_with(text, "\xff\xfe") || begins_with(text, "\xfe\xff"))
        return "the state is in UTF-16, as PowerShell saves it; pipe it through `iconv -f UTF-16 "
               "-t UTF-8`";
    if (begins_with(text, "\x1f\x8b"))
        return "the state is compressed; pipe it through `gunzip`";
    return "this is not valid JSON; give the output of `terraform state pull`";
}

bool rf_tfstate_parse(rf_arena *arena, rf_bytes text, rf_tfstate *state, rf_error *err) {
    if (text.size > RF_LARGEST_TFSTATE)
        return rf_fail(err, RF_BAD_INPUT, "the state is larger than %zu MiB",
                       RF_LARGEST_TFSTATE >> 20);
    rf_error quotes_the_text;
    const rf_value *root = rf_json_parse(arena, text, &quotes_the_text);
    if (!root)
        return rf_fail(err, RF_BAD_INPUT, "%s", why_not_json(text));
    reader in = {arena, {.arena = arena}, err};
    if (!read_either(&in, root))
        return false;
    *state =
        (rf_tfstate){(const void *)in.instances.data, in.instances.size / sizeof(rf_tf_instance)};
    return true;
}
