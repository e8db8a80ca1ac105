#include "engine/spec/in_cluster.h"

#include "engine/catalog/cluster_kinds.h"
#include "engine/spec/lineage.h"

#define CONTROLLER_LABEL "refold.io/controller"

const rf_field *rf_reference_with_key(const rf_kind *kind, const char *key) {
    for (size_t i = 0; key && i < kind->references.field_count; i++) {
        const rf_field *field = &kind->references.fields[i];
        if (rf_eq(key, field->reference->ref) || rf_eq(key, field->reference->selector))
            return field;
    }
    return NULL;
}

// The cluster's garbage collector deletes an object whose owner it can't find, and a composite
// needn't be in the cluster.
static const rf_value *metadata_to_apply(rf_arena *arena, const rf_value *manifest) {
    rf_value *metadata = rf_edit(arena, rf_get(manifest, "metadata"));
    rf_value *annotations = rf_object(arena), *owners = rf_list(arena);
    RF_EACH(each, rf_get(metadata, "annotations"))
        if (!rf_starts(each->key, "refold.io/"))
            rf_set(arena, annotations, each->key, each->value);
    RF_EACH(each, rf_get(metadata, "ownerReferences"))
        if (each->value != rf_controlling_owner(manifest))
            rf_push(arena, owners, each->value);
    rf_set(arena, metadata, "annotations", annotations->count ? annotations : NULL);
    rf_set(arena, metadata, "ownerReferences", owners->count ? owners : NULL);
    return metadata;
}

// Without owner references, a provider's matchControllerRef would match nothing. So the selectors
// that are left to the provider match a label instead.
static const rf_value *selecting_by_label(rf_arena *arena, const rf_kind *kind, const char *key,
                                          const rf_value *value, const rf_value *label) {
    if (!rf_count(value) || rf_reference_with_key(kind, key))
        return value;
    rf_value *edited = rf_edit(arena, value);
    if (rf_ends(key, "Selector") && rf_true(rf_get(value, "matchControllerRef"))) {
        rf_set(arena, edited, "matchControllerRef", NULL);
        return rf_with(arena, edited, "matchLabels[" CONTROLLER_LABEL "]", label);
    }
    for (rf_entry *each = edited->entries; each < edited->entries + edited->count; each++)
        each->value = selecting_by_label(arena, kind, each->key, each->value, label);
    return edited;
}

static const rf_value *object_to_apply(rf_arena *arena, const rf_spec *spec) {
    const rf_value *object =
        rf_with(arena, spec->manifest, "metadata", metadata_to_apply(arena, spec->manifest));
    if (spec->flows)
        object = rf_with(arena, object, "spec.fieldsFrom", NULL);
    if (!spec->controller || !spec->for_provider)
        return object;
    const rf_value *label = rf_string(
        arena, rf_format(arena, "%.32s", rf_sha256_hex(arena, rf_bytes_of(spec->controller))));
    object = rf_with(arena, object, "metadata.labels[" CONTROLLER_LABEL "]", label);
    return rf_with(arena, object, "spec",
                   selecting_by_label(arena, spec->kind, NULL, rf_get(object, "spec"), label));
}

static const rf_value *flows_into_object(rf_arena *arena, const rf_spec *spec) {
    const char *base = spec->for_provider ? "manifest.spec.forProvider" : "manifest.spec";
    rf_value *flows = rf_list(arena);
    RF_EACH(flow, spec->flows) {
        const char *path = rf_bytes_of(rf_get_str(flow->value, "toField")).data;
        path = rf_format(arena, "%s%s%s", base, *path == '[' ? "" : ".", path);
        rf_push(arena, flows, rf_with(arena, flow->value, "toField", rf_string(arena, path)));
    }
    return flows;
}

// The copy's values flow from the Secret of the same name.
static const rf_value *as_secret(rf_arena *arena, rf_spec *spec, const rf_value *copy) {
    static const char flow[] =
        "[{\"from\": {\"apiVersion\": \"v1\", \"kind\": \"Secret\"}, \"fieldPath\": \"data\","
        " \"toField\": \"manifest.data\"}]";
    spec->flows =
        rf_with(arena, rf_json_read(arena, flow), "[0].from.name", rf_string(arena, spec->name));
    spec->always_delete = true;
    rf_value *secret = rf_edit(arena, copy);
    rf_set_str(arena, secret, "apiVersion", "v1");
    rf_set_str(arena, secret, "kind", "Secret");
    return secret;
}

void rf_read_as_object(rf_arena *arena, rf_spec *spec) {
    const rf_value *object = spec->manifest ? object_to_apply(arena, spec) : NULL;
    spec->flows = flows_into_object(arena, spec);
    if (object && rf_eq(spec->kind->id, RF_SECRET_COPY_ID))
        object = as_secret(arena, spec, object);
    spec->for_provider = rf_with(arena, NULL, "manifest", object);
    spec->init_provider = NULL;
    // These steer the object's controller, which must first get them. A policy against deletion
    // holds for refold too, since the object may not have it yet.
    spec->external_name = spec->config = NULL;
    spec->may_create = spec->may_update = object != NULL;
    spec->may_delete |= object && !rf_get(object, "spec");
}
