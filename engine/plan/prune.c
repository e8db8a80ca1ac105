// Finds the resources to prune, and the reasons not to prune them yet.
#include "engine/plan/prune.h"

#include "engine/base/phrases.h"
#include "engine/spec/key_parts.h"
#include "engine/spec/label.h"
#include "engine/spec/lineage.h"
#include "engine/spec/spec.h"

bool rf_prune_matches_applied(const rf_prune *prune) {
    for (size_t i = 0; i < prune->applied->count; i++)
        if (prune->selects(prune->context,
                           rf_at(prune->applied->manifests[i].value, "metadata.labels")))
            return true;
    return false;
}

static bool is_selected(const rf_prune *prune, const rf_map *namespaces,
                        const rf_resource *resource) {
    RF_SCRATCH(scratch);
    const rf_kind *kind = rf_kind_of_key(prune->applied->catalog, resource->key);
    if (!kind || !rf_exists(resource) ||
        !rf_map_get(namespaces, rf_key_namespace(&scratch, resource->key)))
        return false;
    rf_spec spec =
        rf_spec_read(&scratch, kind,
                     resource->deleting && resource->next_uid != RF_NONE ? resource->next_manifest
                                                                         : resource->manifest);
    return !spec.controller && prune->selects(prune->context, spec.labels);
}

static const rf_value *listed_keys(const rf_prune *prune, const rf_state *state) {
    rf_arena *arena = prune->applied->arena;
    rf_value *keys = rf_object(arena);
    RF_EACH(key, prune->keys)
        if (rf_exists(rf_resource_find(state, rf_str(key->value))) &&
            rf_kind_of_key(prune->applied->catalog, rf_str(key->value)))
            rf_set(arena, keys, rf_str(key->value), rf_null());
    return keys;
}

const rf_value *rf_prune_keys(const rf_prune *prune, const rf_state *state) {
    if (prune->keys)
        return listed_keys(prune, state);
    rf_arena *arena = prune->applied->arena;
    rf_map given = {0}, namespaces = {0};
    rf_value *keys = rf_object(arena);
    for (size_t i = 0; i < prune->applied->count; i++) {
        rf_manifest *manifest = &prune->applied->manifests[i];
        rf_map_put(&given, manifest->key, manifest);
        rf_map_put(&namespaces, rf_key_namespace(arena, manifest->key), manifest);
    }
    for (size_t i = 0; i < state->resource_count; i++) {
        const rf_resource *resource = state->resources[i];
        if (!rf_map_get(&given, resource->key) && is_selected(prune, &namespaces, resource))
            rf_add_unsorted(arena, keys, resource->key, rf_null());
    }
    rf_sort_keys(keys);
    rf_map_free(&given);
    rf_map_free(&namespaces);
    return keys;
}

const char *rf_naming_manifest(rf_arena *arena, const rf_resource *resource) {
    RF_SCRATCH(scratch);
    return rf_strdup(
        arena,
        rf_json(&scratch, rf_naming_part(&scratch, rf_json_read(&scratch, resource->manifest))));
}

// Whether the resource wants a cloud object that a resource to be pruned still owns, as after a
// rename. Pruning hands the object over, and so ends the conflict.
static bool awaits_hand_over(const rf_state *state, const rf_resource *resource,
                             const rf_value *prunable) {
    const rf_key_lock *lock = rf_key_lock_find(state, resource->wanted);
    return resource->hold && rf_cause_is_conflict(resource->hold->why) &&
           ((lock && rf_get(prunable, lock->requesters[0].resource)) ||
            (!rf_blank(resource->hold->subject) && rf_get(prunable, resource->hold->subject)));
}

static const char *label(const rf_prune *prune, const rf_state *state, const char *key) {
    return rf_distinct_label(prune->applied->arena, prune->applied->catalog, state, key);
}

// Follows the chain of holds from this resource, and gives the first resource in it that awaits a
// hand-over. That may be this resource itself. NULL if there is none.
static const rf_resource *awaited_heir(const rf_state *state, const rf_resource *resource,
                                       const rf_value *prunable) {
    enum { LONGEST_CHAIN = 32 };
    for (int i = 0; i < LONGEST_CHAIN && resource && resource->hold; i++) {
        if (awaits_hand_over(state, resource, prunable))
            return resource;
        const char *subject = resource->hold->subject;
        resource = rf_blank(subject) ? NULL : rf_resource_find(state, subject);
    }
    return NULL;
}

static const char *unfinished_obstacle(const rf_prune *prune, const rf_state *state,
                                       const rf_value *prunable) {
    for (size_t i = 0; i < prune->applied->count; i++) {
        const char *key = prune->applied->manifests[i].key;
        const rf_resource *resource = rf_resource_find(state, key);
        const rf_resource *heir = awaited_heir(state, resource, prunable);
        if (rf_exists(resource) && !resource->deleting &&
            (heir == resource || (heir && rf_is_ready(resource)) ||
             (rf_is_ready(resource) &&
              (resource->settled || (resource->hold && resource->hold->why == RF_CAUSE_PAUSED)))))
            continue;
        // This resource may be the successor of one that is to be pruned, which must stay until
        // this one is ready.
        if (heir)
            return rf_format(
                prune->applied->arena,
                "while %s waits for %s, which takes over from %s; rename that alone first, and its "
                "users in a second apply",
                label(prune, state, key), label(prune, state, heir->key),
                label(prune, state, rf_key_lock_find(state, heir->wanted)->requesters[0].resource));
        return rf_format(prune->applied->arena, "while %s is unfinished; apply again after that",
                         label(prune, state, key));
    }
    return NULL;
}

static const char *unread_obstacle(const rf_prune *prune, const rf_state *state,
                                   const rf_value *prunable) {
    rf_manifests unread = prune->unread_manifests(prune->context);
    for (size_t i = 0; i < unread.count; i++)
        if (rf_get(prunable, unread.manifests[i].key))
            return rf_format(
                unread.arena,
                "because %s is in %s, which only -R reads; add -R, or use `refold delete`",
                label(prune, state, unread.manifests[i].key), unread.manifests[i].file);
    return NULL;
}

static rf_spec spec_of(rf_arena *arena, const rf_catalog *catalog, const rf_resource *resource) {
    return rf_spec_read(arena, rf_kind_of_key(catalog, resource->key), resource->manifest);
}

// Whether `user` refers to the resource by name. A reference by label selector lets go of a
// resource that is being deleted, but a reference by name does not.
static bool refers_by_name(const rf_catalog *catalog, const rf_resource *user, const char *key) {
    RF_SCRATCH(scratch);
    rf_spec spec = spec_of(&scratch, catalog, user);
    for (const rf_site *site = rf_sites(&scratch, catalog, &spec, spec.for_provider); site;
         site = site->next) {
        if (site->target && rf_eq(rf_site_literal_key(&scratch, &spec, site), key))
            return true;
        RF_EACH(ref, site->target ? site->refs : NULL)
            if (rf_eq(rf_site_ref_key(&scratch, &spec, site, ref->value), key))
                return true;
    }
    return false;
}

static bool is_to_be_destroyed(const rf_catalog *catalog, const rf_resource *resource) {
    RF_SCRATCH(scratch);
    return !resource->deleting && spec_of(&scratch, catalog, resource).may_delete;
}

// Deleting a resource that is still in use would get stuck. The deletion could not be taken back,
// and would happen by surprise once the user had gone.
static const char *in_use_obstacle(const rf_prune *prune, const rf_state *state,
                                   const rf_value *prunable) {
    const rf_catalog *catalog = prune->applied->catalog;
    for (size_t i = 0; i < state->resource_count; i++) {
        const rf_resource *user = state->resources[i];
        const rf_object_state *object = rf_current(user);
        if (!object || object->origin == RF_BY_WATCHING || user->deleting ||
            rf_get(prunable, user->key) || !rf_kind_of_key(catalog, user->key))
            continue;
        for (size_t j = 0; j < object->uses.count; j++) {
            const rf_use *use = &object->uses.items[j];
            if (use->bond >= RF_USES && rf_get(prunable, use->resource) &&
                is_to_be_destroyed(catalog, rf_resource_find(state, use->resource)) &&
                refers_by_name(catalog, user, use->resource))
                return rf_format(
                    prune->applied->arena,
                    "because %s still uses %s; put that manifest back, or change or delete "
                    "its user",
                    label(prune, state, user->key), label(prune, state, use->resource));
        }
    }
    return NULL;
}

const char *rf_prune_obstacle(const rf_prune *prune, const rf_state *state) {
    rf_arena *arena = prune->applied->arena;
    const rf_value *prunable = rf_prune_keys(prune, state);
    if (!rf_count(prunable))
        return NULL;
    const char *why = unfinished_obstacle(prune, state, prunable);
    why = why || prune->keys ? why : unread_obstacle(prune, state, prunable);
    why = why ? why : in_use_obstacle(prune, state, prunable);
    return why ? rf_format(arena, "%s %s not pruned %s",
                           rf_counted(arena, rf_count(prunable), "resource"),
                           rf_count(prunable) == 1 ? "is" : "are", why)
               : NULL;
}
