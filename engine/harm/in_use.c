// Tells a Usage that only orders two deletions from one that forbids a deletion.
#include "engine/harm/in_use.h"

#include "engine/harm/approval.h"
#include "engine/harm/users.h"
#include "engine/resolve/family.h"
#include "engine/spec/label.h"
#include "engine/spec/lineage.h"

enum { LONGEST_REASON = 120 };

static bool needs_person(const rf_resource *resource) {
    const rf_hold *hold = resource->hold;
    return hold && hold->needs_person && hold->offset > resource->requested;
}

// Whether the resource is being deleted, or a claim or a composite above it is. A deletion doesn't
// get past `used`, which deletes nothing below it while it is in use.
static bool is_doomed(rf_arena *arena, const rf_view *view, const rf_resource *resource,
                      const rf_resource *used, const rf_map *deleted) {
    for (int depth = 0; resource && resource != used && depth <= RF_MOST_ANCESTORS; depth++) {
        if (deleted && rf_map_get(deleted, resource->key))
            return true;
        if (rf_is_leaving(resource))
            return !needs_person(resource);
        resource = rf_parent_of(arena, view, resource);
    }
    return false;
}

// A search for a circle of deletions that wait for each other.
typedef struct {
    rf_arena *arena;
    const rf_view *view;
    const rf_resource *goal;
    rf_map seen;
} search;

// For a setting, such as a bucket's policy, the resource that it is part of. Else NULL.
static const rf_resource *whole_of(const rf_view *view, const rf_resource *setting) {
    const rf_kind *kind = rf_kind_of_key(view->catalog, setting->key);
    const rf_object_state *object = kind && kind->stakes.part_of ? rf_current(setting) : NULL;
    for (size_t i = 0; object && i < object->uses.count; i++)
        if (rf_eq(object->uses.items[i].field, kind->stakes.part_of))
            return rf_resource_find(view->state, object->uses.items[i].resource);
    return NULL;
}

static bool waits_for_goal(search *s, const rf_resource *resource, int depth) {
    if (resource == s->goal)
        return true;
    if (!rf_exists(resource) || depth == RF_DEEPEST_CHAIN ||
        rf_map_put(&s->seen, resource->key, (void *)resource))
        return false;
    const rf_resource *whole = whole_of(s->view, resource);
    bool waits =
        whole && (whole == s->goal || whole->deleting) && waits_for_goal(s, whole, depth + 1);
    for (const rf_usage_link *link = rf_usages_with(s->arena, s->view, resource, RF_USED);
         link && !waits; link = link->next)
        waits = waits_for_goal(s, link->user, depth + 1);
    rf_users users = rf_possible_users(s->arena, s->view, resource);
    for (size_t i = 0; i < users.count && !waits; i++)
        waits = rf_blocks_deletion_of(s->arena, s->view, users.items[i], resource) &&
                whole_of(s->view, users.items[i]) != resource &&
                waits_for_goal(s, users.items[i], depth + 1);
    size_t count = 0;
    const rf_resource **children = rf_children_of(s->arena, s->view, resource, &count);
    for (size_t i = 0; i < count && !waits; i++)
        waits = waits_for_goal(s, children[i], depth + 1);
    return waits;
}

static bool deletion_waits_for(rf_arena *arena, const rf_view *view, const rf_resource *resource,
                               const rf_resource *goal) {
    search s = {arena, view, goal, .seen = {0}};
    bool waits = waits_for_goal(&s, resource, 0);
    rf_map_free(&s.seen);
    return waits;
}

// The user can't be deleted first if it waits for the used resource, as a VPC does for its subnet.
static bool user_can_go_first(rf_arena *arena, const rf_view *view, const rf_usage_link *link) {
    return !link->used || !deletion_waits_for(arena, view, link->user, link->used);
}

bool rf_user_will_go(rf_arena *arena, const rf_view *view, const rf_usage_link *link,
                     const rf_map *deleted) {
    return is_doomed(arena, view, link->user, link->used, deleted) &&
           user_can_go_first(arena, view, link);
}

bool rf_usage_outlasts_user(rf_arena *arena, const rf_view *view, const rf_usage_link *link) {
    const rf_resource *usage = link->usage, *user = link->user;
    if (!user || !user_can_go_first(arena, view, link) ||
        deletion_waits_for(arena, view, user, usage))
        return false;
    if (!link->is_composed)
        return rf_is_leaving(user) && rf_eq(user->request_id, usage->request_id);
    // A Usage that its Composition has dropped may be approved to go while its user stays.
    return !usage->side_effect || is_doomed(arena, view, user, link->used, NULL) ||
           !rf_is_approved(view, usage, &link->spec, RF_CAUSE_HARMFUL_DELETION);
}

bool rf_usage_will_go(rf_arena *arena, const rf_view *view, const rf_usage_link *link,
                      const rf_map *deleted) {
    bool user_goes = link->user && rf_user_will_go(arena, view, link, deleted);
    if (is_doomed(arena, view, link->usage, link->used, deleted))
        return user_goes || !link->is_composed || !rf_usage_outlasts_user(arena, view, link);
    return !link->is_composed && !link->spec.protect && !needs_person(link->usage) &&
           (user_goes || link->user_has_gone);
}

rf_in_use rf_in_use_of(rf_arena *arena, const rf_view *view, const rf_resource *resource) {
    const rf_usage_link *first = rf_usages_with(arena, view, resource, RF_USED);
    for (const rf_usage_link *link = first; link; link = link->next)
        if (!rf_usage_will_go(arena, view, link, NULL))
            return (rf_in_use){link, true};
    return (rf_in_use){first, false};
}

static const char *way_out(rf_arena *arena, const rf_view *view, const rf_usage_link *link) {
    if (rf_is_leaving(link->usage))
        return link->user ? "that user must go first" : "that Usage must go first";
    if (link->is_composed)
        return "take that Usage out of its Composition first";
    return link->user && user_can_go_first(arena, view, link)
               ? "delete that user or the Usage first"
               : "delete that Usage first";
}

const char *rf_in_use_words(rf_arena *arena, const rf_view *view, const rf_usage_link *link) {
    const char *reason = rf_str(rf_at(link->spec.manifest, "spec.reason"));
    rf_buf words = {.arena = arena};
    rf_buf_str(&words, "is in use");
    if (link->user)
        rf_buf_format(&words, " by %s",
                      rf_distinct_label(arena, view->catalog, view->state, link->user->key));
    rf_buf_format(&words, ", says %s",
                  rf_distinct_label(arena, view->catalog, view->state, link->usage->key));
    if (!rf_blank(reason))
        rf_buf_format(&words, " (%s)", rf_one_line(arena, reason, LONGEST_REASON));
    rf_buf_format(&words, "; %s", way_out(arena, view, link));
    return rf_buf_text(&words);
}

const rf_value *rf_in_use_awaits(rf_arena *arena, const rf_usage_link *link) {
    rf_value *keys = rf_list(arena);
    rf_push(arena, keys, rf_string(arena, link->usage->key));
    if (link->user)
        rf_push(arena, keys, rf_string(arena, link->user->key));
    return keys;
}
