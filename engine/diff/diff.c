// Compares each field's wanted value with what was last written and what was last observed.
#include "engine/diff/diff.h"

#include "engine/diff/adoption.h"
#include "engine/diff/removal.h"
#include "engine/resolve/holders.h"
#include "refold/meaning.h"
#include "refold/secret.h"
#include "refold/tag_limit.h"

#include <string.h>

typedef struct {
    rf_arena *arena;
    const rf_kind *kind;
    const rf_resource *resource; // may be NULL
    const rf_object_state *object;
    const rf_value *initial, *inherited, *recorded, *observed;
    bool written; // `recorded` is what refold wrote, not just what the manifest had at adoption
    rf_value *forced, *pending, *at_rest_inputs;
    rf_value *unmanaged, *grants; // as RF_UNMANAGED and rf_diff have them
    bool needs_owner_tags, edited_to_match;
} comparison;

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
        return rf_eq(rf_str(value),
                     rf_default_name(c->arena, c->kind, field, strrchr(c->resource->key, '/') + 1,
                                     c->recorded));
    return value && (rf_equal(value, field->fallback) || rf_equal(value, field->former_default));
}

// Whether the field may have only just been removed from the manifest. An immutable field stays on
// record for ever, so its removal counts as recent only until the resource has settled the edit.
static bool may_be_newly_removed(const comparison *c, const rf_field *field) {
    const rf_resource *resource = c->resource;
    return resource && c->object->origin != RF_BY_WATCHING &&
           !is_default(c, field, rf_get(c->recorded, field->name)) &&
           (!field->immutable || resource->generation != resource->observed_generation ||
            resource->hold || resource->failure);
}

static void note_unmanaged(comparison *c, const rf_field *field, const rf_value *paths) {
    RF_EACH(path, rf_count(paths) && may_be_newly_removed(c, field) ? paths : NULL) {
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
    const rf_value *all = rf_with_initial(c->arena, want, rf_get(c->initial, field->name));
    RF_EACH(tag, want) {
        const rf_value *had = rf_get(have, tag->key);
        if (!had && rf_eq(field->update, "tags") && rf_tag_gives_way(c->kind, all, tag->key))
            continue;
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

// A create records its inputs with initProvider merged in, which is no edit of the manifest.
static bool is_as_recorded(const comparison *c, const rf_field *field, const rf_value *want) {
    const rf_value *recorded = rf_get(c->recorded, field->name);
    const rf_value *created = rf_with_initial(c->arena, want, rf_get(c->initial, field->name));
    return rf_means_same(c->arena, field, want, recorded) ||
           (created != want && rf_means_same(c->arena, field, created, recorded));
}

static void compare_immutable(comparison *c, const rf_field *field, const rf_value *want) {
    const rf_value *recorded = rf_get(c->recorded, field->name);
    const rf_value *have = rf_get(c->observed, field->name);
    bool edited = !is_as_recorded(c, field, want);
    bool shown = !field->write_only && rf_satisfies(c->arena, field, want, have);
    bool forces;
    if (field->write_only)
        forces = edited && (recorded || was_made_here(c->object));
    else if (field->update)
        forces = edited && (recorded || !shown || rf_has_str(c->kind->key, field->name));
    else // the cloud may respell a value, so a difference counts only after an edit
        forces = !shown && (edited || !c->written);
    c->edited_to_match |= edited && recorded && shown && !forces;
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
    bool matches = field->write_only ? is_as_recorded(c, field, want) && (have || !field->internal)
                                     : rf_satisfies(c->arena, field, want, have);
    const rf_value *recorded = rf_get(c->recorded, field->name);
    matches = matches && !(recorded && rf_hidden_members_differ(c->arena, field, want, recorded));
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
    // Some creates carry no tags, as a hosted zone's never does.
    bool lacks_tags = field->meaning == RF_MEANS_TAGS && c->needs_owner_tags;
    bool finishing_create = (rf_follows_create(field, c->recorded) || lacks_tags) &&
                            !c->object->settled && was_made_here(c->object);
    return finishing_create ? rf_with_initial(c->arena, want, rf_get(c->initial, field->name))
                            : want;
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
    rf_set(c->arena, c->at_rest_inputs, field->name,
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
    // After a replacement, the manifest's external name still has the old id. So a name that
    // differs from the object's id forces another replacement only if it has been edited.
    bool renamed = name && c->kind->naming != RF_NAMED_BY_KEY &&
                   !rf_eq(rf_str(name), identity->id) &&
                   !rf_equal(name, rf_get(c->recorded, RF_NAME_INPUT));
    if (renamed)
        rf_set(arena, c->forced, RF_NAME_INPUT,
               change(arena, rf_string(arena, identity->id), name));
    if (!rf_eq(wanted->region, identity->region))
        rf_set(arena, c->forced, "region",
               change(arena, rf_string(arena, identity->region), rf_string(arena, wanted->region)));
    rf_set(arena, c->at_rest_inputs, RF_NAME_INPUT, name);
}

// The inputs to record once `call` is done. A field that will still differ keeps its recorded
// value.
static const rf_value *inputs_after(const comparison *c, const char *call) {
    rf_value *inputs = rf_edit(c->arena, c->at_rest_inputs);
    RF_EACH(each, c->pending)
        if (!call || !rf_eq(rf_field_named(&c->kind->for_provider, each->key)->update, call))
            rf_set(c->arena, inputs, each->key, rf_get(c->recorded, each->key));
    RF_EACH(each, c->forced)
        rf_set(c->arena, inputs, each->key, c->written ? rf_get(c->recorded, each->key) : NULL);
    rf_set(c->arena, inputs, RF_UNMANAGED, rf_count(c->unmanaged) ? c->unmanaged : NULL);
    return inputs;
}

const rf_field *rf_resume_field(const rf_kind *kind) {
    RF_EACH_FIELD(field, kind)
        if (rf_eq(field->update, RF_RESUME))
            return field;
    return NULL;
}

bool rf_is_refused_update(const rf_failure *failure) {
    return failure && failure->verb == RF_UPDATE &&
           (failure->fault == RF_FAULT_INVALID || failure->fault == RF_FAULT_DENIED ||
            failure->fault == RF_FAULT_CONFLICT);
}

// Owner tags are written before any other change. Next, an instance that was stopped for an update
// is started again at once if the cloud refused that update. Other updates go in field order.
static const char *first_call(const comparison *c) {
    if (c->needs_owner_tags)
        return "tags";
    const rf_field *resume =
        c->resource && rf_is_refused_update(c->resource->failure) ? rf_resume_field(c->kind) : NULL;
    bool unedited = resume && c->resource->failure->offset > c->resource->requested;
    if (unedited && rf_get(c->pending, resume->name))
        return resume->update;
    RF_EACH_FIELD(field, c->kind)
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
                    .needs_owner_tags = needs_owner_tags,
                    .forced = rf_object(arena),
                    .pending = rf_object(arena),
                    .at_rest_inputs = rf_object(arena),
                    .unmanaged = still_unmanaged(arena, object, wanted->inputs),
                    .grants = rf_object(arena)};
    c.observed = rf_without_held_items(arena, c.observed, wanted->holders, wanted->inputs);
    compare_place(&c, wanted);
    RF_EACH_FIELD(field, kind)
        compare_field(&c, field, wanted->inputs);
    const char *call = first_call(&c);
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
                     .edited_to_match = c.edited_to_match,
                     .grants = c.grants};
}

static const char *describe_value(rf_arena *arena, const rf_field *field, const rf_value *value) {
    enum { LONGEST = 80 };
    if (field && field->sensitive)
        return "a secret";
    return value ? rf_one_line(arena, rf_json(arena, value), LONGEST) : "unset";
}

const char *rf_describe_changes(rf_arena *arena, const rf_kind *kind, const rf_value *changes) {
    rf_buf out = {.arena = arena};
    RF_EACH(each, changes) {
        const rf_field *field = rf_field_named(&kind->for_provider, each->key);
        if (field && field->internal)
            rf_buf_format(&out, "%s%s", out.size ? ", " : "", field->update);
        else
            rf_buf_format(&out, "%s%s (%s to %s)", out.size ? ", " : "",
                          rf_eq(each->key, RF_NAME_INPUT) ? "the external name" : each->key,
                          describe_value(arena, field, rf_get(each->value, "from")),
                          describe_value(arena, field, rf_get(each->value, "to")));
    }
    return out.size ? out.data : "refold's own tags";
}
