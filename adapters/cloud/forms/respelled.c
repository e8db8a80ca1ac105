// The form `respelled`: fields that a read doesn't show the way the manifest gave them.
//
// Without it such a field would always differ from the manifest, and refold would update it for
// ever. Each entry names one way in which the cloud respells, and corrects atProvider for it.
#include "adapters/cloud/forms/read_forms.h"
#include "adapters/cloud/table/reshape.h"
#include "refold/whole_match.h"

#include <fnmatch.h>
#include <string.h>

typedef struct {
    const char *path; // in the inputs and in atProvider
    // Patterns for the values that the cloud resolves, as it does "$Latest" to a number. A pattern
    // that starts with "!" matches what the rest of it doesn't.
    const rf_value *aliases;
    bool if_shown; // an alias counts as matched only if the cloud shows some value for the field
    // Templates for patterns. Two values are the same if a pattern's last group is. A value that
    // the pattern doesn't match counts whole.
    const rf_value *same_part;
    bool commas; // the text is a list between commas, which the cloud reorders
    // The value, such as "{}", that the cloud may show in place of no value, or drop when given it.
    const rf_value *none_as;
    // The member of atProvider that holds the other accepted spelling, such as a key's ARN.
    const char *same_as;
    // Another member of atProvider. While that member is unset, the cloud shows nothing for this
    // field.
    const char *only_with;
    // Setting either field makes a read show both, as with an instance and its network interface.
    const char *implies;
    // The cloud shows this field's value, which starts with `prefix`, in the field `shown_as`. With
    // `in`, both fields are members of the entries of that list.
    const char *shown_as, *prefix, *in;
    // The field is a JSON document, to which the cloud adds the members that it lacks. Each is
    // null, or has the value that this map gives for its name.
    const rf_value *filled_in;
    // The field is a JSON document whose lists the cloud reorders, and whose empty members it
    // drops.
    bool reordered;
    // The field is a JSON document. The cloud takes these members as "5" or 5, and shows 5.
    const rf_value *unquoted;
    // {PATTERN: text}: what atProvider shows for a value that matches, such as the end of an ARN.
    const rf_value *replace;
} respelling;

struct rf_respellings {
    RF_ARRAY(respelling) all;
};

static const rf_value *parse_replacement(rf_section *keys) {
    const rf_value *replace = rf_key_typed(keys, "replace", RF_OBJECT);
    const rf_entry *only = rf_count(replace) == 1 ? rf_begin(replace) : NULL;
    rf_section_insist(
        keys,
        !replace || (only && rf_str(only->value) && rf_match_valid(only->key, rf_str(only->value))),
        "replace", "expected {PATTERN: TEXT}, with every group that the text uses");
    return replace;
}

// A variable's value is never special in a pattern's syntax, so any text stands in for it here.
static void check_patterns(rf_section *keys, const rf_value *patterns) {
    rf_section_check_template(keys, "samePart", patterns);
    RF_EACH(each, patterns) {
        char *pattern = rf_strdup(keys->reader->arena, rf_str(each->value));
        for (char *open; (open = strstr(pattern, "${"));)
            memset(open, 'x', strcspn(open, "}") + (strchr(open, '}') != NULL));
        rf_section_insist(keys, rf_match_valid(pattern, "\\1"), "samePart",
                          "expected regular expressions with a group");
    }
}

static respelling parse_respelling(rf_section *keys) {
    const char *path = keys->name;
    rf_section_check_source(keys, NULL, path);
    respelling how = {.path = path,
                      .aliases = rf_key_texts(keys, "aliases"),
                      .if_shown = rf_key_flag(keys, "ifShown"),
                      .none_as = rf_key_any(keys, "noneAs"),
                      .same_part = rf_key_texts(keys, "samePart"),
                      .commas = rf_key_flag(keys, "commas"),
                      .same_as = rf_key_path(keys, "sameAs"),
                      .only_with = rf_key_path(keys, "onlyWith"),
                      .implies = rf_key_text(keys, "implies"),
                      .shown_as = rf_key_text(keys, "shownAs"),
                      .prefix = rf_key_text(keys, "prefix"),
                      .in = rf_key_text(keys, "in"),
                      .filled_in = rf_key_any(keys, "filledIn"),
                      .unquoted = rf_key_texts(keys, "unquoted"),
                      .replace = parse_replacement(keys),
                      .reordered = rf_key_flag(keys, "reordered")};
    rf_section_insist(keys, !how.filled_in || rf_is(how.filled_in, RF_OBJECT), "filledIn",
                      "expected a mapping");
    check_patterns(keys, how.same_part);
    bool compares = how.aliases || how.same_as || how.only_with || how.same_part; // these combine
    int ways = compares + !!how.none_as + !!how.implies + !!how.shown_as + !!how.filled_in +
               !!how.unquoted + how.reordered + how.commas + !!how.replace;
    rf_section_insist(
        keys, ways == 1, NULL,
        "give one of `aliases`, `noneAs`, `sameAs`, `samePart`, `onlyWith`, `implies`, `shownAs`, "
        "`replace`, `commas`, `filledIn`, `unquoted` and `reordered`");
    rf_section_insist(keys, !how.shown_as == !how.prefix, NULL,
                      "`shownAs` and `prefix` go together");
    const char *field = rf_strndup(keys->reader->arena, path, strcspn(path, ".["));
    rf_section_insist(
        keys, how.in || how.replace || rf_field_named(&keys->reader->kind->for_provider, field),
        NULL, "the kind has no field %s", field);
    return how;
}

const rf_respellings *rf_respellings_parse(rf_section *calls) {
    rf_respellings *respellings = RF_NEW(calls->reader->arena, rf_respellings, 1);
    RF_KEY_ARRAY(respellings->all, respelling, calls, "respelled", RF_OBJECT, parse_respelling);
    return respellings->all.count ? respellings : NULL;
}

static bool is_alias(const rf_value *patterns, const char *text) {
    RF_EACH(each, text ? patterns : NULL) {
        const char *pattern = rf_str(each->value);
        bool negated = *pattern == '!';
        if ((fnmatch(pattern + negated, text, 0) == 0) != negated)
            return true;
    }
    return false;
}

static bool is_unset(const rf_value *value) {
    return !value || rf_is(value, RF_NULL);
}

// Whether `shown` is `given` with nothing added but nulls and `defaults`. Both are the member
// `name` of a JSON document.
static bool is_filled_in(const rf_value *defaults, const char *name, const rf_value *given,
                         const rf_value *shown) {
    if (!rf_is(shown, RF_OBJECT) || !(is_unset(given) || rf_is(given, RF_OBJECT)))
        return is_unset(given) ? is_unset(shown) || rf_equal(shown, rf_get(defaults, name))
                               : rf_equal(given, shown);
    RF_EACH(member, given)
        if (!is_unset(member->value) && !rf_get(shown, member->key))
            return false;
    RF_EACH(member, shown)
        if (!is_filled_in(defaults, member->key, rf_get(given, member->key), member->value))
            return false;
    return true;
}

static bool is_reordered(rf_arena *arena, const rf_value *given, const rf_value *shown);

static bool has_same_items(rf_arena *arena, const rf_value *given, const rf_value *shown) {
    size_t count = rf_count(shown);
    bool *taken = RF_NEW(arena, bool, count);
    RF_EACH(item, given) {
        size_t i = 0;
        while (i < count && (taken[i] || !is_reordered(arena, item->value, rf_item(shown, i))))
            i++;
        if (i == count)
            return false;
        taken[i] = true;
    }
    return rf_count(given) == count;
}

// Whether two JSON values differ only in the order of their lists, and in members that are empty.
static bool is_reordered(rf_arena *arena, const rf_value *given, const rf_value *shown) {
    if (rf_is(given, RF_LIST) && rf_is(shown, RF_LIST))
        return has_same_items(arena, given, shown);
    if (!rf_is(given, RF_OBJECT) || !rf_is(shown, RF_OBJECT))
        return rf_equal(given, shown) || (rf_is_zero(given) && rf_is_zero(shown));
    RF_EACH(member, rf_merge(arena, given, shown))
        if (!is_reordered(arena, rf_get(given, member->key), rf_get(shown, member->key)))
            return false;
    return true;
}

static const rf_value *quoted(rf_arena *arena, const rf_value *document, const rf_value *names) {
    rf_value *copy = rf_edit(arena, document);
    RF_EACH(name, names) {
        const char *key = rf_str(name->value);
        rf_set_str(arena, copy, key, rf_text_of(arena, rf_get(document, key)));
    }
    return copy;
}

static bool is_same_document(const respelling *how, const char *given, const char *shown) {
    RF_SCRATCH(scratch);
    const rf_value *wanted = rf_json_read(&scratch, given), *had = rf_json_read(&scratch, shown);
    if (!wanted || !had)
        return false;
    if (how->unquoted)
        return rf_equal(quoted(&scratch, wanted, how->unquoted),
                        quoted(&scratch, had, how->unquoted));
    return how->reordered ? is_reordered(&scratch, wanted, had)
                          : is_filled_in(how->filled_in, "", wanted, had);
}

static const char *part_of(rf_arena *arena, const char *pattern, const char *text) {
    const char *part =
        rf_match_part(arena, rf_with(arena, NULL, "[0]", rf_string(arena, pattern)), text);
    return part ? part : text;
}

static bool has_same_part(rf_operation *op, const respelling *how, const char *given,
                          const char *shown) {
    RF_EACH(each, given && shown ? how->same_part : NULL) {
        const char *pattern = rf_str(rf_op_fill_if_known(op, each->value));
        if (rf_eq(part_of(op->arena, pattern, given), part_of(op->arena, pattern, shown)))
            return true;
    }
    return false;
}

static bool given_value_holds(rf_operation *op, const respelling *how, const rf_value *given,
                              const rf_value *fields) {
    const rf_value *shown = rf_at(fields, how->path);
    if (how->filled_in || how->reordered || how->unquoted)
        return is_same_document(how, rf_str(given), rf_str(shown));
    if (how->commas)
        return rf_same_commas(op->arena, given, shown);
    if ((how->same_as && rf_equal(given, rf_at(fields, how->same_as))) ||
        (how->only_with && rf_is_zero(rf_at(fields, how->only_with))) ||
        has_same_part(op, how, rf_str(given), rf_str(shown)))
        return true;
    return is_alias(how->aliases, rf_str(given)) && (!how->if_shown || shown);
}

// If the manifest sets one of the two fields and resets the other, hides the reset field.
static void hide_implied(rf_operation *op, const respelling *how, rf_value *fields) {
    const rf_value *own = rf_get(op->task->inputs, how->path);
    const rf_value *other = rf_get(op->task->inputs, how->implies);
    if (own && other && rf_is_zero(own) != rf_is_zero(other))
        rf_set(op->arena, fields, rf_is_zero(own) ? how->path : how->implies, NULL);
}

// Shows "no value" in whichever of its two spellings the manifest has.
static void spell_none(rf_operation *op, const respelling *how, const rf_value *given,
                       rf_value *fields) {
    const rf_value *shown = rf_at(fields, how->path);
    if (!shown || rf_equal(shown, how->none_as))
        rf_set_at(op->arena, fields, how->path,
                  given && rf_op_same(op, how->path, given, how->none_as) ? given : NULL);
}

// Moves a value that starts with `prefix` from the field `shown_as` back to this field, unless the
// manifest itself puts that value in `shown_as`.
static void move_by_prefix(rf_operation *op, const respelling *how, rf_value *fields) {
    const char *shown = rf_get_str(fields, how->shown_as);
    if (!rf_starts(shown, how->prefix) || rf_eq(shown, rf_op_text(op, how->shown_as)))
        return;
    rf_set_str(op->arena, fields, how->path, shown);
    rf_set(op->arena, fields, how->shown_as, NULL);
}

static void move_in_each_entry(rf_operation *op, const respelling *how, rf_value *fields) {
    rf_value *entries = rf_list(op->arena);
    RF_EACH(each, rf_get(fields, how->in)) {
        rf_value *entry = rf_edit(op->arena, each->value);
        move_by_prefix(op, how, entry);
        rf_push(op->arena, entries, entry);
    }
    rf_set(op->arena, fields, how->in, entries);
}

static void replace_text(rf_arena *arena, const respelling *how, rf_value *fields) {
    const rf_entry *rule = rf_begin(how->replace);
    const rf_value *groups = rf_whole_match(arena, rule->key, rf_str(rf_at(fields, how->path)));
    if (groups)
        rf_set_at(arena, fields, how->path,
                  rf_string(arena, rf_match_fill(arena, rf_str(rule->value), groups)));
}

void rf_respellings_describe(rf_operation *op, rf_value *fields) {
    if (!op->table->respellings)
        return;
    RF_EACH_OF(how, op->table->respellings->all) {
        const rf_value *given = rf_op_var(op, how->path);
        if (how->implies)
            hide_implied(op, how, fields);
        else if (how->replace)
            replace_text(op->arena, how, fields);
        else if (how->none_as)
            spell_none(op, how, given, fields);
        else if (how->shown_as && how->in)
            move_in_each_entry(op, how, fields);
        else if (how->shown_as)
            move_by_prefix(op, how, fields);
        else if (given && given_value_holds(op, how, given, fields))
            rf_set_at(op->arena, fields, how->path, given);
    }
}
