// Checks that an XRD keeps the fields that are in use, and that a Composition keeps its type.
#include "engine/admission/definitions.h"

#include "engine/spec/lineage.h"
#include "engine/state/in_cluster.h"
#include "refold/manifest.h"

#include <string.h>

static bool keeps_its_type(const char *old, const char *json, rf_error *err) {
    RF_SCRATCH(scratch);
    const rf_value *before = rf_at(rf_json_read(&scratch, old), "spec.compositeTypeRef");
    return rf_equal(before, rf_at(rf_json_read(&scratch, json), "spec.compositeTypeRef")) ||
           rf_fail(err, RF_BAD_INPUT,
                   "spec.compositeTypeRef: is immutable; keep %s in %s, or give the Composition "
                   "another name",
                   rf_get_str(before, "kind"), rf_get_str(before, "apiVersion"));
}

// The first field of the manifest that the new XRD lacks, or NULL. If the manifest's version is no
// longer served, it is read as the referenceable version, which is the kind's last.
static const char *dropped_field(rf_arena *arena, const rf_catalog *catalog, const rf_kind *kind,
                                 const rf_value *manifest) {
    if (!rf_kind_of_manifest(catalog, rf_get_str(manifest, "apiVersion"), kind->name))
        manifest = rf_with(arena, manifest, "apiVersion",
                           rf_string(arena, rf_format(arena, "%s/%s", kind->group,
                                                      rf_str(rf_end(kind->versions)[-1].value))));
    const char *line = rf_str(rf_item(rf_stray_fields_of(arena, catalog, manifest).unknown, 0));
    return line ? rf_strndup(arena, line, strcspn(line, ":")) : NULL;
}

// Whether the new XRD still has every field that `user`, a claim or a composite, sets. A resource
// that the same request applies is skipped, since validation checks it against the new XRD. So is a
// composite whose claim the request applies, since the claim will rewrite the composite.
static bool keeps_fields_of(const rf_catalog *catalog, const rf_map *later, const rf_kind *kind,
                            const rf_resource *user, rf_error *err) {
    RF_SCRATCH(scratch);
    const rf_value *manifest = rf_json_read(
        &scratch, rf_blank(user->next_manifest) ? user->manifest : user->next_manifest);
    const char *claim =
        rf_at(manifest, "spec.claimRef") ? rf_parent_key(&scratch, catalog, manifest) : NULL;
    if (rf_map_get(later, user->key) || (claim && rf_map_get(later, claim)))
        return true;
    const char *field = dropped_field(&scratch, catalog, kind, manifest);
    return !field || rf_fail(err, RF_BAD_INPUT,
                             "it lacks %s, which %s has; keep the field, or apply that without it "
                             "along with the XRD",
                             field, rf_resource_label(&scratch, catalog, user->key));
}

static bool keeps_fields_of_all(const rf_state *state, const rf_catalog *catalog,
                                const rf_map *later, const rf_kind *kind, rf_error *err) {
    RF_SCRATCH(scratch);
    const char *prefix = kind ? rf_format(&scratch, "%s/", kind->id) : NULL;
    for (size_t i = 0; kind && i < state->resource_count; i++) {
        const rf_resource *each = state->resources[i];
        if (rf_starts(each->key, prefix) && rf_exists(each) &&
            !keeps_fields_of(catalog, later, kind, each, err))
            return false;
    }
    return true;
}

// A kind that was taken for a CRD's can become an XRD's only while nothing of it is in the cluster.
static bool spares_cluster_objects(const rf_state *state, const rf_kind *kind, rf_error *err) {
    RF_SCRATCH(scratch);
    const char *prefix = kind ? rf_format(&scratch, "%s/", kind->id) : NULL;
    for (size_t i = 0; kind && i < state->resource_count; i++) {
        const rf_resource *each = state->resources[i];
        if (rf_starts(each->key, prefix) && (each->objects || each->intent) &&
            rf_is_in_cluster(rf_json_read(&scratch, each->manifest)))
            return rf_fail(err, RF_BAD_INPUT,
                           "%s is a kind of the workers' cluster, and %s is there; delete that "
                           "first, or choose another kind or group",
                           kind->name, each->key);
    }
    return true;
}

bool rf_check_redefinition(const rf_admission_gate *gate, const rf_map *later, const char *key,
                           const char *json, rf_error *err) {
    const rf_resource *resource = rf_resource_find(gate->state, key);
    const char *old = rf_exists(resource) ? resource->manifest : NULL;
    const rf_definition *xrd = rf_definition_at(gate->catalog, key);
    if (!old)
        return !xrd || (spares_cluster_objects(gate->state, xrd->composite, err) &&
                        spares_cluster_objects(gate->state, xrd->claim, err));
    if (rf_eq(old, json))
        return true;
    if (rf_starts(key, RF_COMPOSITION_ID "/"))
        return keeps_its_type(old, json, err);
    return !xrd || (keeps_fields_of_all(gate->state, gate->catalog, later, xrd->claim, err) &&
                    keeps_fields_of_all(gate->state, gate->catalog, later, xrd->composite, err));
}
