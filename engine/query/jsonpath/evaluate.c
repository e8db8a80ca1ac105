// Evaluates JSONPath templates and paths.
#include "engine/query/jsonpath/tree.h"

#include <inttypes.h>
#include <string.h>

// Unions, ranges and `..` multiply each other's results, so the work is limited. It is counted in
// values visited and in bytes printed.
enum { LEAST_BUDGET = 200000, BUDGET_PER_UNIT = 16 };

typedef struct {
    rf_arena *arena;
    int64_t budget;
    rf_error *err;
} evaluator;

static int64_t size_of(const rf_value *value) {
    int64_t size = 1 + (rf_str(value) ? (int64_t)strlen(rf_str(value)) : 0);
    RF_EACH(entry, value)
        size += size_of(entry->value) + (entry->key ? (int64_t)strlen(entry->key) : 0);
    return size;
}

static evaluator start(rf_arena *arena, const rf_value *root, rf_error *err) {
    return (evaluator){arena, LEAST_BUDGET + BUDGET_PER_UNIT * size_of(root), err};
}

static bool spend(evaluator *e, size_t cost) {
    e->budget -= (int64_t)cost;
    return e->budget >= 0 ||
           rf_fail(e->err, RF_BAD_INPUT,
                   "JSONPath: it visits the same values too often; use fewer .., unions or ranges");
}

static bool add(evaluator *e, rf_value *found, const rf_value *value) {
    rf_push(e->arena, found, value);
    return spend(e, 1);
}

static const char *type_name(const rf_value *value) {
    static const char *const names[] = {
        [RF_NULL] = "null",       [RF_BOOL] = "a boolean", [RF_NUMBER] = "a number",
        [RF_STRING] = "a string", [RF_LIST] = "a list",    [RF_OBJECT] = "an object"};
    return names[value->type];
}

static const rf_value *follow(evaluator *e, const rf_jsonpath *path, const rf_value *from);

static bool add_key(evaluator *e, const rf_jsonpath *step, const rf_value *value, rf_value *found) {
    const rf_value *member = rf_get(value, step->key);
    if (member || !step->nested)
        return add(e, found, member);
    for (const rf_jsonpath *part = step->nested; part && value; part = part->next)
        value = rf_get(value, part->key);
    return add(e, found, value);
}

static bool add_containers(evaluator *e, const rf_value *value, rf_value *found) {
    if (!add(e, found, rf_count(value) ? value : NULL))
        return false;
    RF_EACH(entry, value)
        if (!add_containers(e, entry->value, found))
            return false;
    return true;
}

static bool add_slice(evaluator *e, const rf_jsonpath *step, const rf_value *list,
                      rf_value *found) {
    int64_t count = (int64_t)rf_count(list), from = step->from + (step->from < 0 ? count : 0);
    int64_t to = step->type == STEP_INDEX ? from + 1
                 : step->to == OPEN_END   ? count
                                          : step->to + (step->to < 0 ? count : 0);
    if (from != to && (from < 0 || from > to || to > count))
        return rf_fail(e->err, RF_BAD_INPUT,
                       "JSONPath: an index is out of bounds in a list of length %" PRId64, count);
    for (int64_t i = from; i < to; i += step->stride)
        if (!add(e, found, rf_item(list, (size_t)i)))
            return false;
    return true;
}

static bool test_item(evaluator *e, const rf_jsonpath *filter, const rf_value *item, bool *passes) {
    const rf_value *lefts = follow(e, filter->left, item);
    *passes = rf_count(lefts) > 0;
    if (!*passes || !filter->accepts)
        return lefts != NULL;
    const rf_value *rights = follow(e, filter->right, item);
    const rf_value *left = rf_item(lefts, 0), *right = rf_item(rights, 0);
    *passes = false;
    if (!right)
        return rights != NULL;
    if (rf_count(lefts) > 1 || rf_count(rights) > 1)
        return rf_fail(e->err, RF_BAD_INPUT, "JSONPath: a side of a comparison has several values");
    if (left->type != right->type || left->type == RF_LIST || left->type == RF_OBJECT)
        return rf_fail(e->err, RF_BAD_INPUT, "JSONPath: a filter compares %s with %s",
                       type_name(left), type_name(right));
    int order = rf_compare(left, right);
    *passes = filter->accepts & (order < 0 ? IF_LESS : order > 0 ? IF_GREATER : IF_EQUAL);
    return true;
}

static bool add_items(evaluator *e, const rf_jsonpath *step, const rf_value *list,
                      rf_value *found) {
    if (!rf_is(list, RF_LIST))
        return rf_is(list, RF_NULL) ||
               rf_fail(e->err, RF_BAD_INPUT, "JSONPath: [...] needs a list, and found %s",
                       type_name(list));
    if (step->type != STEP_FILTER)
        return add_slice(e, step, list, found);
    RF_EACH(item, list) {
        bool passes = false;
        if (!test_item(e, step, item->value, &passes) ||
            !add(e, found, passes ? item->value : NULL))
            return false;
    }
    return true;
}

static bool add_members(evaluator *e, const rf_value *value, rf_value *found) {
    RF_EACH(member, value)
        rf_push(e->arena, found, member->value);
    return spend(e, 1 + rf_count(value));
}

static bool step_from(evaluator *e, const rf_jsonpath *step, const rf_value *value,
                      rf_value *found) {
    switch (step->type) {
    case STEP_SELF:
        return add(e, found, value);
    case STEP_LITERAL:
        return add(e, found, step->literal);
    case STEP_KEY:
        return add_key(e, step, value, found);
    case STEP_MEMBERS:
        return add_members(e, value, found);
    case STEP_DESCEND:
        return add_containers(e, value, found);
    default:
        return add_items(e, step, value, found);
    }
}

// As in kubectl, a union gives its first choice of all the values, and then its second.
static bool take_step(evaluator *e, const rf_jsonpath *step, const rf_value *values,
                      rf_value *found) {
    if (step->type == STEP_UNION)
        return take_step(e, step->left, values, found) && take_step(e, step->right, values, found);
    RF_EACH(each, values)
        if (!step_from(e, step, each->value, found))
            return false;
    return true;
}

static const rf_value *follow(evaluator *e, const rf_jsonpath *path, const rf_value *from) {
    rf_value *values = rf_list(e->arena);
    rf_push(e->arena, values, from);
    for (const rf_jsonpath *step = path; step && rf_count(values); step = step->next) {
        rf_value *found = rf_list(e->arena);
        if (!take_step(e, step, values, found))
            return NULL;
        values = found;
    }
    return values;
}

static bool print(evaluator *e, rf_buf *out, const char *text) {
    rf_buf_str(out, text);
    return spend(e, 1 + strlen(text));
}

static bool print_value(evaluator *e, rf_buf *out, const rf_value *value, bool is_first) {
    RF_SCRATCH(scratch);
    return (is_first || print(e, out, " ")) &&
           print(e, out, rf_str(value) ? rf_str(value) : rf_json_line(&scratch, value));
}

static bool render(evaluator *e, const rf_jsonpath_template *piece, const rf_value *current,
                   rf_buf *out) {
    for (; piece; piece = piece->next) {
        const rf_value *values = piece->path ? follow(e, piece->path, current) : NULL;
        if ((piece->path && !values) || !print(e, out, piece->text))
            return false;
        RF_EACH(each, values)
            if (piece->body ? !render(e, piece->body, each->value, out)
                            : !print_value(e, out, each->value, each == rf_begin(values)))
                return false;
    }
    return true;
}

const rf_value *rf_jsonpath_find(rf_arena *arena, const rf_jsonpath *path, const rf_value *root,
                                 rf_error *err) {
    evaluator e = start(arena, root, err);
    return follow(&e, path, root);
}

const char *rf_jsonpath_render(rf_arena *arena, const rf_jsonpath_template *template,
                               const rf_value *root, rf_error *err) {
    evaluator e = start(arena, root, err);
    rf_buf out = {.arena = arena};
    return render(&e, template, root, &out) ? rf_buf_text(&out) : NULL;
}
