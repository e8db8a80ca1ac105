// Checks the annotations that steer refold. A typo must not pass silently: in refold.io/protect it
// would leave a resource unprotected, and in crossplane.io/external-name it would create a second
// object.
#include "engine/manifest/checker.h"
#include "refold/suggest.h"

typedef struct {
    const char *name;
    const char *values[2]; // the allowed values; empty if any value is allowed
    const char *expected;
} annotation;

static const annotation known[] = {
    {"refold.io/protect", {"true", "false"}, "\"true\" or \"false\""},
    {"crossplane.io/paused", {"true", "false"}, "\"true\" or \"false\""},
    {"refold.io/replace", {"allow"}, "allow"},
    {"refold.io/delete", {"allow"}, "allow"},
    {RF_UNCHECKED_RULES, {"allow"}, "allow"},
    {"refold.io/in-cluster", {"true", "false"}, "\"true\" or \"false\""},
    {.name = "refold.io/kept"},
    {.name = "refold.io/rendered"},
    {.name = "refold.io/policy-patches"},
    {.name = "crossplane.io/external-name"},
};

static const annotation *named(const char *key) {
    for (size_t i = 0; i < RF_COUNT(known); i++)
        if (rf_eq(key, known[i].name))
            return &known[i];
    return NULL;
}

static void check_unknown(rf_checker *check, const rf_place *at) {
    RF_SCRATCH(scratch);
    rf_value *names = rf_list(&scratch);
    for (size_t i = 0; i < RF_COUNT(known); i++)
        rf_push(&scratch, names, rf_string(&scratch, known[i].name));
    const char *meant = rf_suggest(at->key, names);
    if (meant)
        rf_problem(check, at, "unknown annotation; did you mean %s?", meant);
    else if (rf_starts(at->key, "refold.io/") || rf_eq(at->key, "crossplane.io/poll-interval"))
        rf_warn(check, at, "has no effect");
}

static void check_value(rf_checker *check, const annotation *rule, const rf_place *at) {
    for (size_t i = 0; i < RF_COUNT(rule->values) && rule->values[i]; i++)
        if (rf_eq(at->node->text, rule->values[i]))
            return;
    if (rule->expected)
        rf_expected(check, at, rule->expected);
}

void rf_check_annotations(rf_checker *check, const rf_place *metadata) {
    rf_place annotations = rf_place_of(metadata, "annotations");
    rf_place labels = rf_place_of(metadata, "labels");
    RF_CHILDREN(entry, rf_mapping_of(annotations.node)) {
        rf_place here = rf_place_in(&annotations, entry, 0);
        if (named(entry->key))
            check_value(check, named(entry->key), &here);
        else
            check_unknown(check, &here);
    }
    RF_CHILDREN(entry, rf_mapping_of(labels.node)) {
        rf_place here = rf_place_in(&labels, entry, 0);
        if (named(entry->key))
            rf_problem(check, &here, "has no effect as a label; move it to annotations");
    }
}
