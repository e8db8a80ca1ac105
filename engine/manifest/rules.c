// Checks a claim or a composite against the CEL rules of its XRD.
#include "engine/manifest/rules.h"

#include "engine/catalog/xrd_kind.h"
#include "engine/manifest/rule_checks.h"
#include "engine/patch/transform.h"
#include "refold/secret.h"

#include <string.h>

enum { MOST_STEPS = 10 * RF_CEL_MOST_STEPS, LONGEST_QUOTE = 300 };

typedef struct {
    rf_checker *check;
    bool transitions; // run the rules that use oldSelf, and no others
    bool unchanged;   // the value is as stored, so a false rule gives only a warning
    size_t steps;
} rule_check;

static rf_cel_result evaluated(rule_check *r, rf_arena *arena, const rf_cel_program *program,
                               rf_cel_input input) {
    rf_cel_result result = rf_cel_evaluate(arena, program, input);
    r->steps += result.steps;
    return result;
}

static const char *message_of(rule_check *r, rf_arena *arena, const rf_value *rule,
                              rf_cel_source source, const rf_place *at, rf_cel_input input) {
    const char *fixed = rf_get_str(rule, "message"), *text = source.text;
    rf_cel_program program;
    rf_error unused; // the XRD's check has reported it
    source.text = rf_get_str(rule, "messageExpression");
    source.gives_text = true;
    if (source.text && !r->check->discreet && !at->secret &&
        rf_cel_compile(arena, source, &program, &unused)) {
        rf_cel_result made = evaluated(r, arena, &program, input);
        if (made.outcome == RF_CEL_TRUE && made.text[strspn(made.text, " \t")] &&
            !strchr(made.text, '\n'))
            return made.text;
    }
    return rf_blank(fixed) ? rf_format(arena, "breaks the XRD's rule %s", text) : fixed;
}

// `rule` is NULL if it ended in an error, which Kubernetes never excuses.
static void report(rule_check *r, rf_arena *arena, const rf_value *rule, const rf_place *at,
                   const char *cause) {
    RF_EACH(key, rf_rule_field_path(arena, rf_get_str(rule, "fieldPath")))
        at = rf_memdup(arena, &(rf_place){at, .key = rf_str(key->value)}, sizeof *at);
    rf_report_broken(r->check, at, rule && r->unchanged,
                     rf_one_line(arena, cause, 2 * LONGEST_QUOTE));
}

static void check_rule(rule_check *r, const rf_value *schema, const rf_value *rule,
                       const rf_place *at, rf_cel_input input) {
    RF_SCRATCH(scratch);
    rf_cel_source source = rf_rule_source(schema, rule, !at->parent);
    rf_cel_program program;
    rf_error unused; // the XRD is refused for it, or has the annotation that allows it
    r->steps += 1 + strlen(source.text);
    if (!rf_cel_compile(&scratch, source, &program, &unused) ||
        program.uses_old != r->transitions ||
        (program.uses_old && !input.old && !source.optional_old))
        return;
    rf_cel_result result = evaluated(r, &scratch, &program, input);
    if (result.outcome == RF_CEL_FALSE)
        report(r, &scratch, rule, at, message_of(r, &scratch, rule, source, at, input));
    else if (result.outcome == RF_CEL_FAILED)
        report(r, &scratch, NULL, at,
               rf_format(&scratch, "%s, so the XRD's rule fails: %s", result.text,
                         rf_one_line(&scratch, source.text, LONGEST_QUOTE)));
}

static void check_value(rule_check *r, const rf_value *schema, const rf_place *at,
                        const rf_value *value, const rf_value *old) {
    if (!rf_is(schema, RF_OBJECT) || rf_is(value, RF_NULL))
        return;
    if (!r->transitions && rf_is_unchanged(r->check->set, schema, at, value, old)) {
        r->unchanged = true;
        check_value(r, schema, at, value, NULL);
        r->unchanged = false;
        return;
    }
    rf_cel_input input = {value, !r->transitions || rf_is(old, RF_NULL) ? NULL : old,
                          r->check->set->rendered ? RF_UNKNOWN_VALUE : NULL};
    RF_EACH(rule, rf_get(schema, RF_RULES))
        if (r->steps <= MOST_STEPS && !rf_problems_full(r->check->set))
            check_rule(r, schema, rule->value, at, input);
    RF_SCRATCH(scratch);
    rf_old_parts before = rf_old_parts_of(&scratch, schema, old);
    RF_EACH(part, value) {
        rf_place here;
        const rf_value *own = rf_schema_of_part(schema, at, value, part, &here);
        check_value(r, own, &here, part->value, rf_old_part(&before, part));
    }
}

static void check_manifest(rule_check *r, const rf_value *schema, const rf_place *root,
                           const rf_value *manifest, const rf_value *old) {
    check_value(r, schema, root, manifest, old);
    if (r->steps > MOST_STEPS)
        rf_problem(r->check, root, "its XRD's CEL rules take too long to check; shorten its lists");
}

void rf_check_rules(rf_checker *check, const rf_value *schema, const rf_place *root,
                    const rf_value *manifest, const rf_value *old) {
    check_manifest(&(rule_check){.check = check}, schema, root, manifest, old);
}

bool rf_has_transition_rules(const rf_kind *kind) {
    return kind->definition && strstr(kind->definition->manifest, "oldSelf");
}

bool rf_check_transition(const rf_kind *kind, const char *old, const char *json, rf_error *err) {
    RF_SCRATCH(scratch);
    if (!rf_has_transition_rules(kind) ||
        (old && rf_eq(rf_sealed_meaning(&scratch, old), rf_sealed_meaning(&scratch, json))))
        return true;
    const rf_value *manifest = rf_json_read(&scratch, json);
    const rf_field *shape = rf_shape_of(kind, rf_get_str(manifest, "apiVersion"));
    const rf_value *before = rf_with_new_defaults(&scratch, shape, rf_json_read(&scratch, old));
    rf_manifests set = {.arena = &scratch};
    rule_check r = {&(rf_checker){&set, .file = ""}, .transitions = true};
    check_manifest(&r, shape->schema, &(rf_place){.node = &(rf_node){.type = RF_NODE_MAP}},
                   manifest, before);
    return !set.problems || rf_fail(err, RF_BAD_INPUT, "%s",
                                    rf_str(rf_item(rf_without_lines(&scratch, set.problems), 0)));
}

void rf_check_status(rf_arena *arena, const rf_kind *kind, const rf_value *manifest,
                     const rf_value *old, const rf_value *status, rf_value *warnings) {
    if (!rf_count(status) || !strstr(kind->definition->manifest, RF_RULES))
        return;
    const rf_value *schema =
        rf_at(rf_shape_of(kind, rf_get_str(manifest, "apiVersion"))->schema, "properties.status");
    rf_manifests set = {.arena = arena, .rendered = true};
    rf_checker check = {&set, .file = ""};
    rf_place root = {.node = &(rf_node){.type = RF_NODE_MAP}}, at = {&root, .key = "status"};
    check_manifest(&(rule_check){.check = &check}, schema, &at, status, NULL);
    check_manifest(&(rule_check){&check, .transitions = true}, schema, &at, status,
                   rf_count(old) ? old : NULL);
    RF_EACH(line, rf_without_lines(arena, set.problems))
        rf_push(arena, warnings, line->value);
}
