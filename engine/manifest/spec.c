// Checks a managed resource's spec: forProvider, initProvider, and Crossplane's settings around
// them.
#include "engine/manifest/checker.h"

#include "engine/patch/transform.h"
#include "engine/spec/spec.h"
#include "refold/cluster_object.h"
#include "refold/tag_limit.h"

#include <string.h>

static bool is_aws(const rf_kind *kind) {
    return rf_eq(kind->cloud, "aws");
}

bool rf_takes_region(const rf_kind *kind) {
    return !rf_field_named(&kind->for_provider, "region") && !rf_is_cluster_kind(kind) &&
           !(kind->global && rf_eq(kind->cloud, "gcp"));
}

// A region is two or more words and a number, joined by hyphens. The check is strict because the
// region becomes part of a host name.
static bool is_region(const char *text) {
    const char *c = text;
    int words = 0;
    for (size_t size = 0; (size = strspn(c, "abcdefghijklmnopqrstuvwxyz")) && c[size] == '-';
         words++)
        c += size + 1;
    return words >= 2 && *c && !c[strspn(c, "0123456789")] && strlen(text) < 64;
}

static const rf_value *checked_region(rf_checker *check, const rf_kind *kind,
                                      const rf_place *for_provider, const rf_value *spec) {
    rf_place at = rf_place_of(for_provider, "region");
    const rf_value *region = rf_typed(check, &rf_string_shape, &at);
    if (!is_aws(kind) || kind->global)
        return region;
    bool missing = !at.node && !rf_is_supplied(rf_get(spec, "fieldsFrom"), "region");
    if (missing)
        return rf_problem(check, &at, "is required; name a region, such as us-east-1");
    if (region && !is_region(rf_str(region)))
        return rf_expected(check, &at, "a region, such as us-east-1");
    return region;
}

// Whether managementPolicies is one of the fifteen combinations that Crossplane supports.
static bool is_supported_policy(const rf_value *actions) {
    bool updates = rf_has_str(actions, "Update") || rf_has_str(actions, "LateInitialize");
    bool observes = rf_has_str(actions, "Observe"), creates = rf_has_str(actions, "Create");
    bool deletes = rf_has_str(actions, "Delete");
    if (!observes)
        return !creates && !updates && !deletes;
    return !rf_has_str(actions, "*") && (creates || !deletes || !updates);
}

static bool may_write(const rf_value *actions) {
    return !actions || rf_has_str(actions, "*") || rf_has_str(actions, "Create") ||
           rf_has_str(actions, "Update");
}

static void fold_provider_ref(rf_checker *check, const rf_place *at, rf_value *spec) {
    const rf_value *legacy = rf_get(spec, "providerRef");
    const rf_value *current = rf_get(spec, "providerConfigRef");
    if (!legacy)
        return;
    rf_place here = rf_place_of(at, "providerRef");
    if (current && !rf_equal(rf_get(legacy, "name"), rf_get(current, "name")))
        rf_problem(check, &here, "disagrees with providerConfigRef; keep one of them");
    rf_set(check->set->arena, spec, "providerConfigRef", current ? current : legacy);
    rf_set(check->set->arena, spec, "providerRef", NULL);
}

static rf_value *checked_settings(rf_checker *check, const rf_kind *kind, const rf_place *at) {
    static const char *const own_fields[] = {"forProvider", "initProvider", NULL};
    const rf_field *shape = rf_spec_shape_of(check->set->arena, kind);
    rf_value *spec = rf_typed_object(check, shape, at, own_fields);
    rf_check_required(check, shape, at, NULL, NULL);
    rf_check_object_settings(check, kind, at, spec);
    fold_provider_ref(check, at, spec);
    rf_place policies = rf_place_of(at, "managementPolicies");
    rf_place flows = rf_place_of(at, "fieldsFrom"), deletion = rf_place_of(at, "deletionPolicy");
    // For other fields, "" means "not set". An unset deletionPolicy means Delete, but the "" may
    // come from a template that failed to fill in Orphan, so it is refused.
    if (rf_get(spec, "deletionPolicy") && rf_blank(rf_get_str(spec, "deletionPolicy")))
        rf_expected(check, &deletion, "one of Delete, Orphan");
    if (!is_supported_policy(rf_get(spec, "managementPolicies")))
        rf_problem(check, &policies,
                   "unsupported combination; use * alone, or include Observe, and Create too if "
                   "Delete goes with Update or LateInitialize");
    if (flows.node)
        rf_check_fields_from(check, kind, &flows);
    return spec;
}

// Where the object's name is written: the external name, or else the resource's own.
static const rf_place *place_of_name(rf_arena *arena, const rf_place *root) {
    rf_place *at = RF_NEW(arena, rf_place, 3);
    at[0] = rf_place_of(root, "metadata");
    at[1] = rf_place_of(&at[0], "annotations");
    at[2] = rf_place_of(&at[1], "crossplane.io/external-name");
    if (rf_blank(rf_node_text(at[2].node)))
        at[2] = rf_place_of(&at[0], "name");
    return &at[2];
}

static void check_rules(rf_checker *check, const rf_kind *kind, const rf_place *for_provider,
                        const rf_value *spec) {
    RF_SCRATCH(scratch);
    const rf_value *fields = rf_get(spec, "forProvider"), *initial = rf_get(spec, "initProvider");
    const char *field = NULL;
    rf_error err;
    fields = rf_with_initial(&scratch, fields, initial);
    const rf_place *name_at = place_of_name(&scratch, for_provider->parent->parent);
    const char *name = rf_node_text(name_at->node);
    if (name && kind->naming == RF_NAMED_BY_USER)
        fields = rf_with(&scratch, fields, RF_NAME_INPUT, rf_string(&scratch, name));
    if (rf_kind_check(kind, fields, &field, &err) && rf_check_tag_count(kind, fields, &field, &err))
        return;
    if (rf_blank(field)) {
        rf_problem(check, for_provider, "%s", err.text);
        return;
    }
    if (rf_is_supplied(rf_get(spec, "fieldsFrom"), field))
        return; // fieldsFrom supplies the field, so the check couldn't see its value
    const char *text = rf_get_str(fields, field);
    if (text && strstr(text, RF_UNKNOWN_VALUE))
        return; // a plan's placeholder for a value that doesn't exist yet
    if (rf_eq(field, RF_NAME_INPUT)) {
        rf_problem(check, name_at, "%s", err.text);
        return;
    }
    rf_place top = rf_place_of(for_provider, rf_strndup(&scratch, field, strcspn(field, ".[")));
    const rf_node *blamed = top.node             ? top.node
                            : for_provider->node ? for_provider->node
                                                 : for_provider->parent->node;
    rf_problem_on_line(check, blamed->line,
                       rf_format(&scratch, "%s.%s: %s", rf_place_path(&scratch, NULL, for_provider),
                                 field, err.text));
}

const rf_value *rf_checked_spec(rf_checker *check, const rf_kind *kind, const rf_place *at) {
    static const char *const region_key[] = {"region", NULL};
    if (!rf_node_is(at->node, RF_NODE_MAP))
        return rf_expected(check, at, "a mapping with forProvider in it");
    rf_arena *arena = check->set->arena;
    size_t faults_before = check->faults;
    rf_value *spec = checked_settings(check, kind, at);
    rf_place own = rf_place_of(at, "forProvider"), initial = rf_place_of(at, "initProvider");
    bool regional = rf_takes_region(kind);
    rf_value *fields =
        rf_typed_object(check, &kind->for_provider, &own, regional ? region_key : NULL);
    if (regional)
        rf_set(arena, fields, "region", checked_region(check, kind, &own, spec));
    rf_set(arena, spec, "forProvider", fields);
    rf_check_held_secret(check, &own, fields);
    const rf_value *initial_fields = rf_typed(check, &kind->for_provider, &initial);
    if (rf_count(initial_fields) && rf_is_cluster_kind(kind))
        rf_problem(check, &initial, "a Kubernetes object has none; move its fields to forProvider");
    if (rf_count(initial_fields))
        rf_set(arena, spec, "initProvider", initial_fields);
    // A Kubernetes object that is only observed is still named by its manifest.
    if (!may_write(rf_get(spec, "managementPolicies")) && !rf_is_cluster_kind(kind))
        return spec;
    rf_suppliers suppliers = {&own, rf_get(spec, "fieldsFrom")};
    rf_check_required(check, &kind->for_provider, &own, initial.node, &suppliers);
    if (check->faults == faults_before)
        check_rules(check, kind, &own, spec);
    return spec;
}
