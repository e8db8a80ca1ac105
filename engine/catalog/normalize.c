// The `normalize` section of a kind's file: rewrites an input to the spelling that the cloud uses,
// so that two spellings of one object give one natural key and no false difference.
#include "engine/catalog/normalize.h"

#include "engine/catalog/kind_reader.h"
#include "refold/blanks.h"
#include "refold/whole_match.h"

#include <ctype.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

typedef enum {
    AS_WRITTEN,
    LOWER_CASE,
    UPPER_CASE,
    NUMBER,
    DURATION,
    TIME,
    GCP_PROJECT
} text_format;
#define FORMATS "asWritten lowerCase upperCase number duration time gcpProject"

struct rf_normalizer {
    const char *path; // "url" or "retryPolicy.minimumBackoff"
    // Applied in this order.
    const char *always;         // the value, whatever the manifest says
    rf_condition only_with;     // the cloud ignores the input unless this holds
    rf_condition not_with;      // the cloud has no use for the input while this holds
    bool omit_blanks;           // "" and [] mean the same as no value, at any depth
    bool omit_if_zero;          // false, "" and [] mean the same as no value
    const rf_value *if_omitted; // what a block that lacks this member means by that
    rf_condition when;          // `if_omitted` counts only while this holds
    const char *or_else;        // the input whose value replaces a zero or missing one
    const char *strip_prefix;
    const rf_value *replace_prefix; // {OLD: NEW}
    const char *short_name_in;      // a collection of a GCP project, such as "topics"
    text_format format;
    const rf_value *matching; // [{pattern, sets: {FIELD: text}}], of which the first match counts
    // What the default "$name" must end in, while `suffix_when` holds.
    const char *name_suffix;
    rf_condition suffix_when;
};

// Paths go through objects, and through lists with [*].
static bool is_input_path(const rf_kind_reader *in, const char *path) {
    if (!strchr(path, '.'))
        return rf_reader_is_input(in, path);
    return rf_field_at_path(in->arena, &in->kind->for_provider, path) != NULL;
}

// {PATTERN: {FIELD: text or null}}, where each FIELD is beside the input at `path`.
static const rf_value *read_matching(rf_kind_reader *in, const char *path, const rf_node *node) {
    static const char shape[] = "expected {PATTERN: {FIELD: TEXT}}";
    if (!node || !rf_reader_expect(in, node->type == RF_NODE_MAP, node, shape))
        return NULL;
    const char *dot = strrchr(path, '.');
    int block = dot ? (int)(dot + 1 - path) : 0;
    rf_value *cases = rf_list(in->arena);
    RF_CHILDREN(entry, node) {
        const rf_value *sets = rf_node_value(in->arena, entry);
        if (!rf_reader_expect(in, rf_is(sets, RF_OBJECT) && rf_count(sets), entry, shape))
            return NULL;
        RF_EACH(set, sets) {
            const char *sibling = rf_format(in->arena, "%.*s%s", block, path, set->key);
            rf_reader_expect(in, rf_field_at_path(in->arena, &in->kind->for_provider, sibling),
                             entry, rf_format(in->arena, "there is no field named %s", sibling));
            rf_reader_expect(in, rf_str(set->value) || rf_is(set->value, RF_NULL), entry, shape);
            rf_reader_expect(in, rf_match_valid(entry->key, rf_str(set->value)), entry,
                             "expected a regular expression with every group that is used");
        }
        rf_value *one = rf_object(in->arena);
        rf_set_str(in->arena, one, "pattern", rf_strdup(in->arena, entry->key));
        rf_set(in->arena, one, "sets", sets);
        rf_push(in->arena, cases, one);
    }
    return cases;
}

static void read_name_suffix(rf_kind_reader *in, const rf_node *node, rf_normalizer *normalizer) {
    if (!node)
        return;
    rf_reader_allow_keys(in, node, "text when", NULL);
    normalizer->name_suffix = rf_reader_text(in, node, "text");
    normalizer->suffix_when = rf_reader_condition(in, rf_node_get(node, "when"));
    rf_reader_expect(in, normalizer->name_suffix && normalizer->suffix_when.field, node,
                     "expected `text` and `when`");
    const rf_field *field = rf_field_named(&in->kind->for_provider, normalizer->path);
    rf_reader_expect(in, field && rf_eq(rf_str(field->fallback), "$name"), node,
                     "the field's default must be $name");
}

static rf_normalizer read_normalizer(rf_kind_reader *in, const rf_node *node) {
    rf_reader_allow_keys(
        in, node,
        "when always onlyWith notWith ifOmitted omitBlanks omitIfZero orElse stripPrefix "
        "replacePrefix shortNameIn format matching nameSuffix",
        NULL);
    rf_reader_expect(in, is_input_path(in, node->key), node, "there is no such field");
    const rf_node *prefixes = rf_node_get(node, "replacePrefix");
    const rf_node *if_omitted = rf_node_get(node, "ifOmitted");
    rf_normalizer normalizer = {
        .path = rf_strdup(in->arena, node->key),
        .when = rf_reader_condition(in, rf_node_get(node, "when")),
        .matching = read_matching(in, node->key, rf_node_get(node, "matching")),
        .always = rf_reader_text(in, node, "always"),
        .only_with = rf_reader_condition(in, rf_node_get(node, "onlyWith")),
        .not_with = rf_reader_condition(in, rf_node_get(node, "notWith")),
        .if_omitted = if_omitted ? rf_node_value(in->arena, if_omitted) : NULL,
        .omit_blanks = rf_reader_flag(in, node, "omitBlanks"),
        .omit_if_zero = rf_reader_flag(in, node, "omitIfZero"),
        .or_else = rf_reader_text(in, node, "orElse"),
        .strip_prefix = rf_reader_text(in, node, "stripPrefix"),
        .replace_prefix = prefixes ? rf_node_value(in->arena, prefixes) : NULL,
        .short_name_in = rf_reader_text(in, node, "shortNameIn"),
        .format = (text_format)rf_reader_choice(in, rf_node_get(node, "format"), FORMATS)};
    rf_reader_expect(in, !normalizer.or_else || rf_reader_is_input(in, normalizer.or_else), node,
                     "`orElse` names a field that isn't there");
    RF_EACH(each, normalizer.replace_prefix)
        rf_reader_expect(in, each->key && rf_str(each->value), prefixes, "expected {OLD: NEW}");
    rf_reader_expect(in, !normalizer.when.field || if_omitted, node, "`when` needs `ifOmitted`");
    read_name_suffix(in, rf_node_get(node, "nameSuffix"), &normalizer);
    return normalizer;
}

void rf_read_normalizers(rf_kind_reader *in, const rf_node *root) {
    const rf_node *map = rf_node_get(root, "normalize");
    if (!map || !rf_reader_expect(in, map->type == RF_NODE_MAP, map, "expected a mapping"))
        return;
    rf_buf normalizers = {.arena = in->arena};
    RF_CHILDREN(node, map) {
        rf_normalizer normalizer = read_normalizer(in, node);
        rf_buf_add(&normalizers, &normalizer, sizeof normalizer);
    }
    in->kind->normalizers = (const void *)normalizers.data;
    in->kind->normalizer_count = normalizers.size / sizeof(rf_normalizer);
}

static const char *without_prefix(const char *text, const char *prefix) {
    return text && prefix && rf_starts(text, prefix) ? text + strlen(prefix) : text;
}

static const char *with_prefix_replaced(rf_arena *arena, const char *text, const rf_value *by) {
    RF_EACH(each, text ? by : NULL)
        if (rf_starts(text, each->key))
            return rf_format(arena, "%s%s", rf_str(each->value), text + strlen(each->key));
    return text;
}

static const char *project_id(const char *project) {
    return without_prefix(project, "projects/");
}

// Protobuf's JSON form has 0, 3, 6 or 9 decimals: "1.50s" becomes "1.500s", and "2.0s" "2s".
// It has no other unit, so "2m" becomes "120s".
static const char *protobuf_duration(rf_arena *arena, const char *text) {
    size_t digits = strspn(text, "0123456789");
    int unit = rf_eq(text + digits, "d")   ? 86400
               : rf_eq(text + digits, "h") ? 3600
               : rf_eq(text + digits, "m") ? 60
                                           : 0;
    if (unit && digits > 0 && digits < 10)
        return rf_format(arena, "%llds", strtoll(text, NULL, 10) * unit);
    const char *dot = strchr(text, '.');
    if (!dot || !rf_ends(dot, "s"))
        return text;
    int whole = (int)(dot - text), decimals = (int)strlen(dot) - 2;
    while (decimals > 0 && dot[decimals] == '0')
        decimals--;
    return rf_format(arena, "%.*s%.*ss", decimals ? whole + 1 + decimals : whole, text,
                     (3 - decimals % 3) % 3, "00");
}

static const char *upper_case(rf_arena *arena, const char *text) {
    char *upper = rf_strdup(arena, text);
    for (char *c = upper; *c; c++)
        *c = (char)toupper((unsigned char)*c);
    return upper;
}

static const char *in_utc(rf_arena *arena, const char *text) {
    int64_t time;
    return rf_time_parse(text, &time) ? rf_time_text(arena, time, time % RF_SECOND) : text;
}

static const char *plain_number(rf_arena *arena, const char *text) {
    const rf_value *number = rf_json_read(arena, text);
    return rf_is(number, RF_NUMBER) ? rf_json(arena, number) : text;
}

// The text in the given format, or NULL if the input should be removed.
static const char *formatted(rf_arena *arena, text_format format, const char *text) {
    switch (format) {
    case LOWER_CASE:
        return rf_lower(arena, text);
    case UPPER_CASE:
        return upper_case(arena, text);
    case NUMBER:
        return plain_number(arena, text);
    case TIME:
        return in_utc(arena, text);
    case DURATION:
        return protobuf_duration(arena, text);
    case GCP_PROJECT:
        return rf_blank(text) ? NULL : rf_lower(arena, project_id(text));
    case AS_WRITTEN:
        break;
    }
    return text;
}

static const rf_value *normalized(rf_arena *arena, const rf_normalizer *how, const rf_value *inputs,
                                  const rf_value *value) {
    if (how->always)
        return rf_string(arena, how->always);
    if (how->only_with.field && !rf_condition_holds(arena, &how->only_with, inputs))
        return NULL;
    if (how->not_with.field && rf_condition_holds(arena, &how->not_with, inputs))
        return NULL;
    if (how->omit_blanks)
        value = rf_without_blanks(arena, value);
    if (how->omit_if_zero && rf_is_zero(value))
        value = NULL;
    if (!value && (!how->when.field || rf_condition_holds(arena, &how->when, inputs)))
        value = how->if_omitted;
    if (how->or_else && rf_is_zero(value))
        value = rf_get(inputs, how->or_else);
    const char *text = without_prefix(rf_str(value), how->strip_prefix);
    text = with_prefix_replaced(arena, text, how->replace_prefix);
    return text ? rf_string(arena, formatted(arena, how->format, text)) : value;
}

// Gives the block with what the first pattern that matches the text sets.
static const rf_value *with_matches(rf_arena *arena, const rf_value *cases, const rf_value *block,
                                    const char *text) {
    RF_EACH(each, cases) {
        const rf_value *groups = rf_whole_match(arena, rf_get_str(each->value, "pattern"), text);
        if (!groups)
            continue;
        rf_value *changed = rf_edit(arena, block);
        RF_EACH(set, rf_get(each->value, "sets"))
            rf_set_str(arena, changed, set->key,
                       rf_str(set->value) ? rf_match_fill(arena, rf_str(set->value), groups)
                                          : NULL);
        return changed;
    }
    return block;
}

// Gives `root` with the value at `path` rewritten. Nested values are shared with the manifest, so a
// change goes into a copy.
static const rf_value *rewritten(rf_arena *arena, const rf_normalizer *how, const rf_value *inputs,
                                 const rf_value *root, const char *path) {
    if (!rf_is(root, RF_OBJECT))
        return root;
    const char *dot = strchr(path, '.');
    if (!dot) {
        const rf_value *before = rf_get(root, path),
                       *after = normalized(arena, how, inputs, before);
        root = after == before ? root : rf_with(arena, root, path, after);
        return with_matches(arena, how->matching, root, rf_str(after));
    }
    const char *name = rf_strndup(arena, path, strcspn(path, ".["));
    const rf_value *inner = rf_get(root, name);
    if (dot[-1] != ']') {
        const rf_value *after = rewritten(arena, how, inputs, inner, dot + 1);
        return after == inner ? root : rf_with(arena, root, name, after);
    }
    rf_value *items = rf_list(arena);
    RF_EACH(item, inner)
        rf_push(arena, items, rewritten(arena, how, inputs, item->value, dot + 1));
    return rf_count(items) ? rf_with(arena, root, name, items) : root;
}

// "projects/shop/topics/news" is the topic "news" of the project "shop", whatever `project` says.
static void shorten_name(rf_arena *arena, const rf_normalizer *how, rf_value *inputs) {
    char *rest = rf_strdup(arena, rf_get_str(inputs, how->path));
    if (fnmatch(rf_format(arena, "projects/?*/%s/?*", how->short_name_in), rest, FNM_PATHNAME))
        return;
    rf_set_str(arena, inputs, how->path, strrchr(rest, '/') + 1);
    strsep(&rest, "/");
    rf_set_str(arena, inputs, "project", strsep(&rest, "/"));
}

void rf_kind_normalize(rf_arena *arena, const rf_kind *kind, rf_value *inputs) {
    for (size_t i = 0; i < kind->normalizer_count; i++) {
        const rf_normalizer *how = &kind->normalizers[i];
        const rf_value *after = rewritten(arena, how, inputs, inputs, how->path);
        if (after != inputs)
            *inputs = *rf_edit(arena, after);
        if (how->short_name_in)
            shorten_name(arena, how, inputs);
    }
    if (kind->rules && kind->rules->tidy)
        kind->rules->tidy(arena, inputs);
}

const char *rf_default_name(rf_arena *arena, const rf_kind *kind, const rf_field *field,
                            const char *name, const rf_value *inputs) {
    for (size_t i = 0; i < kind->normalizer_count; i++) {
        const rf_normalizer *how = &kind->normalizers[i];
        if (how->name_suffix && rf_eq(how->path, field->name) && !rf_ends(name, how->name_suffix) &&
            rf_condition_holds(arena, &how->suffix_when, inputs))
            return rf_format(arena, "%s%s", name, how->name_suffix);
    }
    return name;
}

bool rf_check_formats(const rf_kind *kind, const rf_value *for_provider, const char **field,
                      rf_error *err) {
    for (size_t i = 0; i < kind->normalizer_count; i++) {
        const rf_normalizer *how = &kind->normalizers[i];
        if (how->format != GCP_PROJECT)
            continue;
        const char *project = project_id(rf_str(rf_at(for_provider, how->path)));
        if (!rf_blank(project) && !project[strspn(project, "0123456789-")]) {
            *field = how->path;
            return rf_fail(err, RF_BAD_INPUT, "give the project's id, not its number");
        }
    }
    return true;
}
