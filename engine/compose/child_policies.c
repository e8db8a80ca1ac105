// Makes sure that a child has the deletion policy and the protection that its claim asks for,
// before anything deletes it.
#include "engine/compose/composer.h"

#include "engine/harm/approval.h"
#include "engine/patch/patch.h"
#include "engine/patch/templates.h"
#include "engine/render/children.h"
#include "engine/render/secret_copies.h"
#include "engine/spec/lineage.h"

#include <string.h>

static bool overlap(rf_arena *arena, const char *a, const char *b) {
    return rf_at(rf_with(arena, NULL, a, rf_bool(true)), b) ||
           rf_at(rf_with(arena, NULL, b, rf_bool(true)), a);
}

// Whether the patch may set a policy. For a nested composite that is any patch to its spec, since
// its own Composition may turn any field into a policy.
static bool gives_policy(rf_arena *arena, const rf_value *patch, bool nested) {
    const char *target = rf_patch_target(patch);
    if (rf_writes_composite(patch) || rf_starts(target, "spec.forProvider") ||
        strstr(target, "[*]"))
        return false;
    for (size_t i = 0; i < RF_COUNT(rf_policy_paths); i++)
        if (overlap(arena, target, rf_policy_paths[i]))
            return true;
    return nested && rf_starts(target, "spec.") && rf_with(arena, NULL, target, rf_bool(true));
}

static const rf_value *policy_patches_of(const rf_composer *c, const rf_child *child) {
    const rf_value *base = rf_get(child->template, "base");
    const rf_kind *kind = rf_kind_of_manifest(c->view->catalog, rf_get_str(base, "apiVersion"),
                                              rf_get_str(base, "kind"));
    rf_value *patches = rf_list(c->arena);
    RF_EACH(patch, rf_get(child->template, "patches"))
        if (gives_policy(c->arena, patch->value, kind && kind->definition))
            rf_push(c->arena, patches, patch->value);
    return patches;
}

void rf_note_policy_patches(rf_composer *c) {
    RF_EACH_CHILD(child, &c->rendering) {
        const rf_value *patches = child->template ? policy_patches_of(c, child) : NULL;
        rf_manifest *manifest = &child->manifest;
        if (!rf_count(patches) && !rf_at(manifest->value, RF_POLICY_PATCHES))
            continue;
        const char *text = rf_count(patches) ? rf_json(c->arena, patches) : NULL;
        manifest->value =
            rf_with(c->arena, manifest->value, RF_POLICY_PATCHES, rf_string(c->arena, text));
        manifest->json = rf_json(c->arena, manifest->value);
    }
}

static const rf_kind *kind_of(const rf_composer *c, const rf_family_member *member) {
    return rf_kind_of_key(c->view->catalog, member->resource->key);
}

// The patches come from an annotation, which anyone can write. So they get the same validation as
// the patches of a Composition.
static bool are_valid(const rf_composer *c, const rf_family_member *member, const rf_value *patches,
                      rf_error *err) {
    const char *text = rf_format(
        c->arena,
        "{\"apiVersion\":\"apiextensions.crossplane.io/v1\",\"kind\":\"Composition\","
        "\"metadata\":{\"name\":\"policies\"},\"spec\":{\"compositeTypeRef\":"
        "{\"apiVersion\":%s,\"kind\":%s},\"resources\":[{\"name\":\"child\",\"base\":%s,"
        "\"patches\":%s}]}}",
        rf_json(c->arena, rf_get(c->parent.manifest, "apiVersion")),
        rf_json(c->arena, rf_get(c->parent.manifest, "kind")),
        rf_json(c->arena, rf_naming_part(c->arena, member->manifest)), rf_json(c->arena, patches));
    rf_child holder = {.name = "", .manifest.value = rf_json_read(c->arena, text)};
    return rf_validate_child(c->arena, c->view->catalog, &holder, rf_list(c->arena), err);
}

// Runs the child's policy patches on the composite as it is now, and gives a partial manifest. NULL
// on failure. Functions have no patches, so what they desire is taken, however invalid it is.
static const rf_value *patched_policies(const rf_composer *c, const rf_family_member *member,
                                        rf_error *err) {
    if (c->answer && member->wanted && !rf_is_secret_copy(member->resource->key))
        return rf_get(rf_get(rf_get(c->answer, "resources"), member->wanted->name), "resource");
    const rf_value *noted = member->wanted ? member->wanted->manifest.value : member->manifest;
    const rf_value *policies = rf_object(c->arena);
    rf_patching patching = {.arena = c->arena, .err = err};
    const rf_value *patches = rf_json_read(c->arena, rf_str(rf_at(noted, RF_POLICY_PATCHES)));
    if (patches && !member->wanted && !are_valid(c, member, patches, err))
        return NULL;
    RF_EACH(patch, patches) {
        if (rf_patch_lacks(c->arena, patch->value, c->parent.manifest))
            continue;
        policies = rf_patch(&patching, patch->value, c->parent.manifest, policies);
        if (!policies)
            return NULL;
    }
    return policies;
}

static const rf_value *with_policies(const rf_composer *c, const rf_family_member *member,
                                     const rf_value *policies) {
    const rf_value *manifest = member->manifest;
    if (kind_of(c, member)->definition)
        manifest = rf_with(c->arena, manifest, "spec",
                           rf_merge(c->arena, rf_get(manifest, "spec"), rf_get(policies, "spec")));
    return rf_with_policies_of(c->arena, manifest, policies);
}

bool rf_final_manifest(rf_composer *c, const rf_family_member *member, rf_child *out) {
    const rf_child *wanted = member->wanted;
    rf_error err;
    // A claim's deletionPolicy applies to everything below the claim, so it needn't be passed on.
    const rf_value *policies =
        c->parent.kind->claim
            ? rf_with(c->arena, wanted ? wanted->manifest.value : NULL, "spec.deletionPolicy", NULL)
            : patched_policies(c, member, &err);
    *out = wanted && !wanted->incomplete ? *wanted
                                         : (rf_child){.name = "", .incomplete = "it is unchanged"};
    if ((policies && !out->incomplete) || !kind_of(c, member))
        return true;
    const rf_value *manifest = policies ? with_policies(c, member, policies) : NULL;
    if (manifest && rf_equal(manifest, member->manifest))
        return true;
    *out = (rf_child){.name = "", .manifest.value = manifest};
    const char *key = member->resource->key;
    return (manifest &&
            rf_validate_child(c->arena, c->view->catalog, out, rf_list(c->arena), &err)) ||
           rf_compose_hold(c, key, true, RF_CAUSE_RENDER_FAILED,
                           "%s is to go, but a change that may ask to keep it can't reach it: %s; "
                           "correct that in the claim or its definitions",
                           rf_compose_label(c, key), err.text);
}

bool rf_is_update_approved(const rf_composer *c) {
    const rf_resource *resource = c->resource;
    return rf_is_newly_approved(c) && resource->approved_for == RF_CAUSE_HARMFUL_UPDATE &&
           c->composition->source < resource->approved &&
           (!c->answer || resource->answer->offset < resource->requested);
}

const char *rf_lost_policy(const rf_composer *c, const rf_family_member *member,
                           const rf_child *wanted) {
    // A function may take any policy from the claim.
    bool patched = c->answer || rf_at(member->manifest, RF_POLICY_PATCHES) != NULL;
    // Until the composite has recorded which definitions it was rendered with, refold can't tell
    // where a child's Orphan policy came from. So the child is checked even if it has no policy
    // patches.
    bool unknown = !rf_get(c->parent.status, RF_RENDERED_WITH);
    if (!c->composition || wanted->incomplete || !(patched || unknown) ||
        rf_is_direct_edit(c, member->resource) || rf_is_update_approved(c))
        return NULL;
    const rf_kind *kind = wanted->manifest.kind;
    rf_spec old = rf_spec_read(c->arena, kind, rf_newest_manifest(member->resource));
    rf_spec new = rf_spec_read(c->arena, kind, wanted->manifest.json);
    return !old.may_delete && new.may_delete       ? "the policy that keeps its object"
           : patched &&old.protect && !new.protect ? "its protection"
                                                   : NULL;
}

bool rf_check_policies_kept(rf_composer *c) {
    RF_EACH_MEMBER(member, c) {
        const char *lost = member->wanted ? rf_lost_policy(c, member, member->wanted) : NULL;
        if (!lost)
            continue;
        const char *key = member->resource->key;
        c->holds_back_change = true;
        return rf_compose_hold(c, key, true, RF_CAUSE_HARMFUL_UPDATE,
                               "%s would lose %s, by more than an edit of its claim; undo the "
                               "change to %s, or run `%s`",
                               rf_compose_label(c, key), lost,
                               c->answer ? "the Composition, its functions or what they require"
                                         : "the Composition or the XRD",
                               rf_approval_command(c->arena, c->view, c->resource->key));
    }
    return true;
}

static const rf_resource *protected_within(const rf_composer *c, const rf_resource *resource,
                                           int depth) {
    if (resource->protect)
        return resource;
    size_t count = 0;
    const rf_resource **children =
        depth ? rf_children_of(c->arena, c->view, resource, &count) : NULL;
    const rf_resource *found = NULL;
    for (size_t i = 0; i < count && !found; i++)
        found = children[i] == c->resource ? NULL : protected_within(c, children[i], depth - 1);
    return found;
}

bool rf_check_unprotected(rf_composer *c, const rf_resource *child) {
    rf_cause why = c->resource->deleting ? RF_CAUSE_USED : RF_CAUSE_FORBIDDEN;
    const char *undo = c->resource->deleting ? "" : "put its entry back, or ";
    const char *above = c->spec.protected_by ? c->spec.protected_by : c->resource->key;
    if (c->spec.protect)
        return rf_compose_hold(c, above, true, why,
                               "%s is to go, but it is protected with %s; %sremove "
                               "refold.io/protect there",
                               rf_compose_label(c, child->key), rf_compose_label(c, above), undo);
    // A claim needn't look below its composite, which checks its own children.
    const rf_resource *guard =
        protected_within(c, child, c->parent.kind->claim ? 0 : RF_MOST_ANCESTORS);
    return !guard ||
           rf_compose_hold(
               c, guard->key, true, why,
               "%s is to go, but it is protected; %s, and first take refold.io/protect out "
               "of its Composition",
               rf_compose_label(c, guard->key),
               c->resource->deleting ? "apply what was deleted again" : "put its entry back");
}
