// Puts a patch's value at its toFieldPath, as crossplane-runtime's fieldpath does.
#include "engine/patch/patch.h"

#include <string.h>

typedef struct {
    rf_patching *p;
    bool merges, keeps, appends;
    bool wildcards;
    const rf_value *value;
    size_t written;
} writing;

static void take_policy(writing *w, const rf_value *patch) {
    const rf_value *options = rf_at(patch, "policy.mergeOptions");
    const char *name = rf_str(rf_at(patch, "policy.toFieldPath"));
    bool named = !rf_blank(name);
    w->merges = named ? !rf_eq(name, "Replace") : options != NULL;
    w->keeps = named ? rf_starts(name, "MergeObject") : rf_true(rf_get(options, "keepMapValues"));
    w->appends =
        named ? strstr(name, "AppendArray") != NULL : rf_true(rf_get(options, "appendSlice"));
}

// As in Crossplane, duplicate items are dropped only when the list is the patch's own target
// (`top`), and not in a nested list.
static const rf_value *appended(const writing *w, const rf_value *old, const rf_value *new,
                                bool top) {
    rf_arena *arena = w->p->arena;
    rf_value *all = rf_edit(arena, old), *had = rf_object(arena);
    RF_EACH(item, old)
        rf_add_unsorted(arena, had, rf_json(arena, item->value), item->value);
    rf_sort_keys(had);
    RF_EACH(item, new)
        if (!rf_get(had, rf_json(arena, item->value)) || (!top && rf_takes_correction(w->p)))
            rf_push(arena, all, item->value);
    return all;
}

static const rf_value *merged(const writing *w, const rf_value *old, const rf_value *new,
                              bool top) {
    if (rf_is(old, RF_LIST) && rf_is(new, RF_LIST) && w->appends)
        return appended(w, old, new, top);
    if (!rf_is(old, RF_OBJECT) || !rf_is(new, RF_OBJECT)) {
        bool stays = w->keeps && !rf_is_zero(old);
        if (stays && top && !rf_is(old, RF_LIST))
            stays = !rf_is(new, RF_NULL) && rf_takes_correction(w->p);
        return stays ? old : new;
    }
    rf_value *all = rf_merge(w->p->arena, old, new);
    RF_EACH(each, new)
        rf_set(w->p->arena, all, each->key, merged(w, rf_get(old, each->key), each->value, false));
    return all;
}

static bool put(writing *w, const rf_value **holder, const char *path);

static bool put_in_each(writing *w, const rf_value **container, const char *rest) {
    if (!rf_count(*container))
        return true;
    rf_value *copy = rf_edit(w->p->arena, *container);
    *container = copy;
    for (size_t i = 0; i < copy->count; i++)
        if (!put(w, &copy->entries[i].value, rest))
            return false;
    return true;
}

// Replaces *holder with a copy that has the patch's value at the path.
static bool put(writing *w, const rf_value **holder, const char *path) {
    rf_arena *arena = w->p->arena;
    if (!*path) {
        *holder = w->merges ? merged(w, *holder, w->value, true) : w->value;
        w->written++;
        return rf_patch_charge(w->p, *holder);
    }
    rf_path_step step = rf_path_first(arena, path);
    w->p->spent += rf_count(*holder) * sizeof(rf_entry); // the write copies the container
    if (w->wildcards && rf_eq(step.key, "*"))
        return put_in_each(w, holder, step.rest);
    if (*holder && !rf_is(*holder, RF_NULL) && !rf_is(*holder, step.is_index ? RF_LIST : RF_OBJECT))
        return rf_fail(w->p->err, RF_BAD_INPUT,
                       "the base has no %s before %s; give the path and the base one shape",
                       step.is_index ? "list" : "mapping", step.text);
    const rf_value *below = rf_at(*holder, step.text);
    // A path with a wildcard changes only the fields that exist, and adds none.
    if (w->wildcards && !below && rf_takes_correction(w->p))
        return true;
    if (!put(w, &below, step.rest))
        return false;
    *holder = below ? rf_with(arena, *holder, step.text, below) : *holder;
    return *holder || !below || rf_fail(w->p->err, RF_BAD_INPUT, "the path can't be written");
}

const rf_value *rf_patch_write(rf_patching *p, const rf_value *patch, const rf_value *value,
                               const rf_value *target) {
    const char *path = rf_patch_target(patch);
    writing w = {p, .wildcards = strstr(path, "[*]") != NULL, .value = value};
    take_policy(&w, patch);
    if (!put(&w, &target, path))
        return NULL;
    return w.written || !rf_takes_correction(p)
               ? target
               : rf_no_value(p->err, "no item has this field, and [*] adds none; give it a value "
                                     "in the base");
}
