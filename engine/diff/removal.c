// Walks a field's wanted and recorded values side by side, to find the removed members.
#include "engine/diff/removal.h"

#include "engine/resolve/holders.h"
#include "refold/meaning.h"

#include <string.h>

typedef struct {
    rf_arena *arena;
    rf_value *unmanaged;
    bool immutable; // the top-level field is immutable, so no member of it can be reset
    bool rewrite;
} walk;

// A field, or a member or item within one.
typedef struct {
    const rf_field *field;
    const char *path;
    rf_sides is;
    const rf_value *reset; // the field's own reset value, or its part of the enclosing block's
    bool in_whole;         // an enclosing value is written whole
} place;

static bool sets(const rf_field *field, const rf_value *block) {
    const rf_reference *reference = field->reference;
    return rf_get(block, field->name) ||
           (reference && (rf_get(block, reference->ref) || rf_get(block, reference->selector)));
}

static bool is_overridden(const rf_field *field, const rf_value *block) {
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
    if (!at.is.wanted && (by_initial || is_overridden(field, block.is.wanted)))
        at.is.recorded = NULL; // so nothing counts as removed
    return at;
}

static const rf_value *stop_managing(walk *w, place at, bool set_by_refold) {
    bool grants = set_by_refold && at.field->grants && !rf_is_zero(at.is.observed);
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
    bool set_by_refold = !rf_equal(at.is.recorded, at.is.inherited);
    if (at.is.initial && (field->reset || w->immutable))
        return NULL;
    if (!set_by_refold || w->immutable)
        return stop_managing(w, at, set_by_refold);
    if (at.in_whole && at.is.initial) // only what initProvider doesn't give has been removed
        return goal_of_block(w, at);
    if (at.in_whole) {
        w->rewrite = true;
        return NULL;
    }
    // Resetting a retention period to a lower number would throw away data, such as backups.
    if (field->guards && rf_is(at.reset, RF_NUMBER) && rf_num(at.reset) < rf_num(at.is.recorded))
        return stop_managing(w, at, true);
    if (at.reset) {
        w->rewrite |= field->whole && !rf_equal(at.is.recorded, at.reset);
        return field->others_add ? items_of_others(w->arena, at) : at.reset;
    }
    if (field->clears)
        return rf_string(w->arena, "");
    return field->type == RF_FIELD_OBJECT && !field->whole ? goal_of_block(w, at)
                                                           : stop_managing(w, at, true);
}

// The earlier form of `item` among `others`: one that has all of the item's values, or else one
// that agrees in the first member, if that is required and so names the item.
static const rf_value *counterpart(const rf_field *list, const rf_value *item, size_t index,
                                   const rf_value *others) {
    const rf_field *first = list->element->fields;
    RF_EACH(other, others)
        if (rf_equal(item, other->value))
            return item;
    RF_EACH(other, others) {
        RF_SCRATCH(scratch);
        if (rf_satisfies(&scratch, list->element, item, other->value))
            return other->value;
    }
    RF_EACH(other, first->required ? others : NULL)
        if (rf_equal(rf_get(item, first->name), rf_get(other->value, first->name)))
            return other->value;
    return list->unordered ? NULL : rf_item(others, index);
}

// The diff notices a removed item by itself. This finds the members removed from items that stay.
static const rf_value *goal_of_list(walk *w, place at) {
    rf_value *goal = rf_list(w->arena);
    for (size_t i = 0; i < rf_count(at.is.wanted); i++) {
        const rf_value *item = rf_item(at.is.wanted, i);
        place inner = {at.field->element,
                       rf_format(w->arena, "%s[%zu]", at.path, i),
                       {item, counterpart(at.field, item, i, at.is.recorded),
                        counterpart(at.field, item, i, at.is.observed),
                        counterpart(at.field, item, i, at.is.inherited), rf_item(at.is.initial, i)},
                       NULL,
                       at.in_whole || at.field->whole};
        rf_push(w->arena, goal, goal_of(w, inner));
    }
    return goal;
}

static const rf_value *goal_of(walk *w, place at) {
    const rf_field *field = at.field;
    // A local switch affects how the enclosing value is written. No read shows it, so a change to
    // it forces a write.
    w->rewrite |= field->local && at.in_whole && rf_true(at.is.wanted) != rf_true(at.is.recorded);
    if (!at.is.recorded || field->local || field->internal || field->unsupported ||
        rf_equal(at.is.wanted, at.is.recorded))
        return at.is.wanted;
    if (!at.is.wanted)
        return goal_of_removed(w, at);
    // A block that equals its reset value turns a feature off, so its other members need no reset.
    if (field->type == RF_FIELD_OBJECT && (field->whole || !rf_equal(at.is.wanted, field->reset)))
        return goal_of_block(w, at);
    if (field->type == RF_FIELD_LIST && field->element->field_count)
        return goal_of_list(w, at);
    return at.is.wanted;
}

rf_removal rf_removal_of(rf_arena *arena, const rf_kind *kind, const rf_field *field,
                         rf_sides all) {
    walk w = {.arena = arena, .unmanaged = rf_object(arena), .immutable = field->immutable};
    place at = member_of(&w, (place){.field = &kind->for_provider, .is = all}, field);
    // An immutable field with a reset value identifies the object. Removing the field from the
    // manifest asks for the reset value, and so may force a replacement.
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
    // If the manifest still sets the path, give no warning. The kind's own rules removed that path
    // from the inputs, because it has no effect.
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
