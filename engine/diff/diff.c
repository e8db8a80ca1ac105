#include "engine/diff/diff.h"

#include "engine/diff/adoption.h"
#include "engine/diff/removal.h"
#include "engine/resolve/holders.h"
#include "refold/meaning.h"
#include "refold/secret.h"

#include <string.h>

#define EACH_FIELD(field, kind)                                                                    \
    for (const rf_field *field = (kind)->for_provider.fields;                                      \
         field < (kind)->for_provider.fields + (kind)->for_provider.field_count; field++)

typedef struct {
    rf_arena *arena;
    const rf_kind *kind;
    const rf_resource *resource; // may be NULL
    const rf_object_state *object;
    const rf_value *initial, *inherited, *recorded, *observed;
    bool written; // `recorded` is refold's own record, not what an adopter wished for
    rf_value *forced, *pending, *resting;
    rf_value *unmanaged, *grants; // as RF_UNMANAGED and rf_diff have them
    bool excused;
} comparison;

const char *rf_recorded_text(const rf_object_state *object) {
    return rf_blank(object->inputs) ? object->inherited : object->inputs;
}

const rf_value *rf_recorded_inputs(rf_arena *arena, const rf_object_state *object) {
    const rf_value *record = rf_json_read(arena, rf_recorded_text(object));
    if (!rf_get(record, RF_UNMANAGED))
        return record;
    rf_value *inputs = rf_edit(arena, record);
    rf_set(arena, inputs, RF_UNMANAGED, NULL);
    return inputs;
}

static rf_value *change(rf_arena *arena, const rf_value *from, const rf_value *to) {
    rf_value *pair = rf_object(arena);
    rf_set(arena, pair, "from", from);
    rf_set(arena, pair, "to", to);
    return pair;
}

static bool was_made_here(const rf_object_state *object) {
    return object->origin == RF_BY_CREATION || object->origin == RF_BY_RECOVERY;
}

static bool is_default(const comparison *c, const rf_field *field, const rf_value *value) {
    if (c->resource && rf_eq(rf_str(field->fallback), "$name"))
        return rf_eq(rf_str(value), strrchr(c->resource->key, '/') + 1);
    return field->fallback && rf_equal(value, field->fallback);
}

// An immutable field stays on record, so its absence is news only while an edit is being answered.
static bool may_be_news(const comparison *c, const rf_field *field) {
    const rf_resource *resource = c->resource;
    return resource && c->object->origin != RF_BY_WATCHING &&
           !is_default(c, field, rf_get(c->recorded, field->name)) &&
           (!field->immutable || resource->generation != resource->observed_generation ||
            resource->hold || resource->failure);
}

static void note_unmanaged(comparison *c, const rf_field *field, const rf_value *paths) {
    RF_EACH(path, rf_count(paths) && may_be_news(c, field) ? paths : NULL) {
        if (rf_get(c->unmanaged, path->key))
            continue;
        rf_set(c->arena, c->unmanaged, path->key,
               rf_number(c->arena, (double)c->resource->generation));
        if (rf_str(path->value))
            rf_set(c->arena, c->grants, path->key, path->value);
    }
}

static rf_value *still_unmanaged(rf_arena *arena, const rf_object_state *object,
                                 const rf_value *inputs) {
    rf_value *paths = rf_object(arena);
    if (strstr(rf_bytes_of(object->inputs).data, RF_UNMANAGED))
        RF_EACH(path, rf_get(rf_json_read(arena, object->inputs), RF_UNMANAGED))
            rf_set(arena, paths, path->key, rf_at(inputs, path->key) ? NULL : path->value);
    return paths;
}

static bool is_inherited_tag(const comparison *c, const rf_field *field, const rf_entry *tag) {
    return rf_equal(tag->value, rf_get(rf_get(c->inherited, field->name), tag->key));
}

static const char *tag_path(rf_arena *arena, const rf_field *field, const char *key) {
    return rf_format(arena, "%s[%s]", field->name, key);
}

static void compare_tags(comparison *c, const rf_field *field, const rf_value *want) {
    const rf_value *have = rf_get(c->observed, field->name);
    rf_value *from = rf_object(c->arena), *to = rf_object(c->arena), *gone = rf_list(c->arena);
    rf_value *left = rf_object(c->arena);
    RF_EACH(tag, want) {
        const rf_value *had = rf_get(have, tag->key);
        if (had && rf_satisfies(c->arena, field->element, tag->value, had))
            continue;
        rf_set(c->arena, from, tag->key, rf_get(have, tag->key));
        rf_set(c->arena, to, tag->key, tag->value);
    }
    RF_EACH(tag, rf_get(c->recorded, field->name)) {
        if (rf_get(want, tag->key) || !rf_get(have, tag->key) ||
            rf_get(rf_get(c->initial, field->name), tag->key))
            continue;
        if (is_inherited_tag(c, field, tag)) {
            rf_set(c->arena, left, tag_path(c->arena, field, tag->key), rf_null());
            continue;
        }
        rf_set(c->arena, from, tag->key, rf_get(have, tag->key));
        rf_push(c->arena, gone, rf_string(c->arena, tag->key));
    }
    note_unmanaged(c, field, left);
    if (!rf_count(to) && !rf_count(gone))
        return;
    rf_value *pair = change(c->arena, from, to);
    rf_set(c->arena, pair, "remove", rf_count(gone) ? gone : NULL);
    rf_set(c->arena, c->pending, field->name, pair);
}

static void compare_immutable(comparison *c, const rf_field *field, const rf_value *want) {
    const rf_value *recorded = rf_get(c->recorded, field->name);
    const rf_value *have = rf_get(c->observed, field->name);
    bool edited = !rf_means_same(c->arena, field, want, recorded);
    bool shown = !field->write_only && rf_satisfies(c->arena, field, want, have);
    bool forces;
    if (field->write_only)
        forces = edited && (recorded || was_made_here(c->object));
    else if (field->update)
        forces = edited && (recorded || !shown || rf_has_str(c->kind->key, field->name));
    else // what the cloud made of an unedited value is its own affair
        forces = !shown && (edited || !c->written);
    c->excused |= edited && recorded && shown && !forces;
    if (forces)
        rf_set(
            c->arena, c->forced, field->name,
            change(c->arena, field->write_only || field->update || !have ? recorded : have, want));
    else if (field->update && !field->write_only && !shown)
        rf_set(c->arena, c->pending, field->name, change(c->arena, have, want));
}

static void compare_mutable(comparison *c, const rf_field *field, const rf_value *stated,
                            const rf_removal *removal) {
    const rf_value *want = removal->goal;
    const rf_value *have = rf_get(field->write_only ? c->recorded : c->observed, field->name);
    bool matches = field->write_only
                       ? rf_means_same(c->arena, field, want, have) && (have || !field->internal)
                       : rf_satisfies(c->arena, field, want, have);
    if (matches && !removal->rewrite)
        return;
    rf_value *pair = change(c->arena, have, want);
    if (removal->rewrite || (stated && !rf_equal(stated, want)))
        rf_set(c->arena, pair, "resets", rf_bool(true));
    rf_set(c->arena, c->pending, field->name, pair);
}

static const rf_value *wanted_value(const comparison *c, const rf_field *field,
                                    const rf_value *inputs) {
    if (field->internal)
        return !field->write_only || was_made_here(c->object) ? field->fallback : NULL;
    const rf_value *want = rf_get(inputs, field->name);
    // An adopted object keeps its password.
    if (rf_starts(rf_str(want), RF_GENERATED) && rf_is_adoption(c->object->origin) &&
        !rf_get(c->recorded, field->name))
        return NULL;
    bool finishing_create = field->after_create && !c->object->settled && was_made_here(c->object);
    return want || !finishing_create ? want : rf_get(c->initial, field->name);
}

static void compare_field(comparison *c, const rf_field *field, const rf_value *inputs) {
    const rf_value *want = wanted_value(c, field, inputs);
    bool tags = field->meaning == RF_MEANS_TAGS && !field->immutable;
    rf_removal removal = {.goal = want};
    if (!tags && !field->internal && want == rf_get(inputs, field->name))
        removal =
            rf_removal_of(c->arena, c->kind, field,
                          (rf_sides){inputs, c->recorded, c->observed, c->inherited, c->initial});
    note_unmanaged(c, field, removal.unmanaged);
    const rf_value *goal = removal.goal;
    bool stays_on_record = field->immutable && !goal;
    rf_set(c->arena, c->resting, field->name,
           stays_on_record ? rf_get(c->recorded, field->name) : want);
    if (field->local || (!field->immutable && !field->update))
        return;
    if (tags)
        compare_tags(c, field, want);
    else if (goal && field->immutable)
        compare_immutable(c, field, goal);
    else if (goal)
        compare_mutable(c, field, want, &removal);
}

static void compare_place(comparison *c, const rf_resolution *wanted) {
    rf_arena *arena = c->arena;
    const rf_identity *identity = &c->object->identity;
    const rf_value *name = rf_get(wanted->inputs, RF_NAME_INPUT);
    // An id in the manifest goes stale when its object is replaced, and then only an edit counts.
    bool renamed = name && c->kind->naming != RF_NAMED_BY_KEY &&
                   !rf_eq(rf_str(name), identity->id) &&
                   !rf_equal(name, rf_get(c->recorded, RF_NAME_INPUT));
    if (renamed)
        rf_set(arena, c->forced, RF_NAME_INPUT,
               change(arena, rf_string(arena, identity->id), name));
    if (!rf_eq(wanted->region, identity->region))
        rf_set(arena, c->forced, "region",
               change(arena, rf_string(arena, identity->region), rf_string(arena, wanted->region)));
    rf_set(arena, c->resting, RF_NAME_INPUT, name);
}

// The resting inputs, with the record kept for whatever still differs once `call` is done.
static const rf_value *inputs_after(const comparison *c, const char *call) {
    rf_value *inputs = rf_edit(c->arena, c->resting);
    RF_EACH(each, c->pending)
        if (!call || !rf_eq(rf_field_named(&c->kind->for_provider, each->key)->update, call))
            rf_set(c->arena, inputs, each->key, rf_get(c->recorded, each->key));
    RF_EACH(each, c->forced)
        rf_set(c->arena, inputs, each->key, c->written ? rf_get(c->recorded, each->key) : NULL);
    rf_set(c->arena, inputs, RF_UNMANAGED, rf_count(c->unmanaged) ? c->unmanaged : NULL);
    return inputs;
}

const rf_field *rf_resume_field(const rf_kind *kind) {
    EACH_FIELD(field, kind)
    if (rf_eq(field->update, RF_RESUME))
        return field;
    return NULL;
}

bool rf_is_refused_update(const rf_failure *failure) {
    return failure && failure->verb == RF_UPDATE &&
           (failure->fault == RF_FAULT_INVALID || failure->fault == RF_FAULT_DENIED ||
            failure->fault == RF_FAULT_CONFLICT);
}

// Ownership shows in the cloud before anything else is changed. And what was stopped for an update
// that the cloud then refused starts again at once.
static const char *first_call(const comparison *c, bool needs_owner_tags) {
    if (needs_owner_tags)
        return "tags";
    const rf_field *resume =
        c->resource && rf_is_refused_update(c->resource->failure) ? rf_resume_field(c->kind) : NULL;
    bool unedited = resume && c->resource->failure->offset > c->resource->requested;
    if (unedited && rf_get(c->pending, resume->name))
        return resume->update;
    EACH_FIELD(field, c->kind)
    if (rf_get(c->pending, field->name))
        return field->update;
    return NULL;
}

rf_diff rf_diff_object(rf_arena *arena, const rf_kind *kind, const rf_object_state *object,
                       const rf_resolution *wanted, const rf_value *initial,
                       bool needs_owner_tags) {
    comparison c = {.arena = arena,
                    .kind = kind,
                    .resource = wanted->resource,
                    .object = object,
                    .initial = initial,
                    .inherited = rf_json_read(arena, object->inherited),
                    .recorded = rf_recorded_inputs(arena, object),
                    .observed = rf_json_read(arena, object->observation.fields),
                    .written = !rf_blank(object->inputs),
                    .forced = rf_object(arena),
                    .pending = rf_object(arena),
                    .resting = rf_object(arena),
                    .unmanaged = still_unmanaged(arena, object, wanted->inputs),
                    .grants = rf_object(arena)};
    c.observed = rf_without_held_items(arena, c.observed, wanted->holders, wanted->inputs);
    compare_place(&c, wanted);
    EACH_FIELD(field, kind)
    compare_field(&c, field, wanted->inputs);
    const char *call = first_call(&c, needs_owner_tags);
    rf_value *changes = rf_object(arena);
    RF_EACH(each, c.pending)
        if (rf_eq(rf_field_named(&kind->for_provider, each->key)->update, call))
            rf_set(arena, changes, each->key, each->value);
    const rf_value *at_rest = inputs_after(&c, NULL);
    return (rf_diff){.forced = c.forced,
                     .call = call,
                     .changes = changes,
                     .pending = c.pending,
                     .after_update = call ? inputs_after(&c, call) : at_rest,
                     .at_rest = at_rest,
                     .excused = c.excused,
                     .grants = c.grants};
}

const rf_value *rf_create_inputs(rf_arena *arena, const rf_spec *spec, const rf_value *wanted,
                                 const rf_value *initial) {
    rf_value *inputs = rf_merge(arena, initial, wanted);
    EACH_FIELD(field, spec->kind) {
        if (field->after_create)
            rf_set(arena, inputs, field->name, NULL);
        else if (!rf_get(inputs, field->name) && rf_eq(rf_str(field->fallback), "$name"))
            rf_set_str(arena, inputs, field->name, spec->name);
        else if (!rf_get(inputs, field->name))
            rf_set(arena, inputs, field->name, field->fallback);
    }
    return inputs;
}

bool rf_shows_inputs(rf_arena *arena, const rf_kind *kind, const rf_value *inputs,
                     const rf_value *fields) {
    EACH_FIELD(field, kind) {
        const rf_value *want = rf_get(inputs, field->name);
        bool visible = !field->write_only && !field->local && field->meaning != RF_MEANS_TAGS &&
                       (field->immutable || field->update);
        if (want && visible && !rf_satisfies(arena, field, want, rf_get(fields, field->name)))
            return false;
    }
    return true;
}

bool rf_shows_changes(rf_arena *arena, const rf_kind *kind, const rf_value *changes,
                      const rf_value *fields) {
    RF_EACH(each, changes) {
        const rf_field *field = rf_field_named(&kind->for_provider, each->key);
        const rf_value *have = rf_get(fields, each->key);
        if (!field || field->write_only || field->internal ||
            !rf_satisfies(arena, field, rf_get(each->value, "to"), have))
            return false;
        if (rf_get(each->value, "resets") && rf_equal(have, rf_get(each->value, "from")))
            return false;
        RF_EACH(key, rf_get(each->value, "remove"))
            if (rf_get(have, rf_str(key->value)))
                return false;
    }
    return true;
}

const rf_value *rf_credible_inputs(rf_arena *arena, const rf_kind *kind, const rf_value *inputs,
                                   const rf_value *fields, bool up_to_date) {
    rf_value *credible = rf_edit(arena, inputs);
    EACH_FIELD(field, kind) {
        const rf_value *value = rf_get(inputs, field->name);
        // Left off the record, it is written once. A zero value would equal that blank.
        bool written = up_to_date && !rf_starts(rf_str(value), RF_GENERATED);
        if (value && field->write_only && !field->immutable && !written)
            rf_set_str(arena, credible, field->name, rf_is_zero(value) ? RF_IN_DOUBT : NULL);
        // What the object doesn't show yet didn't come with it.
        else if (value && !field->write_only && field->immutable != (field->update != NULL) &&
                 field->meaning != RF_MEANS_TAGS &&
                 !rf_satisfies(arena, field, value, rf_get(fields, field->name)))
            rf_set(arena, credible, field->name, NULL);
    }
    return credible;
}

const rf_value *rf_blurred_inputs(rf_arena *arena, const rf_kind *kind, const rf_value *before,
                                  const rf_value *after, const rf_value *changes) {
    rf_value *inputs = rf_edit(arena, after);
    RF_EACH(each, changes) {
        const rf_field *field = rf_field_named(&kind->for_provider, each->key);
        const rf_value *old = rf_get(before, each->key), *new = rf_get(after, each->key);
        if (field && field->meaning == RF_MEANS_TAGS)
            new = rf_merge(arena, old, new);
        else if (field && field->write_only)
            new = rf_string(arena, RF_IN_DOUBT);
        else if (rf_get(each->value, "resets")) // what was removed may still be there
            new = rf_is(new, RF_OBJECT) ? rf_merge(arena, old, new) : old;
        rf_set(arena, inputs, each->key, new ? new : old);
    }
    return inputs;
}

static const char *tell_value(rf_arena *arena, const rf_field *field, const rf_value *value) {
    enum { LONGEST = 80 };
    if (field && field->sensitive)
        return "a secret";
    return value ? rf_one_line(arena, rf_json(arena, value), LONGEST) : "unset";
}

const char *rf_tell_changes(rf_arena *arena, const rf_kind *kind, const rf_value *changes) {
    rf_buf out = {.arena = arena};
    RF_EACH(each, changes) {
        const rf_field *field = rf_field_named(&kind->for_provider, each->key);
        if (field && field->internal)
            rf_buf_format(&out, "%s%s", out.size ? ", " : "", field->update);
        else
            rf_buf_format(&out, "%s%s (%s to %s)", out.size ? ", " : "",
                          rf_eq(each->key, RF_NAME_INPUT) ? "the external name" : each->key,
                          tell_value(arena, field, rf_get(each->value, "from")),
                          tell_value(arena, field, rf_get(each->value, "to")));
    }
    return out.size ? out.data : "refold's own tags";
}
