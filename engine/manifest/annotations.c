// The annotations that steer refold. A slip in one must not leave a resource unguarded, or make a
// second object, without a word.
#include "engine/manifest/checker.h"
#include "refold/suggest.h"

typedef struct {
    const char *name;
    const char *values[2]; // the ones that it takes; none for any
    const char *expected;
} annotation;

static const annotation known[] = {
    {"refold.io/protect", {"true", "false"}, "\"true\" or \"false\""},
    {"crossplane.io/paused", {"true", "false"}, "\"true\" or \"false\""},
    {"refold.io/replace", {"allow"}, "allow"},
    {"refold.io/delete", {"allow"}, "allow"},
    {RF_UNCHECKED_RULES, {"allow"}, "allow"},
    {.name = "refold.io/rendered"},
    {.name = "crossplane.io/external-name"},
};

static const annotation *named(const char *key) {
    for (size_t i = 0; i < RF_COUNT(known); i++)
        if (rf_eq(key, known[i].name))
            return &known[i];
    return NULL;
}

static void check_stranger(rf_checker *check, const rf_place *at) {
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

static void check_value(rf_checker *check, const annotation *it, const rf_place *at) {
    for (size_t i = 0; i < RF_COUNT(it->values) && it->values[i]; i++)
        if (rf_eq(at->node->text, it->values[i]))
            return;
    if (it->expected)
        rf_expected(check, at, it->expected);
}

void rf_check_annotations(rf_checker *check, const rf_place *metadata) {
    rf_place annotations = rf_place_of(metadata, "annotations");
    rf_place labels = rf_place_of(metadata, "labels");
    RF_CHILDREN(entry, rf_mapping_of(annotations.node)) {
        rf_place here = rf_place_in(&annotations, entry, 0);
        if (named(entry->key))
            check_value(check, named(entry->key), &here);
        else
            check_stranger(check, &here);
    }
    RF_CHILDREN(entry, rf_mapping_of(labels.node)) {
        rf_place here = rf_place_in(&labels, entry, 0);
        if (named(entry->key))
            rf_problem(check, &here, "has no effect as a label; move it to annotations");
    }
}
