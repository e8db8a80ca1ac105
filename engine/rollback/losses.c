// Compares the objects of the past with those of the present.
#include "engine/rollback/losses.h"

#include "engine/diff/removal.h"
#include "engine/harm/harm.h"
#include "engine/spec/label.h"
#include "engine/spec/lineage.h"
#include "refold/secret.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    const rf_rollback *rollback;
    const rf_state *state;
    const rf_catalog *catalog;
    rf_arena *arena;
    rf_map taken;    // the objects that resources hold and didn't create, by place_of
    rf_map dead_ids; // the ids that no new object can have, to their rf_past_resource
} survey;

void rf_rollback_remark(const rf_rollback *rollback, const rf_state *state, rf_value *list,
                        const char *key, const char *message) {
    rf_arena *arena = rollback->search->arena;
    rf_value *entry = rf_object(arena);
    rf_set_str(arena, entry, "key", rf_strdup(arena, key));
    rf_set_str(arena, entry, "resource",
               rf_distinct_label(arena, rollback->search->catalog, state, key));
    rf_set_str(arena, entry, "message", rf_redacted(arena, message));
    rf_push(arena, list, entry);
}

static void lose(const survey *s, const rf_past_resource *then, const char *message) {
    rf_rollback_remark(s->rollback, s->state, s->rollback->losses, then->key, message);
}

static bool is_live(const rf_object_state *object) {
    return object && !object->deleted && object->observation.presence != RF_ABSENT;
}

static const char *place_of(rf_arena *arena, const rf_kind *kind, const rf_identity *identity) {
    return rf_format(arena, "%s %s %s %s", kind->object_type ? kind->object_type : kind->id,
                     identity->account, identity->region, identity->id);
}

static void index_taken(survey *s) {
    for (size_t i = 0; i < s->state->resource_count; i++) {
        const rf_resource *each = s->state->resources[i];
        for (rf_object_state *object = each->objects; object; object = object->next) {
            const rf_kind *kind =
                object->origin == RF_BY_CREATION ? NULL : rf_kind_of_key(s->catalog, each->key);
            if (kind && is_live(object))
                rf_map_put(&s->taken, place_of(s->arena, kind, &object->identity), object);
        }
    }
}

// The object of the past, under whichever resource holds it now. NULL if none does.
static const rf_object_state *survivor(const survey *s, const rf_kind *kind,
                                       const rf_past_resource *then) {
    RF_SCRATCH(scratch);
    const rf_object_state *own =
        rf_object_find(rf_resource_find(s->state, then->key), then->serial);
    if (is_live(own))
        return own;
    const rf_object_state *taken = rf_map_get(&s->taken, place_of(&scratch, kind, &then->identity));
    bool is_namesake = taken && !rf_blank(then->birth) && !rf_blank(taken->observation.birth) &&
                       !rf_eq(then->birth, taken->observation.birth);
    return is_namesake ? NULL : taken;
}

static void note_left(const survey *s, const rf_past_resource *then) {
    const char *remedy =
        rf_blank(then->identity.key)
            ? "a new object is made beside it, unless you first apply the manifest with that id as "
              "its crossplane.io/external-name"
            : "taking it back may need approval";
    lose(s, then,
         rf_format(s->arena, "%s has been let go since; if it is still in the cloud, %s%s%s",
                   then->identity.id, remedy, then->holds ? "; if not, it has gone with " : "",
                   then->holds ? then->holds : ""));
}

static void note_gone(survey *s, const rf_kind *kind, const rf_past_resource *then) {
    const rf_resource *now = rf_resource_find(s->state, then->key);
    const char *id = then->identity.id;
    if (now->has_left_object && !rf_object_find(now, then->serial)) {
        note_left(s, then);
        return;
    }
    if (kind->random_id && !rf_blank(id))
        rf_map_put(&s->dead_ids, id, (void *)then);
    if (!then->holds && !kind->random_id && kind->disposable)
        return;
    rf_buf words = {.arena = s->arena};
    rf_buf_format(&words, "%s has been deleted since", id);
    if (then->holds)
        rf_buf_format(&words, ", and with it %s", then->holds);
    if (kind->random_id || !then->holds)
        rf_buf_format(&words, "; its successor %s",
                      kind->random_id ? "has another id" : "may have another id or address");
    if (kind->stakes.rescue)
        rf_buf_format(&words, "; if it is only scheduled for deletion, `%s` rescues it",
                      rf_rescue_command(s->arena, kind, &then->identity));
    lose(s, then, words.data);
}

// Versions and sizes are both compared as runs of digits. "16" isn't below "16.3": it stands for
// it.
static bool is_lower(rf_arena *arena, const rf_value *then, const rf_value *now) {
    const char *a = rf_text_of(arena, then), *b = rf_text_of(arena, now);
    return then && now && strverscmp(a, b) < 0 && !(rf_starts(b, a) && b[strlen(a)] == '.');
}

static void note_fields(const survey *s, const rf_kind *kind, const rf_past_resource *then,
                        const rf_object_state *object) {
    RF_SCRATCH(scratch);
    rf_spec spec = rf_spec_read(&scratch, kind, then->manifest);
    rf_sides sides = {.wanted = rf_json_read(&scratch, then->inputs),
                      .recorded = rf_recorded_inputs(&scratch, object),
                      .observed = rf_json_read(&scratch, object->observation.fields),
                      .inherited = rf_json_read(&scratch, object->inherited),
                      .initial = spec.init_provider};
    RF_EACH_FIELD(field, kind) {
        const rf_value *old = rf_get(sides.wanted, field->name);
        const rf_value *new = rf_get(sides.recorded, field->name);
        if (rf_equal(old, new))
            continue;
        RF_EACH(path, rf_removal_of(&scratch, kind, field, sides).unmanaged)
            if (!rf_at(spec.for_provider, path->key))
                lose(s, then,
                     rf_format(s->arena, "%s was set since and can't be reset, so it stays",
                               path->key));
        rf_harm harm = rf_harm_of_change(&scratch, field, old, new);
        if (harm.type == RF_LOSES_DATA)
            lose(s, then,
                 rf_format(s->arena, "%s was changed since, which %s", field->name, harm.words));
    }
    RF_EACH(path, kind->only_rise) {
        const rf_value *old = rf_at(spec.for_provider, rf_str(path->value));
        const rf_value *new = rf_at(sides.recorded, rf_str(path->value));
        if (is_lower(&scratch, old, new))
            lose(s, then,
                 rf_format(s->arena,
                           "%s has risen from %s to %s, and the cloud normally refuses to lower it",
                           rf_str(path->value), rf_text_of(&scratch, old),
                           rf_text_of(&scratch, new)));
    }
}

static void note_object(survey *s, const rf_past_resource *then) {
    const rf_kind *kind = rf_kind_of_key(s->catalog, then->key);
    if (!kind || then->serial == RF_NONE)
        return;
    const rf_object_state *object = survivor(s, kind, then);
    if (!object)
        note_gone(s, kind, then);
    else if (!rf_eq(then->inputs, rf_recorded_text(object)))
        note_fields(s, kind, then, object);
}

// A reference follows its target to a new object. An id that is written out doesn't.
static void note_dead_ids(const survey *s, const rf_past_resource *then, const rf_value *value) {
    const rf_past_resource *dead = rf_str(value) ? rf_map_get(&s->dead_ids, rf_str(value)) : NULL;
    if (dead)
        lose(s, then,
             rf_format(s->arena, "its manifest has the id %s, which no object will have again",
                       dead->identity.id));
    RF_EACH(each, value)
        note_dead_ids(s, then, each->value);
}

static bool is_covered(const rf_past *past, const rf_past_resource *then, const rf_map *covered) {
    for (int depth = 0; then && then->composer && depth < RF_MOST_ANCESTORS; depth++)
        then = rf_map_get(&past->resources, then->composer);
    return then && then->manifest && rf_map_get(covered, then->key);
}

static int by_key(const void *a, const void *b) {
    return strcmp((*(const rf_past_resource *const *)a)->key,
                  (*(const rf_past_resource *const *)b)->key);
}

void rf_find_losses(const rf_rollback *rollback, const rf_state *state, const rf_map *covered) {
    const rf_past *past = rollback->past;
    survey s = {rollback, state, rollback->search->catalog, .arena = rollback->search->arena};
    const rf_past_resource **all =
        RF_NEW(s.arena, const rf_past_resource *, past->resources.count + 1);
    size_t count = 0, cursor = 0;
    for (const rf_past_resource *then; (then = rf_map_next(&past->resources, &cursor));)
        if (then->manifest && is_covered(past, then, covered) && rf_resource_find(state, then->key))
            all[count++] = then;
    qsort((void *)all, count, sizeof *all, by_key);
    index_taken(&s);
    for (size_t i = 0; i < count; i++)
        note_object(&s, all[i]);
    for (size_t i = 0; i < count && s.dead_ids.count; i++) {
        RF_SCRATCH(scratch);
        if (!all[i]->composer)
            note_dead_ids(&s, all[i], rf_json_read(&scratch, all[i]->manifest));
    }
    rf_map_free(&s.taken);
    rf_map_free(&s.dead_ids);
}
