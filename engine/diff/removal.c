#include "engine/diff/removal.h"

#include "engine/resolve/holders.h"
#include "refold/meaning.h"

#include <string.h>

typedef struct {
    rf_arena *arena;
    rf_value *unmanaged;
    bool fixed; // the top-level field is immutable, so no member of it can be reset
    bool rewrite;
} walk;

// A field, or a member or item within one.
typedef struct {
    const rf_field *field;
    const char *path;
    rf_sides is;
    const rf_value *reset; // its own, or else its part of the enclosing block's
    bool in_whole;         // an enclosing value is written whole
} place;

static bool sets(const rf_field *field, const rf_value *block) {
    const rf_reference *reference = field->reference;
    return rf_get(block, field->name) ||
           (reference && (rf_get(block, reference->ref) || rf_get(block, reference->selector)));
}

static bool gives_way(const rf_field *field, const rf_value *block) {
    RF_EACH(other, field->gives_way_to)
        if (!rf_is_zero(rf_get(block, rf_str(other->value))))
            return true;
    return false;
}

static place member_of(const walk *w, place block, const rf_field *field) {
    const char *name = field->name;
    bool whole = block.in_whole || block.field->whole;
    place at = {field,
                block.path ? rf_format(w->arena, "%s.%s", block.path, name) : name,
                {rf_get(block.is.wanted, name), rf_get(block.is.recorded, name),
                 rf_get(block.is.observed, name), rf_get(block.is.inherited, name),
                 rf_get(block.is.initial, name)},
                field->reset ? field->reset : rf_get(block.reset, name),
                whole};
    bool by_initial = sets(field, block.is.initial) && field->type != RF_FIELD_OBJECT;
    if (!at.is.wanted && (by_initial || gives_way(field, block.is.wanted)))
        at.is.recorded = NULL; // so nothing counts as removed
    return at;
}

static const rf_value *let_go(walk *w, place at, bool ours) {
    bool grants = ours && at.field->grants && !rf_is_zero(at.is.observed);
    rf_set(w->arena, w->unmanaged, at.path,
           grants ? rf_string(w->arena, at.field->grants) : rf_null());
    return NULL;
}

static const rf_value *items_of_others(rf_arena *arena, place at) {
    rf_value *rest = rf_list(arena);
    RF_EACH(item, at.is.observed)
        if (!rf_item_named(at.is.recorded, rf_item_name(item->value)))
            rf_push(arena, rest, item->value);
    return rest;
}

static const rf_value *goal_of(walk *w, place at);

static const rf_value *goal_of_block(walk *w, place at) {
    rf_value *goal = rf_edit(w->arena, at.is.wanted);
    for (size_t i = 0; i < at.field->field_count; i++) {
        const rf_field *member = &at.field->fields[i];
        rf_set(w->arena, goal, member->name, goal_of(w, member_of(w, at, member)));
    }
    return at.is.wanted || rf_count(goal) ? goal : NULL;
}

static const rf_value *goal_of_removed(walk *w, place at) {
    const rf_field *field = at.field;
    bool ours = !rf_equal(at.is.recorded, at.is.inherited);
    if (at.is.initial && (field->reset || w->fixed))
        return NULL;
    if (!ours || w->fixed)
        return let_go(w, at, ours);
    if (at.in_whole) {
        w->rewrite = true;
        return NULL;
    }
    // A lower number would throw away what the guard has kept, such as backups.
    if (field->guards && rf_is(at.reset, RF_NUMBER) && rf_num(at.reset) < rf_num(at.is.recorded))
        return let_go(w, at, true);
    if (at.reset) {
        w->rewrite |= field->whole && !rf_equal(at.is.recorded, at.reset);
        return field->others_add ? items_of_others(w->arena, at) : at.reset;
    }
    if (field->clears)
        return rf_string(w->arena, "");
    return field->type == RF_FIELD_OBJECT && !field->whole ? goal_of_block(w, at)
                                                           : let_go(w, at, true);
}

// Whether `old` is an earlier form of `item`: it has all of its values, or the member that names
// it.
static bool is_earlier_form(const rf_field *element, const rf_value *item, const rf_value *old) {
    RF_SCRATCH(scratch);
    const rf_field *first = element->fields;
    return first->required ? rf_equal(rf_get(item, first->name), rf_get(old, first->name))
                           : rf_satisfies(&scratch, element, item, old);
}

static const rf_value *counterpart(const rf_field *list, const rf_value *item, size_t index,
                                   const rf_value *others) {
    RF_EACH(other, others)
        if (rf_equal(item, other->value))
            return item;
    RF_EACH(other, others)
        if (is_earlier_form(list->element, item, other->value))
            return other->value;
    return list->unordered ? NULL : rf_item(others, index);
}

// A list is compared whole, so only a member that has left one of its items needs finding.
static const rf_value *goal_of_list(walk *w, place at) {
    rf_value *goal = rf_list(w->arena);
    for (size_t i = 0; i < rf_count(at.is.wanted); i++) {
        const rf_value *item = rf_item(at.is.wanted, i);
        place inner = {at.field->element,
                       rf_format(w->arena, "%s[%zu]", at.path, i),
                       {item, counterpart(at.field, item, i, at.is.recorded),
                        counterpart(at.field, item, i, at.is.observed),
                        counterpart(at.field, item, i, at.is.inherited), NULL},
                       NULL,
                       at.in_whole || at.field->whole};
        rf_push(w->arena, goal, goal_of(w, inner));
    }
    return goal;
}

static const rf_value *goal_of(walk *w, place at) {
    const rf_field *field = at.field;
    // A local switch steers how the value around it is written, and no read shows it.
    w->rewrite |= field->local && at.in_whole && rf_true(at.is.wanted) != rf_true(at.is.recorded);
    if (!at.is.recorded || field->local || field->internal || field->unsupported ||
        rf_equal(at.is.wanted, at.is.recorded))
        return at.is.wanted;
    if (!at.is.wanted)
        return goal_of_removed(w, at);
    // A block that equals its reset turns its feature off, and the details go with that.
    if (field->type == RF_FIELD_OBJECT && (field->whole || !rf_equal(at.is.wanted, field->reset)))
        return goal_of_block(w, at);
    if (field->type == RF_FIELD_LIST && field->element->field_count)
        return goal_of_list(w, at);
    return at.is.wanted;
}

rf_removal rf_removal_of(rf_arena *arena, const rf_kind *kind, const rf_field *field,
                         rf_sides all) {
    walk w = {.arena = arena, .unmanaged = rf_object(arena), .fixed = field->immutable};
    place at = member_of(&w, (place){.field = &kind->for_provider, .is = all}, field);
    // A field of the key says which object this is, so its absence is a value too.
    if (field->immutable && field->reset && !at.is.wanted && at.is.recorded && !at.is.initial)
        return (rf_removal){.goal = field->reset};
    const rf_value *goal = goal_of(&w, at);
    return (rf_removal){goal, w.rewrite, w.unmanaged};
}

const rf_value *rf_unmanaged_warnings(rf_arena *arena, const rf_resource *resource) {
    const rf_object_state *object = resource->deleting ? NULL : rf_current(resource);
    if (!object || !strstr(object->inputs, RF_UNMANAGED))
        return NULL;
    rf_value *lines = rf_list(arena);
    // What the manifest still has was dropped by its kind's rules, as having no effect.
    const rf_value *stated = rf_at(rf_json_read(arena, resource->manifest), "spec.forProvider");
    RF_EACH(each, rf_get(rf_json_read(arena, object->inputs), RF_UNMANAGED))
        if ((int64_t)rf_num(each->value) == resource->generation &&
            rf_is_zero(rf_at(stated, each->key)))
            rf_push(arena, lines,
                    rf_string(arena, rf_format(arena,
                                               "%s is no longer managed, and is not reset; to "
                                               "change it, give it a value",
                                               each->key)));
    return lines;
}
