// Checks the settings that only an Object has beside forProvider, and the Secret that it may hold.
#include "engine/manifest/checker.h"

#include "engine/object/readiness.h"
#include "engine/object/references.h"
#include "engine/patch/transform.h"
#include "refold/secret.h"

#include <string.h>

enum { MOST_LINKS = 64 };

static const rf_entry readiness_policies[] = {RF_WORD("SuccessfulCreate"),
                                              RF_WORD("DeriveFromObject"), RF_WORD("AllTrue"),
                                              RF_WORD("DeriveFromCelQuery")};
static const rf_entry old_policies[] = {RF_WORD("Default"), RF_WORD("ObserveCreateUpdate"),
                                        RF_WORD("ObserveDelete"), RF_WORD("Observe")};

static const rf_field dependency[] = {
    {"apiVersion", .type = RF_FIELD_STRING},
    {"kind", .type = RF_FIELD_STRING},
    {"name", .required = true},
    {"namespace", .type = RF_FIELD_STRING},
};

static const rf_field patch[] = {
    {"apiVersion", .type = RF_FIELD_STRING},
    {"kind", .type = RF_FIELD_STRING},
    {"name", .required = true},
    {"namespace", .type = RF_FIELD_STRING},
    {"fieldPath", .required = true},
};

static const rf_field reference[] = {
    {"dependsOn", RF_MEMBERS(dependency)},
    {"patchesFrom", RF_MEMBERS(patch)},
    {"toFieldPath", .type = RF_FIELD_STRING},
};
static const rf_field reference_shape = {RF_MEMBERS(reference)};

static const rf_field detail[] = {
    {"apiVersion", .required = true}, {"kind", .required = true},
    {"name", .required = true},       {"namespace", .type = RF_FIELD_STRING},
    {"fieldPath", .required = true},  {"toConnectionSecretKey", .required = true},
    {"uid", .unsupported = true},     {"resourceVersion", .unsupported = true},
};
static const rf_field detail_shape = {RF_MEMBERS(detail)};

static const rf_field readiness[] = {
    {"policy", RF_ONE_OF(readiness_policies)},
    {"celQuery", .type = RF_FIELD_STRING},
};

static const rf_field settings[] = {
    {"references", RF_LIST_OF(reference_shape)},   {"connectionDetails", RF_LIST_OF(detail_shape)},
    {"readiness", RF_MEMBERS(readiness)},          {"watch", .type = RF_FIELD_BOOLEAN},
    {"managementPolicy", RF_ONE_OF(old_policies)},
};

const rf_field *rf_spec_shape_of(rf_arena *arena, const rf_kind *kind) {
    if (!rf_is_object_kind(kind))
        return &rf_spec_shape;
    rf_buf all = {.arena = arena};
    rf_buf_add(&all, rf_spec_shape.fields, rf_spec_shape.field_count * sizeof(rf_field));
    rf_buf_add(&all, settings, sizeof settings);
    rf_field shape = {.type = RF_FIELD_OBJECT,
                      .fields = (void *)all.data,
                      .field_count = all.size / sizeof(rf_field)};
    return rf_memdup(arena, &shape, sizeof shape);
}

static void check_path(rf_checker *check, const rf_place *parent, const char *key) {
    rf_place at = rf_place_of(parent, key);
    const char *path = rf_node_text(at.node);
    if (!rf_blank(path) && !rf_path_valid(path))
        rf_expected(check, &at, "a field path, such as data.host");
}

static void check_reference(rf_checker *check, const rf_place *at) {
    rf_place from = rf_place_of(at, "patchesFrom"), to = rf_place_of(at, "toFieldPath");
    bool patches = rf_mapping_of(from.node) != NULL;
    if (patches == (rf_mapping_of(rf_place_of(at, "dependsOn").node) != NULL))
        rf_problem(check, at, "needs exactly one of dependsOn and patchesFrom");
    else if (!patches && !rf_blank(rf_node_text(to.node)))
        rf_problem(check, &to, "has no effect with dependsOn; use patchesFrom");
    else if (rf_starts(rf_node_text(to.node), "spec.forProvider.manifest"))
        rf_expected(check, &to, "a path from inside the manifest, such as data.host");
    check_path(check, &from, "fieldPath");
    check_path(check, at, "toFieldPath");
}

static void check_detail(rf_checker *check, const rf_place *at) {
    static const char allowed[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_.";
    rf_place key_at = rf_place_of(at, "toConnectionSecretKey");
    const char *key = rf_node_text(key_at.node);
    if (key && key[strspn(key, allowed)])
        rf_expected(check, &key_at, "letters, digits, -, _ and .");
    check_path(check, at, "fieldPath");
}

static void check_links(rf_checker *check, const rf_place *spec, const char *key,
                        void (*check_one)(rf_checker *check, const rf_place *at)) {
    rf_place at = rf_place_of(spec, key);
    size_t index = 0;
    if (rf_node_is(at.node, RF_NODE_MAP))
        check_one(check, &at);
    const rf_node *list = rf_node_is(at.node, RF_NODE_LIST) ? at.node : NULL;
    RF_CHILDREN(item, list) {
        if (index == MOST_LINKS) {
            rf_problem(check, &at, "has more than %d entries; split the Object", MOST_LINKS);
            return;
        }
        rf_place here = rf_place_in(&at, item, index++);
        check_one(check, &here);
    }
}

static void check_readiness(rf_checker *check, const rf_place *spec, const rf_value *given) {
    rf_place parent = rf_place_of(spec, "readiness"), at = rf_place_of(&parent, "celQuery");
    const char *query = rf_get_str(given, "celQuery");
    bool is_used = rf_eq(rf_get_str(given, "policy"), "DeriveFromCelQuery");
    rf_error err;
    if (is_used && rf_blank(query))
        rf_problem(check, &at, "is required with the policy DeriveFromCelQuery");
    else if (!is_used && !rf_blank(query))
        rf_problem(check, &at, "has no effect; set policy to DeriveFromCelQuery, or remove it");
    else if (is_used && !strstr(query, RF_UNKNOWN_VALUE) && !rf_check_readiness_query(query, &err))
        rf_problem(check, &at, "%s", err.text);
}

// v1alpha1's managementPolicy becomes the managementPolicies of later versions.
static void fold_old_policy(rf_checker *check, const rf_place *spec_at, rf_value *spec) {
    rf_arena *arena = check->set->arena;
    const char *policy = rf_get_str(spec, "managementPolicy");
    const rf_value *given = rf_get(spec, "managementPolicies");
    rf_set(arena, spec, "managementPolicy", NULL);
    if (rf_blank(policy) || rf_eq(policy, "Default"))
        return;
    static const char *const actions[] = {"Observe", "Create", "Update", "Delete"};
    rf_value *allowed = rf_list(arena);
    for (size_t i = 0; i < RF_COUNT(actions); i++)
        if (strstr(policy, actions[i]))
            rf_push(arena, allowed, rf_string(arena, actions[i]));
    rf_place at = rf_place_of(spec_at, "managementPolicy");
    if (given && !rf_has_str(given, "*") && !rf_equal(given, allowed))
        rf_problem(check, &at, "disagrees with managementPolicies; keep one of them");
    rf_set(arena, spec, "managementPolicies", allowed);
}

void rf_check_object_settings(rf_checker *check, const rf_kind *kind, const rf_place *at,
                              rf_value *spec) {
    if (!rf_is_object_kind(kind))
        return;
    fold_old_policy(check, at, spec);
    check_links(check, at, "references", check_reference);
    check_links(check, at, "connectionDetails", check_detail);
    check_readiness(check, at, rf_get(spec, "readiness"));
}

// Only text can be sealed, and the cluster's refusal of anything else might quote the value.
static void check_secret_values(rf_checker *check, const rf_place *at, const rf_value *values,
                                bool encoded) {
    RF_SCRATCH(scratch);
    if (values && !rf_is(values, RF_OBJECT) && !rf_is(values, RF_NULL))
        rf_problem(check, at, "expected a mapping of keys to strings");
    RF_EACH(each, rf_is(values, RF_OBJECT) ? values : NULL) {
        rf_place here = rf_place_of(at, each->key);
        const char *text = rf_str(each->value);
        rf_bytes unused;
        if (!text && !rf_is(each->value, RF_NULL))
            rf_problem(check, &here, "expected a string; put the value in quotes");
        else if (text && encoded && !rf_has_sealed(text) && !strstr(text, RF_UNKNOWN_VALUE) &&
                 !rf_unbase64(&scratch, text, &unused))
            rf_problem(check, &here, "expected base64; put plain text under stringData");
    }
}

void rf_check_held_secret(rf_checker *check, const rf_place *for_provider, const rf_value *fields) {
    const rf_value *manifest = rf_get(fields, "manifest");
    if (!rf_is_secret(manifest))
        return;
    rf_place at = rf_place_of(for_provider, "manifest");
    rf_place data = rf_place_of(&at, "data"), texts = rf_place_of(&at, "stringData");
    check_secret_values(check, &data, rf_get(manifest, "data"), true);
    check_secret_values(check, &texts, rf_get(manifest, "stringData"), false);
}
