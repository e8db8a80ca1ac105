// Says which steps need a person's approval, and whether a recorded approval still covers them.
#include "engine/harm/approval.h"

#include "engine/catalog/cluster_kinds.h"
#include "engine/harm/sources.h"
#include "engine/resolve/family.h"
#include "engine/resolve/recorded.h"
#include "engine/spec/label.h"
#include "engine/spec/policy.h"
#include "engine/spec/team.h"

#include <inttypes.h>
#include <string.h>

// Whether any direct or indirect source of the resource was changed by a later request.
static bool has_later_source(const rf_state *state, const rf_resource *resource, int64_t request,
                             rf_map *seen) {
    const rf_object_state *object = rf_current(resource);
    for (size_t i = 0; object && i < object->uses.count; i++) {
        rf_resource *source = rf_resource_find(state, object->uses.items[i].resource);
        if (source && !rf_map_put(seen, source->key, source) &&
            (source->source > request || has_later_source(state, source, request, seen)))
            return true;
    }
    return false;
}

static bool is_reviewed(const rf_view *view, const rf_resource *resource) {
    return rf_team_needs_review(view->state, resource->team) ||
           rf_has_unreviewed_source(view, resource);
}

bool rf_annotations_approve(const rf_view *view, const rf_resource *resource) {
    // A Secret's copy has nothing to lose, and refold itself allows its deletion.
    return rf_starts(resource->key, RF_SECRET_COPY_ID "/") || !is_reviewed(view, resource);
}

bool rf_is_approved(const rf_view *view, const rf_resource *resource, const rf_spec *spec,
                    rf_cause cause) {
    bool replaces = cause == RF_CAUSE_REPLACEMENT, deletes = cause == RF_CAUSE_HARMFUL_DELETION;
    if (((replaces && spec->always_replace) || (deletes && spec->always_delete)) &&
        rf_annotations_approve(view, resource))
        return true;
    // A person may approve a resource that has no hold of its own, because another resource's hold
    // named it. Such an approval is for a replacement or a deletion.
    bool answers =
        resource->approved_for == cause || (!resource->approved_for && (replaces || deletes));
    if (!resource->may_replace || !answers)
        return false;
    // An approval covers only the requests made before it. If one of the resource's sources is
    // edited afterwards, a replacement or an update needs a new approval.
    rf_map seen = {0};
    bool stands = deletes || cause == RF_CAUSE_VANISHED ||
                  !has_later_source(view->state, resource, resource->approved, &seen);
    rf_map_free(&seen);
    return stands;
}

const rf_field *rf_guard_left_empty(rf_arena *arena, const rf_spec *spec, const rf_value *inputs,
                                    const rf_object_state *predecessor) {
    RF_EACH(flow, spec->flows) {
        const rf_field *field = rf_top_field(spec->kind, rf_get_str(flow->value, "toField"));
        if (field && field->guards && field->type == RF_FIELD_STRING &&
            rf_is_zero(rf_get(inputs, field->name)) &&
            !(predecessor &&
              rf_is_zero(rf_get(rf_recorded_inputs(arena, predecessor), field->name))))
            return field;
    }
    return NULL;
}

static bool was_adopted(const rf_object_state *object) {
    return object->origin == RF_BY_EXTERNAL_NAME || object->origin == RF_BY_APPROVAL;
}

const char *rf_why_replacing_needs_approval(const rf_spec *spec, const rf_object_state *object) {
    if (!spec->kind->disposable)
        return "which loses what others know it by";
    if (was_adopted(object))
        return "which refold adopted and did not create";
    return spec->may_delete ? NULL : "and its policies leave the old one behind";
}

// Whether the thing that this guard protects is being deleted too, such as the role that a Deny
// policy is attached to. Removing the guard then exposes nothing.
static bool guards_what_goes_too(rf_arena *arena, const rf_view *view,
                                 const rf_object_state *object) {
    for (const rf_use *use = object->uses.items; use < object->uses.items + object->uses.count;
         use++) {
        const rf_resource *source = rf_resource_find(view->state, use->resource);
        const rf_kind *kind = rf_kind_of_key(view->catalog, use->resource);
        if (use->bond == RF_PINS && source && kind && rf_is_leaving(source) &&
            !kind->stakes.guards &&
            rf_spec_in_force(arena, view->state, view->catalog, source).may_delete)
            return true;
    }
    return false;
}

// An object that the resource didn't create may have existed at the moment that a rollback returns
// to. If it was handed over, the rollback probably restores the resource that gave it, which has
// yet to ask for it back. So in that case not even refold.io/delete allows the deletion.
static rf_harm harm_of_rolling_back(rf_arena *arena, const rf_view *view,
                                    const rf_resource *resource, const rf_spec *spec) {
    const rf_object_state *object = rf_current(resource);
    if (!object || object->deleted || !(was_adopted(object) || object->origin == RF_BY_HAND_OVER))
        return (rf_harm){0};
    rf_spec strict = *spec;
    strict.always_delete &= was_adopted(object);
    if (!rf_first_deleted(arena, view, resource)->rolled_back ||
        rf_is_approved(view, resource, &strict, RF_CAUSE_HARMFUL_DELETION))
        return (rf_harm){0};
    return (rf_harm){RF_INTERRUPTS,
                     was_adopted(object)
                         ? "destroys an object that refold adopted and did not create"
                         : "destroys an object that another resource handed over"};
}

rf_harm rf_unapproved_deletion(rf_arena *arena, const rf_view *view, const rf_resource *resource,
                               const rf_spec *spec) {
    if (!resource->deleting || !resource->side_effect || !spec->may_delete)
        return (rf_harm){0};
    bool approved = rf_is_approved(view, resource, spec, RF_CAUSE_HARMFUL_DELETION);
    for (const rf_object_state *object = approved ? NULL : resource->objects; object;
         object = object->next) {
        rf_harm harm = rf_harm_of_deletion(arena, view, resource, object);
        if (harm.type == RF_LOSES_DATA || (harm.type && !guards_what_goes_too(arena, view, object)))
            return harm;
    }
    return harm_of_rolling_back(arena, view, resource, spec);
}

const char *rf_approval_team_flags(rf_arena *arena, const rf_view *view,
                                   const rf_resource *resource) {
    rf_buf flags = {.arena = arena};
    int64_t last =
        is_reviewed(view, resource) ? rf_last_edit_with_sources(view, resource) : RF_NONE;
    if (last != RF_NONE)
        rf_buf_format(&flags, " --seen %" PRId64, last + 1);
    const char *team = rf_approving_team(arena, view->state, view->catalog, resource);
    if (team)
        rf_buf_format(&flags, " --team %s", team);
    return rf_buf_text(&flags);
}

const char *rf_approval_command(rf_arena *arena, const rf_view *view, const char *key) {
    const char *kind = rf_kind_word(arena, view->catalog, view->state, key);
    const char *scope = strchr(key, '/'), *name = strrchr(key, '/');
    const char *command = rf_format(arena, "refold approve %s %s", kind, name + 1);
    if (scope != name)
        command = rf_format(arena, "%s -n %.*s", command, (int)(name - scope - 1), scope + 1);
    const rf_resource *resource = rf_resource_find(view->state, key);
    if (!resource)
        return command;
    if (is_reviewed(view, resource))
        command = rf_format(arena, "%s --generation %" PRId64, command, resource->generation);
    return rf_format(arena, "%s%s", command, rf_approval_team_flags(arena, view, resource));
}
