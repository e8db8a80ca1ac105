// Notices a pipeline whose output never settles.
//
// Each Answered event counts how often every field has changed since the composite was last at rest
// or had a request. An honest bring-up may change one field for each step of each child, as with a
// count of ready children. So the limit grows with the number of children.
#include "engine/compose/composer.h"

enum {
    SPARE_CHANGES = 10,
    CHANGES_PER_CHILD = 2,
    MOST_ADDITIONS = 100, // answers that add children; each link of a chain of them takes one
    MOST_FIELDS = 100,    // that are counted, to bound the event's size
    LONGEST_PATH = 200,
};
#define QUIET (5 * RF_MINUTE) // changes this far apart don't feed on each other

typedef struct {
    rf_arena *arena;
    rf_value *counts; // {what: number}
    int limit;
    const char *excess; // the first thing that has changed too often, or NULL
} tally;

static int count(tally *t, const char *what) {
    const rf_value *before = rf_get(t->counts, what);
    if (before || rf_count(t->counts) < MOST_FIELDS)
        rf_set(t->arena, t->counts, what, rf_number(t->arena, rf_num(before) + 1));
    return (int)rf_num(before) + 1;
}

static void note_change(tally *t, const char *what) {
    if (count(t, what) > t->limit && !t->excess)
        t->excess = what;
}

// Counts each field that differs. Members that come or go count as a change of
// their object, since a function may make up new keys.
static void compare(tally *t, const char *owner, const char *path, const rf_value *old,
                    const rf_value *new) {
    if (rf_equal(old, new))
        return;
    bool itself =
        !rf_is(old, RF_OBJECT) || !rf_is(new, RF_OBJECT) || rf_count(old) != rf_count(new);
    RF_EACH(member, rf_is(old, RF_OBJECT) && rf_is(new, RF_OBJECT) ? new : NULL) {
        const rf_value *before = rf_get(old, member->key);
        itself |= !before;
        if (before)
            compare(t, owner, rf_format(t->arena, "%s%s%s", path, *path ? "." : "", member->key),
                    before, member->value);
    }
    if (itself)
        note_change(
            t, *path ? rf_format(t->arena, "%.*s of %.*s", LONGEST_PATH, path, LONGEST_PATH, owner)
                     : owner);
}

static void compare_children(tally *t, const rf_value *old, const rf_value *new) {
    const char *added = NULL, *removed = NULL;
    RF_EACH(entry, old)
        removed = rf_get(new, entry->key) ? removed : entry->key;
    RF_EACH(entry, new)
        added = rf_get(old, entry->key) ? added : entry->key;
    bool too_many = added && count(t, "additions") > MOST_ADDITIONS;
    too_many |= removed && count(t, "removals") > SPARE_CHANGES;
    if (too_many)
        t->excess = rf_format(t->arena, "the list of resources, most recently resource %s,",
                              added ? added : removed);
    RF_EACH(entry, new) {
        const rf_value *before = rf_get(old, entry->key);
        const char *owner = rf_format(t->arena, "resource %s", entry->key);
        if (before)
            compare(t, owner, "", rf_get(before, "resource"), rf_get(entry->value, "resource"));
    }
}

// The counts that still matter.
static rf_value *earlier_counts(rf_arena *arena, const rf_resource *resource, int64_t now) {
    const rf_value *churn = rf_json_read(arena, resource->answer->churn);
    bool held = resource->hold && resource->hold->why == RF_CAUSE_NOT_CONVERGING;
    bool recent = !resource->settled && now < (int64_t)rf_num(rf_get(churn, "at")) + QUIET;
    return rf_edit(arena, held || recent ? rf_get(churn, "counts") : NULL);
}

bool rf_count_churn(rf_arena *arena, const rf_resource *resource, const rf_value *old,
                    const rf_value *new, int64_t now, const char **churn, rf_error *err) {
    const rf_value *children = rf_get(new, "resources");
    tally t = {arena, earlier_counts(arena, resource, now),
               SPARE_CHANGES + CHANGES_PER_CHILD * (int)rf_count(children), NULL};
    // The answer as a whole is counted too, for whatever the counts of fields miss.
    bool endless = count(&t, "answers") > MOST_ADDITIONS + 4 * t.limit;
    if (!rf_equal(rf_get(old, "connection"), rf_get(new, "connection")))
        note_change(&t, "the connection details");
    if (!rf_equal(rf_get(old, "ready"), rf_get(new, "ready")))
        note_change(&t, "the composite's readiness");
    compare_children(&t, rf_get(old, "resources"), children);
    compare(&t, "the composite", "status", rf_get(old, "status"), rf_get(new, "status"));
    if (t.excess || endless)
        return rf_fail(err, RF_BAD_INPUT,
                       "its functions never settle: they change %s again and again; make them give "
                       "the same output for the same input, then apply again",
                       t.excess ? t.excess : "their results or conditions");
    rf_value *record = rf_object(arena);
    rf_set(arena, record, "at", rf_number(arena, (double)now));
    rf_set(arena, record, "counts", t.counts);
    *churn = rf_json(arena, record);
    return true;
}
