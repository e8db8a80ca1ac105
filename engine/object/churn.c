#include "engine/object/churn.h"

// A path that has kept its value for this long, beyond twice its wait, has come to rest.
#define QUIET (15 * RF_MINUTE)
#define LONGEST_WAIT RF_HOUR
// If more paths than this change, each stands for all that is below it, at a smaller depth.
enum { MOST_PATHS = 32, DEEPEST = 8 };

typedef struct {
    rf_arena *arena;
    rf_value *paths;
} comparison;

static bool has_same_keys(const rf_value *a, const rf_value *b) {
    if (!rf_count(a) || rf_count(a) != rf_count(b) || a->type != b->type)
        return false;
    for (size_t i = 0; i < a->count; i++)
        if (!rf_eq(a->entries[i].key, b->entries[i].key))
            return false;
    return true;
}

// Members that come and go count as a change of their container, since their names may never
// repeat.
static void compare(comparison *c, const rf_value *old, const rf_value *new, const char *path,
                    int depth) {
    if (c->paths->count > MOST_PATHS || rf_equal(old, new))
        return;
    if (!depth || !has_same_keys(old, new))
        rf_set(c->arena, c->paths, path, rf_null());
    RF_EACH(each, depth ? new : NULL) {
        size_t index = (size_t)(each - rf_begin(new));
        const rf_value *before = each->key ? rf_get(old, each->key) : rf_item(old, index);
        if (before && !rf_equal(before, each->value))
            compare(c, before, each->value,
                    each->key ? rf_format(c->arena, "%s/%s", path, each->key)
                              : rf_format(c->arena, "%s/%zu", path, index),
                    depth - 1);
    }
}

static const rf_value *changed_paths(rf_arena *arena, const rf_value *old, const rf_value *new) {
    comparison c = {arena, NULL};
    for (int depth = DEEPEST; !c.paths || c.paths->count > MOST_PATHS; depth--) {
        c.paths = rf_object(arena);
        compare(&c, old, new, "", depth);
    }
    return c.paths;
}

// Compositions decide readiness by the conditions, so a verdict that changes never waits.
static const rf_value *verdicts_of(rf_arena *arena, const rf_value *object) {
    rf_value *verdicts = rf_object(arena);
    RF_EACH(each, rf_at(object, "status.conditions"))
        if (rf_get_str(each->value, "type"))
            rf_set(arena, verdicts, rf_get_str(each->value, "type"), rf_get(each->value, "status"));
    return verdicts;
}

static int64_t time_at(const rf_value *object, const char *key, int64_t otherwise) {
    int64_t time = 0;
    const char *text = rf_get_str(object, key);
    return text && rf_time_parse(text, &time) ? time : otherwise;
}

rf_churn rf_churn_of(rf_arena *arena, const rf_value *recorded, const rf_value *note,
                     const rf_value *live, int64_t disturbed, int64_t now) {
    if (!recorded || rf_equal(recorded, live))
        return (rf_churn){.note = note};
    int64_t last = time_at(note, "at", 0);
    const rf_value *known = last >= disturbed && last <= now ? rf_get(note, "since") : NULL;
    bool may_wait = rf_equal(verdicts_of(arena, recorded), verdicts_of(arena, live));
    rf_value *starts = rf_object(arena), *next = rf_object(arena);
    RF_EACH(path, changed_paths(arena, recorded, live)) {
        int64_t since = time_at(known, path->key, RF_NEVER);
        int64_t wait = since > last ? 0 : (last - since) / 2;
        wait = wait < LONGEST_WAIT ? wait : LONGEST_WAIT;
        bool goes_on = since <= last && now - last < 2 * wait + QUIET;
        may_wait &= goes_on && now - last < wait;
        rf_set_str(arena, starts, path->key, rf_time_text(arena, goes_on ? since : now, true));
    }
    rf_set(arena, next, "since", starts);
    rf_set_str(arena, next, "at", rf_time_text(arena, now, true));
    return (rf_churn){next, may_wait};
}
