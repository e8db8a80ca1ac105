// Checks the body of a manifest whose kind has no cloud object, such as a Secret, an XRD or a
// claim.
#include "engine/manifest/checker.h"

#include "engine/catalog/cluster_kinds.h"
#include "engine/catalog/xrd_kind.h"
#include "engine/spec/usage.h"
#include "refold/request.h"
#include "refold/secret.h"
#include "refold/state.h"

#include <fnmatch.h>
#include <string.h>

static const char *unwrapped(rf_arena *arena, const char *base64) {
    rf_buf out = {.arena = arena};
    for (const char *c = base64; c && *c; c++)
        if (*c != '\n' && *c != '\r')
            rf_buf_char(&out, *c);
    return rf_buf_text(&out);
}

// As in Kubernetes, stringData is merged into data, and overrides a key that both have.
static void merge_secret(rf_checker *check, const rf_place *root, rf_value *body) {
    rf_arena *arena = check->set->arena;
    rf_place data_at = rf_place_of(root, "data");
    rf_value *data = rf_object(arena), *texts = rf_object(arena);
    RF_EACH(entry, rf_get(body, "data")) {
        const char *text = unwrapped(arena, rf_str(entry->value));
        rf_bytes bytes;
        rf_place here = rf_place_of(&data_at, entry->key);
        if (!rf_starts(text, RF_SEALED) && !rf_unbase64(arena, text, &bytes))
            rf_problem(check, &here, "expected base64; put plain text under stringData");
        rf_add_unsorted(arena, data, entry->key, rf_string(arena, text));
    }
    RF_EACH(entry, rf_get(body, "stringData"))
        rf_add_unsorted(arena, texts, entry->key,
                        rf_string(arena, rf_base64(arena, rf_bytes_of(rf_str(entry->value)))));
    rf_set(arena, body, "stringData", NULL);
    rf_set(arena, body, "data", rf_merge(arena, data, texts));
}

static void add_defaults(rf_checker *check, const rf_field *shape, const rf_place *root,
                         rf_value *body, bool is_stored) {
    const rf_field *spec = rf_field_named(shape, "spec");
    size_t budget = RF_LARGEST_MANIFEST;
    rf_set(check->set->arena, body, "spec",
           rf_with_defaults(check->set->arena, spec, rf_get(body, "spec"), &budget));
    if (!budget)
        rf_problem(check, root, "larger than %d KiB with its defaults", RF_LARGEST_MANIFEST >> 10);
    rf_place missing = rf_place_of(root, "spec");
    if (!missing.node && !is_stored)
        rf_check_required(check, spec, &missing, NULL, NULL);
}

// Teams. A mistake in one must never allow more than was meant.

#define LABEL "abcdefghijklmnopqrstuvwxyz0123456789-"

static bool is_made_of(const char *text, const char *characters) {
    return !rf_blank(text) && !text[strspn(text, characters)];
}

static bool is_namespace(const char *text) {
    return is_made_of(text, LABEL);
}

static bool is_config_name(const char *text) {
    return is_made_of(text, LABEL ".");
}

static bool is_kind_pattern(const char *text) {
    return is_made_of(text, LABEL "ABCDEFGHIJKLMNOPQRSTUVWXYZ.*") &&
           (strchr(text, '.') || rf_eq(text, "*"));
}

static void check_team_list(rf_checker *check, const rf_place *spec, const char *name,
                            bool (*is_valid)(const char *), const char *expected) {
    // Left out, a list restricts nothing. So a null one, as from an empty template, isn't dropped.
    RF_CHILDREN(list, spec->node) {
        rf_place at = rf_place_in(spec, list, 0);
        if (!rf_eq(list->key, name))
            continue;
        if (rf_node_is_null(list))
            rf_problem(check, &at, "is empty; write [] to allow none, or leave the field out");
        size_t index = 0;
        RF_CHILDREN(item, list) {
            rf_place here = rf_place_in(&at, item, index++);
            if (!is_valid(rf_node_text(item)))
                rf_expected(check, &here, expected);
        }
    }
}

static bool matches_a_kind(const rf_catalog *catalog, const char *pattern) {
    RF_SCRATCH(scratch);
    pattern = rf_lower(&scratch, pattern);
    for (size_t i = 0; i < rf_catalog_size(catalog); i++) {
        const char *id = rf_catalog_name_at(catalog, i).id, *domain = strstr(id, ".upbound.io");
        if (domain && !rf_starts(domain - 2, ".m."))
            id = rf_format(&scratch, "%.*s.m%s", (int)(domain - id), id, domain);
        if (fnmatch(pattern, id, 0) == 0)
            return true;
    }
    return false;
}

// Any other group may be that of an XRD which is yet to come.
static bool names_known_group(const char *pattern) {
    return strstr(pattern, ".upbound") || fnmatch("[Ss]ecret*.v[0-9]", pattern, 0) == 0;
}

static void check_team(rf_checker *check, const rf_place *root, const rf_value *team) {
    static const char team_name[] = "a team's name: up to 40 lower-case letters, digits and -";
    rf_place metadata = rf_place_of(root, "metadata"), name = rf_place_of(&metadata, "name");
    rf_place spec = rf_place_of(root, "spec");
    spec.node = rf_mapping_of(spec.node);
    if (!rf_is_team_name(rf_str(rf_at(team, "metadata.name"))))
        rf_expected(check, &name, team_name);
    check_team_list(check, &spec, "namespaces", is_namespace, "a namespace's name, not a pattern");
    check_team_list(check, &spec, "providerConfigs", is_config_name,
                    "a ProviderConfig's name, not a pattern");
    check_team_list(check, &spec, "approvedBy", rf_is_team_name, team_name);
    check_team_list(check, &spec, "kinds", is_kind_pattern,
                    "KIND.GROUP, such as Bucket.s3.aws.m.upbound.io, *.m.upbound.io or Secret.v1");
    rf_place kinds = rf_place_of(&spec, "kinds");
    RF_EACH(pattern, rf_at(team, "spec.kinds"))
        if (names_known_group(rf_str(pattern->value)) &&
            !matches_a_kind(check->set->catalog, rf_str(pattern->value)))
            rf_warn(check, &kinds,
                    rf_format(check->set->arena,
                              "%s matches no namespaced kind; they are singular, as in "
                              "Bucket.s3.aws.m.upbound.io and Secret.v1",
                              rf_str(pattern->value)));
}

void rf_add_local_body(rf_checker *check, const rf_kind *kind, const rf_place *root,
                       rf_value *manifest) {
    static const char *const common[] = {"apiVersion", "kind", "metadata", "status", NULL};
    size_t faults_before = check->faults;
    rf_place top = *root;
    top.secret = rf_eq(kind->id, RF_SECRET_ID);
    const rf_field *shape = rf_shape_of(kind, rf_get_str(manifest, "apiVersion"));
    rf_value *body = rf_typed_object(check, shape, &top, common);
    // rf_check_schema finds missing fields too, and excuses those of an unchanged object.
    const rf_value *old = rf_stored_version(check->set, kind, manifest);
    if (!old)
        rf_check_required(check, shape, &top, NULL, NULL);
    if (kind->definition)
        add_defaults(check, shape, &top, body, old != NULL);
    if (top.secret)
        merge_secret(check, &top, body);
    const char *field = NULL;
    rf_error err;
    if (check->faults == faults_before && !rf_kind_check(kind, body, &field, &err))
        rf_problem(check, &top, "%s%s%s", field ? field : "", field ? ": " : "", err.text);
    RF_EACH(member, body)
        rf_set(check->set->arena, manifest, member->key, member->value);
    if (check->set->reading == RF_READ_FIELDS)
        return;
    if (kind->definition && kind->definition->fault && !check->set->rendered)
        rf_problem(check, root, "correct its XRD first: %s", kind->definition->fault);
    else if (kind->definition)
        rf_check_schema(check, shape->schema, root, manifest, old, check->faults == faults_before);
    check->set->refused_instance |= kind->definition && check->faults != faults_before;
    if (check->faults != faults_before || !rf_at(manifest, "metadata.name"))
        return;
    if (rf_is_usage(kind->id))
        rf_check_usage(check, kind, root, manifest);
    if (rf_eq(kind->id, RF_DELEGATION_ID))
        rf_check_delegation(check, root, manifest);
    if (rf_eq(kind->id, RF_TEAM_ID))
        check_team(check, root, manifest);
    if (rf_eq(kind->id, RF_XRD_ID))
        rf_check_xrd(check, root, manifest);
    if (rf_eq(kind->id, RF_COMPOSITION_ID))
        rf_check_composition(check, kind, root, manifest);
}
