// Formats validation problems as "FILE:LINE: FIELD: CAUSE".
#include "engine/manifest/checker.h"
#include "refold/suggest.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum { LONGEST_CAUSE = 600, LONGEST_KEY = 100, LONGEST_VALUE = 60, LONGEST_PROBLEM = 2000 };

rf_place rf_place_of(const rf_place *map, const char *key) {
    return (rf_place){map, key, .node = rf_node_get(rf_mapping_of(map->node), key),
                      .secret = map->secret};
}

rf_place rf_place_in(const rf_place *container, const rf_node *child, size_t index) {
    return (rf_place){container, child->key, index, child, container->secret};
}

static void write_path(rf_buf *out, const rf_place *top, const rf_place *at) {
    if (at == top || !at->parent)
        return;
    write_path(out, top, at->parent);
    if (!at->key)
        rf_buf_format(out, "[%zu]", at->index);
    else if (strpbrk(at->key, ".[]"))
        rf_buf_format(out, "[%s]", rf_one_line(out->arena, at->key, LONGEST_KEY));
    else
        rf_buf_format(out, "%s%s", out->size ? "." : "",
                      rf_one_line(out->arena, at->key, LONGEST_KEY));
}

const char *rf_place_path(rf_arena *arena, const rf_place *top, const rf_place *at) {
    rf_buf path = {.arena = arena};
    write_path(&path, top, at);
    return rf_buf_text(&path);
}

bool rf_problems_full(const rf_manifests *set) {
    return rf_count(set->problems) > RF_MOST_PROBLEMS;
}

static void add_problem(rf_checker *check, int line, const char *text) {
    rf_manifests *set = check->set;
    check->faults++;
    if (rf_problems_full(set))
        return;
    if (rf_count(set->problems) == RF_MOST_PROBLEMS)
        text = "too many problems; correct those above and try again";
    if (!set->problems)
        set->problems = rf_list(set->arena);
    const char *problem = rf_format(set->arena, "%s:%d: %s", check->file, line, text);
    rf_push(set->arena, set->problems,
            rf_string(set->arena, rf_one_line(set->arena, problem, LONGEST_PROBLEM)));
}

void rf_problem_on_line(rf_checker *check, int line, const char *text) {
    if (check->set->reading == RF_READ_FIELDS)
        check->faults++;
    else
        add_problem(check, line, text);
}

const rf_value *rf_without_lines(rf_arena *arena, const rf_value *problems) {
    rf_value *causes = rf_list(arena);
    RF_EACH(problem, problems)
        rf_push(arena, causes, rf_string(arena, strchr(rf_str(problem->value), ' ') + 1));
    return causes;
}

const rf_value *rf_problem(rf_checker *check, const rf_place *at, const char *format, ...) {
    char cause[LONGEST_CAUSE];
    va_list args;
    va_start(args, format);
    (void)vsnprintf(cause, sizeof cause, format, args);
    va_end(args);
    RF_SCRATCH(scratch);
    const char *path = rf_place_path(&scratch, NULL, at);
    while (!at->node) // a missing value is reported on its parent's line
        at = at->parent;
    rf_problem_on_line(check, at->node->line,
                       rf_format(&scratch, "%s: %s", *path ? path : "document", cause));
    return NULL;
}

static void add_warning(rf_checker *check, const rf_place *at, const char *text) {
    rf_manifests *set = check->set;
    if (rf_count(set->warnings) == RF_MOST_PROBLEMS)
        return;
    if (!set->warnings)
        set->warnings = rf_list(set->arena);
    const char *line = rf_format(set->arena, "%s:%d: %s: %s", check->file, at->node->line,
                                 rf_place_path(set->arena, NULL, at), text);
    rf_push(set->arena, set->warnings,
            rf_string(set->arena, rf_one_line(set->arena, line, LONGEST_PROBLEM)));
}

void rf_warn(rf_checker *check, const rf_place *at, const char *text) {
    if (check->set->reading != RF_READ_FIELDS)
        add_warning(check, at, text);
}

const rf_value *rf_expected(rf_checker *check, const rf_place *at, const char *what) {
    const rf_node *node = at->node;
    if (!node)
        return rf_problem(check, at, "is missing; expected %s", what);
    if (node->type != RF_NODE_SCALAR)
        return rf_problem(check, at, "expected %s, not a %s", what,
                          node->type == RF_NODE_LIST ? "list" : "mapping");
    if (check->discreet || at->secret)
        return rf_problem(check, at, "expected %s", what);
    RF_SCRATCH(scratch);
    return rf_problem(check, at, "expected %s, not \"%s\"", what,
                      rf_one_line(&scratch, node->text, LONGEST_VALUE));
}

const char *rf_hint(rf_arena *arena, const char *word, const rf_value *candidates,
                    const char *otherwise) {
    const char *suggestion = rf_suggest(word, candidates);
    return suggestion ? rf_format(arena, "; did you mean %s?", suggestion) : otherwise;
}

void rf_unknown_key(rf_checker *check, const rf_place *at, const rf_value *known) {
    RF_SCRATCH(scratch);
    const rf_field *setting = rf_field_named(&rf_spec_shape, at->key);
    bool misplaced = setting && !setting->unsupported && !rf_eq(at->parent->key, "spec");
    const char *hint =
        misplaced ? "; it belongs directly under spec"
                  : rf_hint(&scratch, at->key, known, "; check its spelling and indentation");
    add_problem(
        check, at->node->line,
        rf_format(&scratch, "%s: unknown field%s", rf_place_path(&scratch, NULL, at), hint));
}

void rf_unsupported_key(rf_checker *check, const rf_place *at) {
    static const char cause[] =
        "refold does not support this field yet, though upstream has it; if "
        "the resource needs it, leave the resource to Crossplane for now";
    if (check->set->reading == RF_READ_FIELDS)
        add_warning(check, at, cause);
    else
        rf_problem(check, at, "%s", cause);
}
