// The resources, credentials and schemas that a step requires.
#include "engine/pipeline/inputs.h"

const rf_value *rf_declared_requirements(rf_arena *arena, const rf_value *step) {
    rf_value *resources = rf_object(arena), *schemas = rf_object(arena), *both = rf_object(arena);
    RF_EACH(each, rf_at(step, "requirements.requiredResources")) {
        const rf_value *selector =
            rf_with(arena, each->value, "matchName", rf_get(each->value, "name"));
        selector = rf_with(arena, selector, "matchLabels",
                           rf_with(arena, NULL, "labels", rf_get(each->value, "matchLabels")));
        rf_set(arena, resources, rf_text_of(arena, rf_get(each->value, "requirementName")),
               selector);
    }
    RF_EACH(each, rf_at(step, "requirements.requiredSchemas"))
        rf_set(arena, schemas, rf_text_of(arena, rf_get(each->value, "requirementName")),
               each->value);
    rf_set(arena, both, "resources", resources);
    rf_set(arena, both, "schemas", schemas);
    return both;
}

const rf_value *rf_credential_selectors(rf_arena *arena, const rf_value *step) {
    rf_value *selectors = rf_object(arena);
    RF_EACH(each, rf_get(step, "credentials")) {
        const rf_value *ref = rf_get(each->value, "secretRef");
        if (!ref || !rf_eq(rf_get_str(each->value, "source"), "Secret"))
            continue;
        rf_value *selector = rf_object(arena);
        rf_set_str(arena, selector, "apiVersion", "v1");
        rf_set_str(arena, selector, "kind", "Secret");
        rf_set_str(arena, selector, "matchName", rf_text_of(arena, rf_get(ref, "name")));
        rf_set_str(arena, selector, "namespace", rf_text_of(arena, rf_get(ref, "namespace")));
        rf_set(arena, selectors, rf_text_of(arena, rf_get(each->value, "name")), selector);
    }
    return selectors;
}

const rf_value *rf_plain_selector(rf_arena *arena, const rf_run_inputs *inputs,
                                  const rf_value *selector) {
    rf_value *plain = rf_object(arena), *labels = rf_object(arena);
    const char *name = rf_get_str(selector, "matchName"),
               *place = rf_get_str(selector, "namespace");
    if (rf_blank(place))
        place = rf_is_secret(selector) ? inputs->namespace : NULL;
    rf_set_str(arena, plain, "apiVersion", rf_text_of(arena, rf_get(selector, "apiVersion")));
    rf_set_str(arena, plain, "kind", rf_text_of(arena, rf_get(selector, "kind")));
    rf_set_str(arena, plain, "matchName", name);
    rf_set_str(arena, plain, "namespace", place);
    RF_EACH(label, name ? NULL : rf_at(selector, "matchLabels.labels"))
        if (label->key)
            rf_set_str(arena, labels, label->key, rf_text_of(arena, label->value));
    return rf_count(labels) ? rf_with(arena, plain, "matchLabels.labels", labels) : plain;
}

static const rf_value *without_secrets(rf_arena *arena, const rf_value *value) {
    if (!rf_holds_sealed(value))
        return value;
    if (rf_is(value, RF_STRING))
        return NULL;
    rf_value *kept = rf_is(value, RF_LIST) ? rf_list(arena) : rf_object(arena);
    RF_EACH(each, value) {
        if (each->key)
            rf_set(arena, kept, each->key, without_secrets(arena, each->value));
        else
            rf_push(arena, kept, without_secrets(arena, each->value));
    }
    return kept;
}

const rf_value *rf_select_required(rf_arena *arena, const rf_run_inputs *inputs,
                                   rf_resource_source source, const rf_value *selector) {
    rf_value *shown = rf_list(arena);
    RF_EACH(each, source.select(source.context, arena, selector)) {
        const rf_value *object = rf_as_shown(arena, each->value);
        if (inputs->namespace &&
            !rf_eq(rf_str(rf_at(object, "metadata.namespace")), inputs->namespace))
            object = rf_is_secret(object) ? NULL : without_secrets(arena, object);
        rf_push(arena, shown, object);
    }
    return shown;
}

static const rf_value *schema_of_field(rf_arena *arena, const rf_field *field) {
    static const char *const types[] = {
        [RF_FIELD_STRING] = "string", [RF_FIELD_INTEGER] = "integer",
        [RF_FIELD_NUMBER] = "number", [RF_FIELD_BOOLEAN] = "boolean",
        [RF_FIELD_LIST] = "array",    [RF_FIELD_MAP] = "object",
        [RF_FIELD_OBJECT] = "object", [RF_FIELD_ANY] = NULL};
    rf_value *schema = rf_object(arena), *properties = rf_object(arena);
    rf_set_str(arena, schema, "type", field->secret_ref ? "object" : types[field->type]);
    if (field->element)
        rf_set(arena, schema, field->type == RF_FIELD_LIST ? "items" : "additionalProperties",
               schema_of_field(arena, field->element));
    for (const rf_field *member = field->fields;
         member && member < field->fields + field->field_count; member++)
        if (!member->internal && !member->unsupported)
            rf_set(arena, properties, member->name, schema_of_field(arena, member));
    rf_set(arena, schema, "properties", rf_count(properties) ? properties : NULL);
    return schema;
}

static const rf_value *object_with(rf_arena *arena, const char *name, const rf_value *schema) {
    const rf_value *object = rf_with(arena, NULL, "type", rf_string(arena, "object"));
    return rf_with(arena, object, rf_format(arena, "properties.%s", name), schema);
}

const rf_value *rf_required_schema(rf_arena *arena, const rf_catalog *catalog,
                                   const rf_value *selector) {
    const char *version = rf_text_of(arena, rf_get(selector, "apiVersion"));
    const rf_kind *kind =
        rf_kind_of_manifest(catalog, version, rf_text_of(arena, rf_get(selector, "kind")));
    const rf_value *schema = NULL;
    if (kind && kind->definition) {
        RF_EACH(each, rf_get(kind->definition->spec, "versions"))
            if (rf_ends(version, rf_format(arena, "/%s", rf_get_str(each->value, "name"))))
                schema = rf_copy(arena, rf_at(each->value, "schema.openAPIV3Schema"));
    } else if (kind && !kind->in_cluster) {
        schema = schema_of_field(arena, &kind->for_provider);
        if (!kind->local)
            schema = object_with(arena, "spec", object_with(arena, "forProvider", schema));
    }
    return schema ? rf_with(arena, NULL, "openapiV3", schema) : rf_object(arena);
}
