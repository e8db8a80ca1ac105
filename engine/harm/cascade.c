// Walks the users of an object, and theirs in turn, noting obstacles and interruptions.
#include "engine/harm/cascade.h"

#include "engine/harm/approval.h"
#include "engine/harm/in_use.h"
#include "engine/harm/users.h"
#include "engine/spec/label.h"
#include "engine/spec/policy.h"

#include <string.h>

typedef struct {
    rf_arena *arena;
    const rf_view *view;
    rf_map seen;
    rf_obstacle obstacle;
    const char *interruption; // the first one found, in words
    size_t interruptions;
    rf_value *deleted; // if not NULL, collects the keys of the users that would be deleted
} survey;

static bool first_visit(survey *s, const rf_resource *resource) {
    return !rf_map_put(&s->seen, resource->key, (void *)resource);
}

static const char *label(const survey *s, const char *key) {
    return rf_distinct_label(s->arena, s->view->catalog, s->view->state, key);
}

static void note_obstacle(survey *s, rf_obstacle found) {
    const rf_obstacle *known = &s->obstacle;
    bool mild = found.why == RF_CAUSE_OTHER_APPROVAL;
    if (!found.resource)
        return;
    if (!known->resource || (mild == (known->why == RF_CAUSE_OTHER_APPROVAL)
                                 ? strcmp(found.resource->key, known->resource->key) < 0
                                 : !mild))
        s->obstacle = found;
}

static void note_deletion(survey *s, const rf_resource *user, const rf_spec *spec) {
    if (s->deleted && spec->may_delete)
        rf_push(s->arena, s->deleted, rf_string(s->arena, user->key));
}

static void note_interruption(survey *s, const rf_resource *user, const char *words) {
    if (!s->interruptions++)
        s->interruption = rf_format(s->arena, "%s %s", label(s, user->key), words);
}

// The cloud knows nothing of a local field, so the manifest says whether it is on.
static bool is_on(rf_arena *arena, const rf_spec *spec, const rf_object_state *object,
                  const rf_field *field) {
    if (!field->local)
        return !rf_is_zero(rf_get(rf_json_read(arena, object->observation.fields), field->name));
    const rf_value *given = rf_local_value(spec, field->name);
    return !rf_is_zero(given ? given : field->fallback);
}

const rf_field *rf_blocking_field(rf_arena *arena, const rf_spec *spec,
                                  const rf_object_state *object) {
    const rf_field *all = &spec->kind->for_provider;
    const char *force = spec->kind->stakes.forced_by;
    if (force && rf_true(rf_get(spec->for_provider, force)))
        return NULL;
    for (const rf_field *field = all->fields; field < all->fields + all->field_count; field++)
        if (field->blocks_delete && object && object->observation.presence != RF_ABSENT &&
            !object->deleted && is_on(arena, spec, object, field))
            return field;
    return NULL;
}

static rf_obstacle annotation_obstacle(const survey *s, const rf_resource *resource,
                                       const char *state, const char *annotation,
                                       const char *imposer) {
    const char *words =
        imposer ? rf_format(s->arena, "is %s with %s; remove the annotation %s there", state,
                            label(s, imposer), annotation)
                : rf_format(s->arena, "is %s; remove its annotation %s", state, annotation);
    return (rf_obstacle){resource, RF_CAUSE_FORBIDDEN, words, imposer};
}

static rf_obstacle if_paused(const survey *s, const rf_resource *resource, const rf_spec *spec) {
    return spec->paused
               ? annotation_obstacle(s, resource, "paused", "crossplane.io/paused", spec->paused_by)
               : (rf_obstacle){0};
}

// A Usage that will go by itself only delays a deletion. Any Usage stops a replacement.
static rf_obstacle if_in_use(const survey *s, const rf_resource *resource) {
    rf_in_use use = rf_in_use_of(s->arena, s->view, resource);
    if (!use.link || (resource->deleting && !use.stays))
        return (rf_obstacle){0};
    return (rf_obstacle){resource, RF_CAUSE_FORBIDDEN, rf_in_use_words(s->arena, s->view, use.link),
                         use.link->usage->key};
}

// What keeps the resource's current object from being deleted or orphaned.
static rf_obstacle obstacle_to_removing(const survey *s, const rf_resource *resource,
                                        const rf_spec *spec) {
    if (spec->protect)
        return annotation_obstacle(s, resource, "protected", "refold.io/protect",
                                   spec->protected_by);
    rf_obstacle in_use = spec->may_delete ? if_in_use(s, resource) : (rf_obstacle){0};
    if (in_use.resource)
        return in_use;
    const rf_field *field =
        spec->may_delete ? rf_blocking_field(s->arena, spec, rf_current(resource)) : NULL;
    const rf_value *wanted = field ? rf_get(spec->for_provider, field->name) : NULL;
    if (!field || (resource->deleting && wanted && rf_is_zero(wanted)))
        return if_paused(s, resource, spec);
    return (rf_obstacle){
        resource, RF_CAUSE_BLOCKED,
        rf_format(s->arena, "has %s on; turn that off first, in an apply of its own", field->name),
        NULL};
}

static rf_spec spec_of(const survey *s, const rf_resource *resource) {
    return rf_spec_in_force(s->arena, s->view->state, s->view->catalog, resource);
}

rf_obstacle rf_obstacle_to_replacing(rf_arena *arena, const rf_view *view,
                                     const rf_resource *resource, bool deletes_first) {
    const survey s = {.arena = arena, .view = view};
    rf_spec spec = spec_of(&s, resource);
    rf_obstacle found = obstacle_to_removing(&s, resource, &spec);
    if (!found.resource && deletes_first && !(spec.may_create && spec.may_delete))
        return (rf_obstacle){resource, RF_CAUSE_FORBIDDEN,
                             "has policies that forbid that; allow it Create and Delete", NULL};
    return found;
}

static rf_obstacle lacks_approval(const survey *s, const rf_resource *resource, rf_harm harm) {
    const char *command = rf_approval_command(s->arena, s->view, resource->key);
    return (rf_obstacle){resource, RF_CAUSE_OTHER_APPROVAL,
                         rf_format(s->arena, "%s%sneeds approval; run `%s`",
                                   harm.type ? harm.words : "", harm.type ? " and " : "", command),
                         NULL};
}

// How a user's current object follows a source whose object is replaced.
typedef struct {
    const rf_field *field; // the field that refers to the source; NULL if none does
    bool replaced, deletes_first;
    const rf_field *pin; // a field that pins the source, and that no update can clear
} reaction;

// Whether the successor gives the field a new value. It doesn't if the field takes the source's
// name, and the source is made again under that name.
static bool gives_another_value(const rf_kind *source, const rf_field *field, bool deletes_first) {
    return !deletes_first || source->naming == RF_NAMED_BY_CLOUD || !field->reference ||
           field->reference->path;
}

// A list is cleared by writing it without the item. A single value needs a reset.
static bool can_be_cleared(const rf_field *field) {
    return field->type != RF_FIELD_STRING || field->reset || field->fallback;
}

static reaction reaction_of(const survey *s, const rf_resource *user, const rf_resource *source,
                            bool deletes_first) {
    const rf_kind *kind = rf_kind_of_key(s->view->catalog, user->key);
    const rf_kind *source_kind = rf_kind_of_key(s->view->catalog, source->key);
    const rf_object_state *object = rf_current(user);
    reaction found = {0};
    for (size_t i = 0; object && i < object->uses.count; i++) {
        const rf_use *use = &object->uses.items[i];
        const rf_field *field = rf_top_field(kind, use->field);
        bool is_named = rf_eq(use->resource, source->key);
        const rf_object_state *used = is_named ? rf_object_find(source, use->object) : NULL;
        if (!field || use->bond == RF_FLOWS ||
            !(is_named || rf_is_use_of(s->arena, s->view, object, use, source)) ||
            (used && used->standing != RF_CURRENT))
            continue;
        bool goes_too = use->bond == RF_PINS || rf_eq(field->name, kind->stakes.part_of);
        bool torn_down = field->immutable && deletes_first && goes_too;
        bool replaced = torn_down || (field->immutable &&
                                      gives_another_value(source_kind, field, deletes_first));
        bool keeps_key = rf_count(kind->key) && !rf_has_str(kind->key, field->name);
        found.field = !found.field || replaced || field->interrupts ? field : found.field;
        found.pin = use->bond == RF_PINS && !can_be_cleared(field) ? field : found.pin;
        found.replaced |= replaced;
        found.deletes_first |= torn_down || (replaced && keeps_key);
    }
    return found;
}

// Returns whether the user needs an approval of its own.
static bool check_replaced_user(survey *s, const rf_resource *user, const rf_spec *spec,
                                bool deletes_first) {
    const rf_object_state *object = rf_current(user);
    rf_harm harm = rf_harm_of_deletion(s->arena, s->view, user, object);
    bool needs_own = harm.type == RF_LOSES_DATA || rf_why_replacing_needs_approval(spec, object);
    note_obstacle(s, rf_obstacle_to_replacing(s->arena, s->view, user, deletes_first));
    note_deletion(s, user, spec);
    if (!spec->may_create || !spec->may_update)
        note_obstacle(s, (rf_obstacle){user, RF_CAUSE_FORBIDDEN,
                                       "has policies that forbid that; allow it Create and Update",
                                       NULL});
    if (needs_own && !rf_is_approved(s->view, user, spec, RF_CAUSE_REPLACEMENT))
        note_obstacle(s, lacks_approval(s, user, harm));
    return needs_own;
}

static void check_moved_user(survey *s, const rf_resource *user, const rf_spec *spec) {
    note_obstacle(s, if_paused(s, user, spec));
    if (!spec->may_update)
        note_obstacle(s, (rf_obstacle){user, RF_CAUSE_FORBIDDEN,
                                       "has policies that forbid that; allow it Update", NULL});
}

// The source could never be deleted, so it could never be made again.
static rf_obstacle keeps_pinned(const survey *s, const rf_resource *user, const rf_field *pin) {
    return (rf_obstacle){user, RF_CAUSE_FORBIDDEN,
                         rf_format(s->arena,
                                   "can't do without it while it is made again; undo the change, "
                                   "add another under a new name, and point %s at that",
                                   pin->name),
                         NULL};
}

static void survey_leaving_user(survey *s, const rf_resource *user, int depth);

static bool has_live_object(const survey *s, const rf_resource *user) {
    const rf_object_state *object = rf_current(user);
    return object && object->origin != RF_BY_WATCHING &&
           object->observation.presence != RF_ABSENT && rf_kind_of_key(s->view->catalog, user->key);
}

static void note_gap(survey *s, const rf_resource *user, const rf_resource *source) {
    rf_harm harm = rf_harm_of_deletion(s->arena, s->view, user, rf_current(user));
    note_interruption(s, user,
                      rf_format(s->arena, "does without %s meanwhile%s%s", label(s, source->key),
                                harm.type == RF_EXPOSES ? ", which " : "",
                                harm.type == RF_EXPOSES ? harm.words : ""));
}

static void survey_replacement(survey *s, const rf_resource *source, bool deletes_first,
                               int depth) {
    rf_users users = rf_possible_users(s->arena, s->view, source);
    const rf_resource *moving_user = NULL, *remade_user = NULL;
    for (size_t i = 0; i < users.count && depth < RF_DEEPEST_CHAIN; i++) {
        const rf_resource *user = users.items[i];
        bool counts = has_live_object(s, user) && !(i && user == users.items[i - 1]);
        reaction how = counts ? reaction_of(s, user, source, deletes_first) : (reaction){0};
        if (how.field && rf_is_leaving(user)) {
            survey_leaving_user(s, user, depth);
            continue;
        }
        if (!how.field ||
            (how.replaced ? !first_visit(s, user) : !!rf_map_get(&s->seen, user->key)))
            continue;
        rf_spec spec = spec_of(s, user);
        bool needs_own = how.replaced && check_replaced_user(s, user, &spec, how.deletes_first);
        if (!how.replaced && !how.field->immutable)
            check_moved_user(s, user, &spec);
        if (deletes_first && !depth && !how.replaced && how.pin)
            note_obstacle(s, keeps_pinned(s, user, how.pin));
        if (deletes_first && !needs_own)
            note_gap(s, user, source);
        else if (!how.replaced && how.field->interrupts)
            note_interruption(s, user,
                              rf_format(s->arena, "follows, which %s", how.field->interrupts));
        else if (!how.replaced && !moving_user)
            moving_user = user;
        remade_user = how.replaced && !needs_own && !remade_user ? user : remade_user;
        if (how.replaced)
            survey_replacement(s, user, how.deletes_first, depth + 1);
    }
    // For example, an instance may move to a new security group before the group's rules exist.
    if (moving_user && remade_user)
        note_interruption(s, moving_user,
                          rf_format(s->arena, "may move to the new %s before %s does",
                                    label(s, source->key), label(s, remade_user->key)));
}

rf_cascade rf_cascade_of_replacement(rf_arena *arena, const rf_view *view,
                                     const rf_resource *resource, bool deletes_first) {
    survey s = {.arena = arena, .view = view};
    first_visit(&s, resource);
    survey_replacement(&s, resource, deletes_first, 0);
    rf_map_free(&s.seen);
    if (s.interruptions > 1)
        s.interruption = rf_format(arena, "%s, and %zu more %s affected", s.interruption,
                                   s.interruptions - 1, s.interruptions == 2 ? "is" : "are");
    return (rf_cascade){s.obstacle, s.interruption};
}

// A user that stays counts as an obstacle only if it is an indirect user (depth > 0). engine/decide
// checks the resource's direct users itself.
static void survey_deletion(survey *s, const rf_resource *source, int depth) {
    rf_users users = rf_possible_users(s->arena, s->view, source);
    for (size_t i = 0; i < users.count && depth < RF_DEEPEST_CHAIN; i++) {
        const rf_resource *user = users.items[i];
        if (!rf_kind_of_key(s->view->catalog, user->key) ||
            !rf_blocks_deletion_of(s->arena, s->view, user, source))
            continue;
        if (!user->deleting && user->settled && depth)
            note_obstacle(
                s, (rf_obstacle){source, RF_CAUSE_USED,
                                 rf_format(s->arena, "is used by %s; delete or change that first",
                                           label(s, user->key)),
                                 user->key});
        if (user->deleting)
            survey_leaving_user(s, user, depth);
    }
}

static void survey_leaving_user(survey *s, const rf_resource *user, int depth) {
    if (!first_visit(s, user))
        return;
    rf_spec spec = spec_of(s, user);
    note_obstacle(s, spec.may_delete ? obstacle_to_removing(s, user, &spec)
                                     : if_paused(s, user, &spec));
    rf_harm harm = rf_unapproved_deletion(s->arena, s->view, user, &spec);
    if (harm.type && !(spec.kind->stakes.part_of && harm.type == RF_EXPOSES))
        note_obstacle(s, lacks_approval(s, user, harm));
    note_deletion(s, user, &spec);
    if (spec.may_delete)
        survey_deletion(s, user, depth + 1);
}

rf_obstacle rf_obstacle_among_users(rf_arena *arena, const rf_view *view,
                                    const rf_resource *resource) {
    survey s = {.arena = arena, .view = view};
    first_visit(&s, resource);
    survey_deletion(&s, resource, 0);
    rf_map_free(&s.seen);
    return s.obstacle;
}

const rf_value *rf_users_deleted_with(rf_arena *arena, const rf_view *view,
                                      const rf_resource *resource) {
    survey s = {.arena = arena, .view = view, .deleted = rf_list(arena)};
    first_visit(&s, resource);
    if (resource->deleting)
        survey_deletion(&s, resource, 0);
    else
        survey_replacement(&s, resource, false, 0);
    rf_map_free(&s.seen);
    return s.deleted;
}
