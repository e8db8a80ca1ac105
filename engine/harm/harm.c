// Classifies a deletion or a change: does it lose data, interrupt a service or remove a guard?
#include "engine/harm/harm.h"

#include "engine/harm/denials.h"
#include "engine/object/stakes.h"
#include "engine/resolve/recorded.h"

#include <stdlib.h>
#include <string.h>

const char *rf_harm_name(rf_harm_type type) {
    static const char *const names[] = {[RF_HARMLESS] = NULL,
                                        [RF_LOSES_DATA] = "loses data",
                                        [RF_INTERRUPTS] = "interrupts",
                                        [RF_EXPOSES] = "exposes"};
    return names[type];
}

static const rf_value *value_of(rf_arena *arena, const rf_object_state *object, const char *name) {
    const rf_value *value = rf_get(rf_json_read(arena, object->observation.fields), name);
    value = value ? value : rf_get(rf_json_read(arena, object->result), name);
    return value ? value : rf_get(rf_recorded_inputs(arena, object), name);
}

static bool is_at_stake(rf_arena *arena, const rf_view *view, const rf_kind *kind,
                        const rf_object_state *object);

// Whether the field refers to a guard. A policy that refold doesn't manage can be judged only by
// its name, such as AWSDenyAll.
static bool refers_to_guard(rf_arena *arena, const rf_view *view, const rf_object_state *object,
                            const char *name) {
    for (size_t i = 0; i < object->uses.count; i++) {
        const rf_use *use = &object->uses.items[i];
        const rf_object_state *used =
            rf_object_find(rf_resource_find(view->state, use->resource), use->object);
        const rf_kind *kind = rf_kind_of_key(view->catalog, use->resource);
        if (used && kind && rf_eq(use->field, name))
            return kind->stakes.guards && is_at_stake(arena, view, kind, used);
    }
    const char *literal = rf_str(value_of(arena, object, name));
    return literal && strcasestr(literal, "deny");
}

static bool is_at_stake(rf_arena *arena, const rf_view *view, const rf_kind *kind,
                        const rf_object_state *object) {
    const char *name = kind->stakes.only_if;
    if (!name)
        return true;
    const rf_field *field = rf_field_named(&kind->for_provider, name);
    const rf_value *value = value_of(arena, object, name);
    if (kind->stakes.is)
        return rf_eq(rf_lower(arena, rf_text_of(arena, value)), kind->stakes.is);
    if (field && field->meaning == RF_MEANS_POLICY)
        return rf_count(rf_denials(arena, value)) > 0;
    if (field && field->reference && field->type != RF_FIELD_LIST)
        return refers_to_guard(arena, view, object, name);
    // "null" is the version id of an object in an unversioned S3 bucket.
    return !rf_is_zero(value) && !rf_eq(rf_str(value), "null");
}

rf_stakes rf_stakes_of(rf_arena *arena, const rf_kind *kind, const rf_object_state *object) {
    rf_object_name name;
    if (!rf_is_cluster_kind(kind) || !rf_object_name_parse(arena, object->identity.id, &name))
        return kind->stakes;
    return rf_stakes_in_cluster(
        name, rf_get(rf_recorded_inputs(arena, object), "manifest"),
        rf_get(rf_json_read(arena, object->observation.fields), "manifest"));
}

const char *rf_rescue_command(rf_arena *arena, const rf_kind *kind, const rf_identity *identity) {
    rf_buf out = {.arena = arena};
    for (const char *at = kind->stakes.rescue; *at; at++) {
        const char *value = rf_starts(at, "${id}")       ? identity->id
                            : rf_starts(at, "${region}") ? identity->region
                                                         : NULL;
        if (value)
            rf_buf_str(&out, value);
        else
            rf_buf_char(&out, *at);
        at += value ? strcspn(at, "}") : 0;
    }
    return rf_buf_text(&out);
}

rf_harm rf_harm_of_deletion(rf_arena *arena, const rf_view *view, const rf_resource *resource,
                            const rf_object_state *object) {
    const rf_kind *kind = rf_kind_of_key(view->catalog, resource->key);
    if (!kind || !object || object->deleted || object->origin == RF_BY_WATCHING ||
        object->origin == RF_AS_DUPLICATE)
        return (rf_harm){0};
    rf_stakes stakes = rf_stakes_of(arena, kind, object);
    if (!(stakes.holds || stakes.guards) || !is_at_stake(arena, view, kind, object))
        return (rf_harm){0};
    if (stakes.holds)
        return (rf_harm){RF_LOSES_DATA, rf_format(arena, "loses %s", stakes.holds)};
    return (rf_harm){RF_EXPOSES, rf_format(arena, "removes %s", stakes.guards)};
}

rf_harm rf_harm_of_replacement(rf_arena *arena, const rf_view *view, const rf_resource *resource,
                               const rf_object_state *object, const rf_value *forced) {
    rf_harm harm = rf_harm_of_deletion(arena, view, resource, object);
    if (harm.type != RF_EXPOSES)
        return harm;
    const rf_field *fields = &rf_kind_of_key(view->catalog, resource->key)->for_provider;
    RF_EACH(change, forced) {
        const rf_field *field = rf_field_named(fields, change->key);
        if (field ? field->reference != NULL : !rf_eq(change->key, RF_NAME_INPUT))
            return harm;
    }
    return (rf_harm){0};
}

static bool has_weak_word(const rf_field *field, const rf_value *value) {
    RF_EACH(each, value)
        if (has_weak_word(field, each->value))
            return true;
    return rf_str(value) && rf_has_str(field->weak, rf_str(value));
}

// The value of a number, a numeric string or a GCP duration such as "600s". 0 for anything else.
static double length_of(const rf_value *time) {
    if (!rf_str(time))
        return rf_num(time);
    char *unit = NULL;
    double length = strtod(rf_str(time), &unit);
    return rf_blank(unit) || rf_eq(unit, "s") ? length : 0;
}

// Whether something that was on is off, a number is lower, or a list has lost a name.
static bool is_less(const rf_value *from, const rf_value *to) {
    if (rf_is_zero(from) || rf_is_zero(to))
        return !rf_is_zero(from);
    if (rf_is(to, RF_NUMBER) || (rf_str(to) && length_of(to) > 0))
        return length_of(to) < length_of(from);
    RF_EACH(each, from) {
        if (!each->key && rf_str(each->value) && !rf_has_str(to, rf_str(each->value)))
            return true;
        const rf_value *part =
            each->key ? rf_get(to, each->key) : rf_item(to, (size_t)(each - rf_begin(from)));
        if (part && is_less(each->value, part))
            return true;
    }
    return false;
}

static bool weakens(rf_arena *arena, const rf_field *field, const rf_value *from,
                    const rf_value *to) {
    if (field->meaning == RF_MEANS_POLICY || rf_field_named(field->element, "policy"))
        return rf_denies_less(arena, from, to);
    if (rf_has_str(field->weak, "*"))
        return !rf_is_zero(from);
    if (field->type == RF_FIELD_BOOLEAN && field->weak)
        return rf_true(to) && !rf_true(from);
    return !has_weak_word(field, from) &&
           (is_less(from, to) || (!rf_is_zero(from) && has_weak_word(field, to)));
}

// A block that was removed from the manifest is sent with each member reset, and so sets nothing.
static bool sets_anything(const rf_value *value) {
    RF_EACH(member, value)
        if (sets_anything(member->value))
            return true;
    return !rf_count(value) && !rf_is_zero(value);
}

static bool expires_objects(const rf_field *field, const rf_value *rule) {
    if (rf_eq(rf_get_str(rule, "status"), "Disabled"))
        return false;
    RF_EACH(member, rule)
        if (rf_has_str(field->weak, member->key) && sets_anything(member->value))
            return true;
    return has_weak_word(field, rule);
}

// A lifecycle rule without the members that don't affect what it deletes.
static const rf_value *expiry_of(rf_arena *arena, const rf_value *rule) {
    static const char *const others[] = {"id",
                                         "description",
                                         "rulePriority",
                                         "transition",
                                         "noncurrentVersionTransition",
                                         "abortIncompleteMultipartUpload"};
    rf_value *expiry = rf_edit(arena, rule);
    for (size_t i = 0; i < RF_COUNT(others); i++)
        rf_set(arena, expiry, others[i], NULL);
    return expiry;
}

// The field's lifecycle rules. Its value is a list of rules, a JSON document with `rules`, or one
// rule.
static const rf_value *rules_of(rf_arena *arena, const rf_field *field, const rf_value *value) {
    if (field->type == RF_FIELD_STRING)
        value = rf_get(rf_json_read(arena, rf_str(value)), "rules");
    rf_value *rules = rf_list(arena);
    if (rf_is(value, RF_OBJECT))
        rf_push(arena, rules, value);
    RF_EACH(rule, rf_is(value, RF_LIST) ? value : NULL)
        if (rf_is(rule->value, RF_OBJECT))
            rf_push(arena, rules, expiry_of(arena, rule->value));
    return rules;
}

// Whether `rule` is the same as `old`, apart from higher numbers, such as more days before expiry.
static bool is_same_or_later(const rf_value *rule, const rf_value *old) {
    if (rf_is(rule, RF_NUMBER) && !rf_is_zero(old))
        return rf_num(rule) >= rf_num(old);
    if (!rf_is(rule, RF_OBJECT) && !rf_is(old, RF_OBJECT))
        return rf_equal(rule, old) || (rf_is_zero(rule) && rf_is_zero(old));
    RF_EACH(member, rule)
        if (!is_same_or_later(member->value, rf_get(old, member->key)))
            return false;
    RF_EACH(member, old)
        if (!rf_get(rule, member->key) && !is_same_or_later(NULL, member->value))
            return false;
    return true;
}

static bool keeps_less(rf_arena *arena, const rf_field *field, const rf_value *from,
                       const rf_value *to) {
    if (!rf_count(field->weak))
        return length_of(to) > 0 && (rf_is_zero(from) || length_of(to) < length_of(from));
    const rf_value *old_rules = rules_of(arena, field, from), *rules = rules_of(arena, field, to);
    RF_EACH(rule, rules) {
        bool is_known = !expires_objects(field, rule->value);
        RF_EACH(old, old_rules)
            is_known = is_known || is_same_or_later(rule->value, old->value);
        if (!is_known)
            return true;
    }
    return false;
}

rf_harm rf_harm_of_change(rf_arena *arena, const rf_field *field, const rf_value *from,
                          const rf_value *to) {
    const char *guard = field->type == RF_FIELD_ANY ? rf_guard_weakened_in_cluster(from, to) : NULL;
    if (guard)
        return (rf_harm){RF_EXPOSES, rf_format(arena, "weakens %s", guard)};
    if (field->retains && keeps_less(arena, field, from, to))
        return (rf_harm){RF_LOSES_DATA, rf_format(arena, "loses %s", field->retains)};
    if (field->guards && weakens(arena, field, from, to))
        return (rf_harm){RF_EXPOSES, rf_format(arena, "weakens %s", field->guards)};
    if (field->interrupts && !(field->reference && rf_is_zero(from)))
        return (rf_harm){RF_INTERRUPTS, field->interrupts};
    if (field->reference && field->reference->pins && !rf_is_zero(from) && rf_is_zero(to))
        return (rf_harm){RF_INTERRUPTS, rf_format(arena, "leaves it without %s", field->name)};
    return (rf_harm){0};
}

// Whether an item of a list of references names a guard.
static bool names_a_guard(rf_arena *arena, const rf_view *view, const rf_object_state *object,
                          const char *item) {
    for (size_t i = 0; i < object->uses.count; i++) {
        const rf_use *use = &object->uses.items[i];
        const rf_object_state *used =
            rf_object_find(rf_resource_find(view->state, use->resource), use->object);
        const rf_kind *kind = rf_kind_of_key(view->catalog, use->resource);
        if (used && kind && rf_eq(rf_str(value_of(arena, used, "arn")), item))
            return kind->stakes.guards && is_at_stake(arena, view, kind, used);
    }
    return strcasestr(item, "deny") != NULL;
}

rf_harm rf_harm_of_update(rf_arena *arena, const rf_view *view, const rf_object_state *object,
                          const rf_field *field, const rf_value *change) {
    const rf_value *from = rf_get(change, "from"), *to = rf_get(change, "to");
    RF_EACH(each, field->others_add && field->reference ? from : NULL) {
        const char *item = rf_str(each->value);
        if (item && !rf_has_str(to, item) && names_a_guard(arena, view, object, item))
            return (rf_harm){RF_EXPOSES, "removes a Deny policy"};
    }
    return rf_harm_of_change(arena, field, from, to);
}
