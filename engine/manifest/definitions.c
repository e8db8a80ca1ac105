// Checks XRDs and Compositions beyond their fields' types.
#include "engine/manifest/checker.h"

#include "engine/builtin/builtin.h"
#include "engine/catalog/xrd_kind.h"
#include "engine/patch/templates.h"

#include <string.h>

#define LETTERS "abcdefghijklmnopqrstuvwxyz"
enum { LONGEST_KIND = 63, LONGEST_GROUP = 180 };

static bool is_word(const char *text, const char *allowed, size_t longest) {
    return !rf_blank(text) && !text[strspn(text, allowed)] && strlen(text) <= longest;
}

// A resource's key is made from its kind and its namespace, so an XRD can change neither its kinds'
// names nor their scope.
static void check_kind(rf_checker *check, const rf_place *spec, const rf_value *xrd, bool claim) {
    RF_SCRATCH(scratch);
    const char *key = rf_format(&scratch, RF_XRD_ID "/%s", rf_str(rf_at(xrd, "metadata.name")));
    const rf_definition *known = rf_definition_at(check->set->catalog, key);
    const rf_kind *before = !known ? NULL : claim ? known->claim : known->composite;
    rf_place at = rf_place_of(spec, claim ? "claimNames" : "names");
    rf_kind kind = {0};
    bool defined = rf_kind_define(&scratch, xrd, claim, &kind);
    const rf_kind *taken = defined ? rf_kind_of_key(check->set->catalog, kind.id) : NULL;
    if (before && (!rf_eq(before->name, kind.name) || before->scope != kind.scope))
        rf_problem(check, &at, "the kind %s and its scope can't change; delete the XRD first",
                   before->name);
    else if (defined && !is_word(rf_lower(&scratch, kind.name), LETTERS "0123456789", LONGEST_KIND))
        rf_problem(check, &at, "expected a kind of up to %d letters and digits", LONGEST_KIND);
    else if (taken && taken != before && !taken->in_cluster && !rf_kind_is_gone(taken))
        rf_problem(check, &at, "%s is already defined; choose another kind or group", kind.id);
}

void rf_check_xrd(rf_checker *check, const rf_place *root, const rf_value *xrd) {
    RF_SCRATCH(scratch);
    const rf_value *spec = rf_get(xrd, "spec");
    rf_place at = rf_place_of(root, "spec"), versions = rf_place_of(&at, "versions");
    rf_place metadata = rf_place_of(root, "metadata"), name_at = rf_place_of(&metadata, "name");
    rf_place group_at = rf_place_of(&at, "group"), claim_at = rf_place_of(&at, "claimNames");
    const char *group = rf_get_str(spec, "group"), *kind = rf_str(rf_at(spec, "names.kind"));
    const char *name = rf_format(&scratch, "%s.%s", rf_str(rf_at(spec, "names.plural")), group);
    size_t usable = 0;
    RF_EACH(version, rf_get(spec, "versions"))
        usable += rf_true(rf_get(version->value, "served")) &&
                  rf_true(rf_get(version->value, "referenceable"));
    if (!is_word(group, LETTERS "0123456789-.", LONGEST_GROUP) ||
        !rf_may_be_defined(rf_format(&scratch, "%s/", group)))
        rf_expected(check, &group_at, "a domain of your own, such as platform.example.org");
    else if (!rf_eq(rf_str(rf_at(xrd, "metadata.name")), name))
        rf_expected(check, &name_at, name);
    else if (usable != 1)
        rf_problem(check, &versions, "expected exactly one that is served and referenceable");
    else if (rf_eq(rf_lower(&scratch, kind),
                   rf_lower(&scratch, rf_str(rf_at(spec, "claimNames.kind")))))
        rf_problem(check, &claim_at, "expected another kind than the composite's");
    else
        for (int claim = 0; claim < 2; claim++)
            check_kind(check, &at, xrd, claim);
    rf_check_xrd_schemas(check, root);
}

static void warn_of_secrets(rf_checker *check, const rf_place *at) {
    size_t index = 0;
    RF_CHILDREN(child, at->node) {
        rf_place here = rf_place_in(at, child, index++);
        if (!rf_eq(child->key, "base"))
            warn_of_secrets(check, &here);
        else if (rf_eq(rf_node_text(rf_node_get(child, "kind")), "Secret") &&
                 (rf_node_get(child, "data") || rf_node_get(child, "stringData")))
            rf_warn(check, &here,
                    "a Composition is not sealed, so the log will hold these values in clear");
    }
}

void rf_check_composition(rf_checker *check, const rf_kind *kind, const rf_place *root,
                          rf_value *composition) {
    rf_arena *arena = check->set->arena;
    size_t faults_before = check->faults, index = 0;
    rf_place at = rf_place_of(root, "spec"), pipeline = rf_place_of(&at, "pipeline");
    rf_value *spec = rf_edit(arena, rf_get(composition, "spec"));
    rf_value *steps = rf_edit(arena, rf_get(spec, "pipeline"));
    if (rf_node_is(pipeline.node, RF_NODE_MAP)) {
        rf_expected(check, &pipeline, "a list");
        return;
    }
    RF_CHILDREN(step, pipeline.node) {
        if (!rf_mapping_of(step))
            continue;
        rf_place here = rf_place_in(&pipeline, step, index);
        steps->entries[index].value = rf_checked_step(
            check, rf_field_named(&kind->for_provider, "spec"), &here, rf_item(steps, index));
        index++;
    }
    rf_set(arena, spec, "pipeline", index ? steps : NULL);
    rf_set(arena, composition, "spec", spec);
    rf_place environment = rf_place_of(&at, "environment");
    rf_check_environment(check, &environment, rf_get(spec, "environment"),
                         rf_in_resources_mode(spec));
    warn_of_secrets(check, &at);
    RF_SCRATCH(scratch);
    rf_error err;
    if (check->faults != faults_before)
        return;
    if (rf_templates_check(&scratch, composition, rf_first_remote_step(composition), &err))
        rf_check_composed(check, &at, composition);
    else
        rf_problem(check, pipeline.node ? &pipeline : &at, "%s", err.text);
}
