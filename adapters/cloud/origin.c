// Adds, removes and hides an object's origin tags.
#include "adapters/cloud/origin.h"

#include "refold/tag_limit.h"

// The most useful first, since the last are dropped when an object has too many tags.
static const char *const keys[] = {RF_TAG_PLACE, RF_TAG_NAME, RF_TAG_KIND, RF_TAG_CONFIG};

static void add_origin_tags(rf_arena *arena, const rf_task *task, bool was_managed, size_t most,
                            rf_value *tags) {
    if (was_managed)
        rf_set(arena, tags, RF_TAG_PLACE, NULL);
    for (size_t i = 0; i < RF_COUNT(keys); i++) {
        const rf_value *value = rf_get(task->tags, keys[i]);
        if (value && (rf_get(tags, keys[i]) ? was_managed : rf_count(tags) < most))
            rf_set(arena, tags, keys[i], value);
    }
}

// Removes origin tags that refold didn't write, such as Crossplane's on an object that is being
// adopted, until the tags fit. If that wouldn't be enough, none is given up.
static void make_room(rf_arena *arena, const rf_task *task, size_t most, rf_value *tags) {
    const char *field = rf_tags_field(task->kind);
    const rf_value *given = field ? rf_get(task->inputs, field) : NULL;
    rf_value *rest = rf_edit(arena, tags);
    for (size_t i = RF_COUNT(keys); i-- > 0 && rf_count(rest) > most;)
        if (!rf_get(given, keys[i]) || rf_tag_gives_way(task->kind, given, keys[i]))
            rf_set(arena, rest, keys[i], NULL);
    if (rf_count(rest) <= most)
        *tags = *rest;
}

void rf_fit_origin_tags(rf_arena *arena, const rf_task *task, const rf_owner_tags *had, size_t most,
                        rf_value *tags) {
    bool orphans = task->type == RF_TASK_ORPHAN, was_managed = !rf_blank(had->log);
    if (!orphans &&
        (!rf_eq(had->log, task->owner_tags.log) || !rf_eq(had->uid, task->owner_tags.uid)))
        add_origin_tags(arena, task, was_managed, most, tags);
    for (size_t i = RF_COUNT(keys); i-- > 0;)
        if (rf_get(task->tags, keys[i]) && was_managed && (orphans || rf_count(tags) > most))
            rf_set(arena, tags, keys[i], NULL);
    make_room(arena, task, most, tags);
}

void rf_hide_origin_tags(rf_arena *arena, const rf_value *given, const rf_owner_tags *owner_tags,
                         rf_value *tags) {
    for (size_t i = 0;
         i < RF_COUNT(keys) && !(rf_blank(owner_tags->log) && rf_blank(owner_tags->uid)); i++)
        if (!rf_get(given, keys[i]))
            rf_set(arena, tags, keys[i], NULL);
}
