// Checks a claim or a composite against the rules of its XRD's OpenAPI schema, such as enum,
// pattern, minimum and oneOf.
#include "engine/manifest/rule_checks.h"

#include "engine/patch/transform.h"
#include "refold/pattern.h"
#include "refold/secret.h"

#include <math.h>
#include <string.h>

enum { MOST_STEPS = 2000000, STEPS_OF_A_PATTERN = 20, LONGEST_QUOTE = 200 };

typedef struct {
    rf_checker *check;
    bool whole;
    // The depth inside oneOf, anyOf and not, where a failed rule is not reported.
    int alternatives;
    bool unchanged; // the value is as stored, so a failed rule gives only a warning
    size_t steps;
    size_t unreadable; // counts the values that can't be checked, such as sealed secrets
} schema_check;

// A schema keeps a number such as 1.0 as the text that was written.
static double number_of(const rf_value *value) {
    double number = rf_num(value);
    return rf_str(value) && !rf_decimal(rf_str(value), &number) ? NAN : number;
}

static double size_of(const rf_value *value) {
    if (rf_is(value, RF_NUMBER))
        return rf_num(value);
    size_t size = rf_count(value);
    for (const char *c = rf_str(value); c && *c; c++)
        size += (*c & 0xC0) != 0x80;
    return (double)size;
}

static const char *broken_bound(rf_arena *arena, const rf_value *schema, const rf_value *value) {
    static const struct {
        rf_type type;
        const char *least, *most, *unit;
    } bounds[] = {{RF_NUMBER, "minimum", "maximum", ""},
                  {RF_STRING, "minLength", "maxLength", " characters"},
                  {RF_LIST, "minItems", "maxItems", " items"},
                  {RF_OBJECT, "minProperties", "maxProperties", " keys"}};
    bool above = rf_is(value, RF_NUMBER) && rf_true(rf_get(schema, "exclusiveMinimum"));
    bool below = rf_is(value, RF_NUMBER) && rf_true(rf_get(schema, "exclusiveMaximum"));
    double size = size_of(value);
    for (size_t i = 0; i < RF_COUNT(bounds); i++) {
        const rf_value *least = rf_get(schema, bounds[i].least),
                       *most = rf_get(schema, bounds[i].most);
        if (value->type != bounds[i].type)
            continue;
        if (least && (above ? size <= number_of(least) : size < number_of(least)))
            return rf_format(arena, "%s %s%s", above ? "more than" : "at least",
                             rf_text_of(arena, least), bounds[i].unit);
        if (most && (below ? size >= number_of(most) : size > number_of(most)))
            return rf_format(arena, "%s %s%s", below ? "less than" : "at most",
                             rf_text_of(arena, most), bounds[i].unit);
    }
    return NULL;
}

static const char *broken_choice(rf_arena *arena, const rf_value *choices, const rf_value *value) {
    rf_buf all = {.arena = arena};
    const char *text = choices ? rf_text_of(arena, value) : NULL;
    RF_EACH(choice, choices) {
        if (rf_is(value, RF_NUMBER)
                ? !rf_is(choice->value, RF_NULL) && number_of(choice->value) == rf_num(value)
                : rf_eq(rf_text_of(arena, choice->value), text))
            return NULL;
        rf_buf_format(&all, "%s%s", all.size ? ", " : "one of ", rf_text_of(arena, choice->value));
    }
    return all.data;
}

static const char *broken_step(rf_arena *arena, const rf_value *step, const rf_value *value) {
    double times = number_of(step) > 0 ? rf_num(value) / number_of(step) : 0;
    return fabs(times - round(times)) > 1e-9
               ? rf_format(arena, "a multiple of %s", rf_text_of(arena, step))
               : NULL;
}

static const char *broken_type(const rf_value *schema, const rf_value *value) {
    static const char *const names[] = {
        [RF_NULL] = "null",     [RF_BOOL] = "boolean", [RF_NUMBER] = "number",
        [RF_STRING] = "string", [RF_LIST] = "array",   [RF_OBJECT] = "object"};
    const char *type = rf_get_str(schema, "type");
    bool whole = rf_is(value, RF_NUMBER) && rf_num(value) == trunc(rf_num(value));
    if (rf_true(rf_get(schema, "x-kubernetes-int-or-string")))
        return whole || rf_str(value) ? NULL : "a whole number or text";
    if (rf_true(rf_get(schema, "x-kubernetes-embedded-resource")) &&
        !(rf_get_str(value, "apiVersion") && rf_get_str(value, "kind")))
        return "a manifest, with apiVersion and kind";
    return !type || rf_eq(type, names[value->type]) || (whole && rf_eq(type, "integer"))
               ? NULL
               : "a value of the schema's type";
}

static const char *broken_uniqueness(rf_arena *arena, const rf_value *schema,
                                     const rf_value *list) {
    const char *type = rf_get_str(schema, "x-kubernetes-list-type");
    const rf_value *keys = rf_eq(type, "map") ? rf_get(schema, "x-kubernetes-list-map-keys") : NULL;
    bool unique = keys || rf_eq(type, "set") || rf_true(rf_get(schema, "uniqueItems"));
    rf_value *seen = rf_object(arena);
    RF_EACH(item, unique && rf_is(list, RF_LIST) ? list : NULL) {
        rf_value *identity = rf_object(arena);
        RF_EACH(member, keys ? item->value : NULL)
            if (rf_has_str(keys, member->key))
                rf_set(arena, identity, member->key, member->value);
        rf_add_unsorted(arena, seen, rf_json(arena, keys ? identity : item->value), rf_null());
    }
    if (!rf_sort_keys(seen))
        return NULL;
    return keys ? rf_format(arena, "items that differ in %s", rf_json(arena, keys))
                : "no item twice";
}

static const char *broken_form(rf_arena *arena, const rf_value *schema, const rf_value *value) {
    const char *pattern = rf_get_str(schema, "pattern"), *format = rf_get_str(schema, "format");
    rf_error unused; // text that takes too long to match doesn't match
    if (pattern && rf_str(value) &&
        !rf_count(rf_pattern_groups(arena, pattern, rf_str(value), &unused)))
        return rf_format(arena, "text that matches %s", pattern);
    return !format || rf_fits_format(format, value) ? NULL
                                                    : rf_format(arena, "the format %s", format);
}

// This file builds each rf_place without its node, and looks the node up only to report a problem.
const rf_node *rf_node_at(const rf_place *at, const rf_node **nearest) {
    const rf_node *node = at->node, *holder = node ? NULL : rf_node_at(at->parent, nearest);
    if (holder && at->key)
        node = rf_node_get(rf_mapping_of(holder), at->key);
    else if (holder)
        node = holder->type == RF_NODE_LIST ? holder->first : holder;
    for (size_t i = 0; holder && !at->key && node && i < at->index; i++)
        node = node->next;
    *nearest = node ? node : *nearest;
    return node;
}

// Reports "expected WANTED" or else `cause`, and returns whether the value is excused.
static bool refuse(const schema_check *j, const rf_place *at, const char *wanted,
                   const char *cause) {
    if (j->alternatives || j->steps > MOST_STEPS)
        return false;
    rf_place here = *at;
    const rf_node *written = rf_node_at(at, &here.node);
    if (wanted && written && written->text && !j->unchanged)
        return rf_expected(j->check, &here, wanted);
    RF_SCRATCH(scratch);
    rf_report_broken(j->check, at, j->unchanged,
                     wanted ? rf_format(&scratch, "expected %s", wanted) : cause);
    return j->unchanged;
}

// Whether the text starts a token that can't be one. Admission opens the others.
static bool has_false_token(const char *text) {
    for (const char *at = text; at && (at = strstr(at, RF_SEALED));) {
        const char *body = at + strlen(RF_SEALED), *end = body + strcspn(body, "} ");
        if (!rf_starts(at, RF_WITHHELD) &&
            (*end != '}' || !memchr(body, ':', (size_t)(end - body))))
            return true;
        at = end;
    }
    return false;
}

static bool obeys_own_rules(schema_check *j, const rf_value *schema, const rf_place *at,
                            const rf_value *value) {
    const char *text = rf_str(value);
    if (has_false_token(text))
        return refuse(j, at, NULL, "only a sealed secret may contain `" RF_SEALED "`; remove that");
    if (rf_has_sealed(text) ||
        (text && j->check->set->rendered && strstr(text, RF_UNKNOWN_VALUE))) {
        j->unreadable++;
        return true;
    }
    RF_SCRATCH(scratch);
    bool matches = rf_get(schema, "pattern") || rf_get(schema, "format");
    j->steps += rf_count(rf_get(schema, "enum")) + rf_count(value) + rf_bytes_of(text).size / 64 +
                (matches ? STEPS_OF_A_PATTERN : 0);
    const char *wanted = broken_type(schema, value);
    wanted = wanted ? wanted : broken_bound(&scratch, schema, value);
    wanted = wanted ? wanted : broken_choice(&scratch, rf_get(schema, "enum"), value);
    wanted = wanted ? wanted : broken_step(&scratch, rf_get(schema, "multipleOf"), value);
    wanted = wanted ? wanted : broken_form(&scratch, schema, value);
    wanted = wanted ? wanted : broken_uniqueness(&scratch, schema, value);
    return !wanted || refuse(j, at, wanted, NULL);
}

static bool obeys(schema_check *j, const rf_value *schema, const rf_place *at,
                  const rf_value *value, const rf_value *old);

const rf_value *rf_schema_of_part(const rf_value *schema, const rf_place *at, const rf_value *value,
                                  const rf_entry *part, rf_place *here) {
    const rf_value *named = part->key ? rf_get(rf_get(schema, "properties"), part->key) : NULL;
    const rf_value *own =
        named ? named : rf_get(schema, part->key ? "additionalProperties" : "items");
    *here = (rf_place){at, part->key, (size_t)(part - rf_begin(value)),
                       .secret = at->secret || rf_eq(rf_get_str(own, "format"), "password")};
    return own;
}

static bool parts_obey(schema_check *j, const rf_value *schema, const rf_place *at,
                       const rf_value *value, const rf_value *old) {
    RF_SCRATCH(scratch);
    rf_old_parts before = rf_old_parts_of(&scratch, schema, old);
    bool all = true;
    RF_EACH(name, j->whole && rf_is(value, RF_OBJECT) ? rf_get(schema, "required") : NULL) {
        const char *key = rf_str(name->value);
        j->steps++;
        if (key && !rf_get(value, key))
            all &= refuse(j, &(rf_place){at, .key = key}, NULL, "is required");
    }
    RF_EACH(part, value) {
        rf_place here;
        const rf_value *own = rf_schema_of_part(schema, at, value, part, &here);
        all &= rf_equal(own, rf_bool(false))
                   ? refuse(j, &here, NULL, "unknown field")
                   : obeys(j, own, &here, part->value, rf_old_part(&before, part));
    }
    return all;
}

// The keyword is oneOf, anyOf or not.
static bool fits_alternatives(schema_check *j, const rf_value *schema, const char *keyword,
                              const rf_place *at, const rf_value *value) {
    const rf_value *rule = rf_get(schema, keyword);
    bool negated = rf_eq(keyword, "not");
    if (!rule || (!negated && !rf_count(rule)))
        return true;
    size_t surely = 0, perhaps = 0;
    j->alternatives++;
    for (size_t i = 0; i < (negated ? 1 : rf_count(rule)); i++) {
        size_t unreadable = j->unreadable;
        bool fits = obeys(j, negated ? rule : rf_item(rule, i), at, value, NULL);
        perhaps += fits;
        surely += fits && j->unreadable == unreadable;
    }
    j->alternatives--;
    if (negated ? !surely : perhaps && (surely < 2 || rf_eq(keyword, "anyOf")))
        return true;
    if (j->alternatives)
        return false;
    RF_SCRATCH(scratch);
    return refuse(j, at, NULL,
                  rf_format(&scratch, "%s the XRD's %s: %s",
                            negated  ? "is ruled out by"
                            : surely ? "fits more than one of"
                                     : "fits none of",
                            keyword,
                            rf_one_line(&scratch, rf_json(&scratch, rule), LONGEST_QUOTE)));
}

static bool obeys(schema_check *j, const rf_value *schema, const rf_place *at,
                  const rf_value *value, const rf_value *old) {
    if (!rf_is(schema, RF_OBJECT) || rf_is(value, RF_NULL))
        return true;
    if (++j->steps > MOST_STEPS)
        return false;
    if (rf_is_unchanged(j->check->set, schema, at, value, old)) {
        j->unchanged = true;
        bool excused = obeys(j, schema, at, value, NULL);
        j->unchanged = false;
        return excused;
    }
    bool judged = j->whole || !rf_count(value);
    bool all = !judged || obeys_own_rules(j, schema, at, value);
    all &= parts_obey(j, schema, at, value, old);
    RF_EACH(each, rf_get(schema, "allOf"))
        all &= obeys(j, each->value, at, value, NULL);
    return all && (!j->whole || (fits_alternatives(j, schema, "oneOf", at, value) &&
                                 fits_alternatives(j, schema, "anyOf", at, value) &&
                                 fits_alternatives(j, schema, "not", at, value)));
}

void rf_check_schema(rf_checker *check, const rf_value *schema, const rf_place *root,
                     const rf_value *manifest, const rf_value *old, bool whole) {
    schema_check j = {check, .whole = whole};
    if (obeys(&j, schema, root, manifest, old) && whole)
        rf_check_rules(check, schema, root, manifest, old);
    if (j.steps > MOST_STEPS)
        rf_problem(check, root, "its XRD's rules take too long to check; shorten its lists");
}
