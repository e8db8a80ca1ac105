// Compares resources between two moments, field by field.
#include "engine/query/state_diff.h"

#include "refold/status.h"

#include <string.h>

// The resource as `get -o json` shows it, without the times and generations in its conditions,
// which would differ after any change. Conditions are keyed by their type.
static const rf_value *comparable(rf_arena *arena, const rf_resource *resource) {
    const rf_value *whole = rf_status_object(arena, resource);
    rf_value *status = rf_object(arena), *view = rf_object(arena);
    RF_EACH(condition, rf_at(whole, "status.conditions")) {
        rf_value *rest = rf_edit(arena, condition->value);
        rf_set(arena, rest, "lastTransitionTime", NULL);
        rf_set(arena, rest, "observedGeneration", NULL);
        rf_set(arena, rest, "type", NULL);
        rf_set(arena, status, rf_get_str(condition->value, "type"), rest);
    }
    rf_set(arena, status, "atProvider", rf_at(whole, "status.atProvider"));
    rf_set(arena, view, "metadata", rf_get(whole, "metadata"));
    rf_set(arena, view, "spec", rf_get(whole, "spec"));
    rf_set(arena, view, "status", status);
    return view;
}

const rf_value *rf_comparable_resources(rf_arena *arena, const rf_matches *found) {
    rf_value *resources = rf_object(arena);
    for (size_t i = 0; i < found->count; i++) {
        RF_SCRATCH(scratch);
        const rf_resource *resource = found->resources[i];
        if (rf_exists(resource))
            rf_set_str(arena, resources, rf_strdup(arena, resource->key),
                       rf_json(arena, comparable(&scratch, resource)));
    }
    return resources;
}

// "a.b", or "a[b.c]" for a key that would be ambiguous after a dot.
static const char *path_to(rf_arena *arena, const char *path, const char *key) {
    if (!*key || strpbrk(key, ".[]"))
        return rf_format(arena, "%s[%s]", path, key);
    return rf_format(arena, "%s%s%s", path, *path ? "." : "", key);
}

static void compare(rf_arena *arena, const char *path, const rf_value *from, const rf_value *to,
                    rf_value *changes) {
    if (from && to && rf_equal(from, to))
        return;
    if ((!from || rf_is(from, RF_OBJECT)) && (!to || rf_is(to, RF_OBJECT))) {
        RF_EACH(field, rf_merge(arena, from, to))
            compare(arena, path_to(arena, path, field->key), rf_get(from, field->key),
                    rf_get(to, field->key), changes);
        return;
    }
    rf_value *change = rf_object(arena);
    rf_set_str(arena, change, "field", path);
    rf_set(arena, change, "from", from);
    rf_set(arena, change, "to", to);
    rf_push(arena, changes, change);
}

const rf_value *rf_changed_fields(rf_arena *arena, const char *from, const char *to) {
    rf_value *changes = rf_list(arena);
    compare(arena, "", rf_json_read(arena, from), rf_json_read(arena, to), changes);
    return changes;
}

#define OBSERVED "status.atProvider."
#define STATED "spec.forProvider."

static bool is_bookkeeping(const char *path) {
    return rf_eq(path, "metadata.generation") || rf_eq(path, "metadata.uid") ||
           rf_eq(path, "metadata.creationTimestamp") || rf_eq(path, "status.Ready.reason") ||
           rf_eq(path, "status.Synced.reason") || rf_starts(path, OBSERVED "manifest.status");
}

// `path` is under atProvider, and `edited` has the changed paths under forProvider.
static bool is_unasked(const rf_kind *kind, const char *path, const rf_map *edited) {
    RF_SCRATCH(scratch);
    const char *name = rf_strndup(&scratch, path, strcspn(path, ".["));
    return !rf_map_get(edited, path) && (!kind || rf_field_named(&kind->for_provider, name));
}

const rf_value *rf_telling_fields(rf_arena *arena, const rf_kind *kind, const rf_value *changes) {
    rf_map edited = {0};
    RF_EACH(change, changes) {
        const char *path = rf_get_str(change->value, "field");
        if (rf_starts(path, STATED))
            rf_map_put(&edited, path + strlen(STATED), &edited);
    }
    rf_value *telling = rf_list(arena);
    RF_EACH(change, changes) {
        const char *path = rf_get_str(change->value, "field");
        if (!is_bookkeeping(path) &&
            (!rf_starts(path, OBSERVED) || is_unasked(kind, path + strlen(OBSERVED), &edited)))
            rf_push(arena, telling, change->value);
    }
    rf_map_free(&edited);
    return telling;
}
