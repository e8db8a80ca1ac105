// Works out which resource writes a connection Secret, and what goes in it.
#include "engine/resolve/connection.h"

#include "engine/resolve/recorded.h"
#include "refold/cluster_object.h"
#include "refold/secret.h"
#include "refold/status.h"

#include <string.h>

const char *rf_secret_key(rf_arena *arena, const rf_value *ref, const char *namespace) {
    const char *written = rf_get_str(ref, "namespace"), *name = rf_get_str(ref, "name");
    if (!rf_blank(namespace) && !rf_blank(written) && !rf_eq(written, namespace))
        return NULL;
    namespace = rf_blank(written) ? namespace : written;
    return name ? rf_format(arena, RF_SECRET_ID "/%s/%s",
                            rf_blank(namespace) ? "default" : namespace, name)
                : NULL;
}

const char *rf_connection_key(rf_arena *arena, const rf_value *manifest) {
    return rf_secret_key(arena, rf_get(rf_get(manifest, "spec"), "writeConnectionSecretToRef"),
                         rf_get_str(rf_get(manifest, "metadata"), "namespace"));
}

const char *rf_writers_set(rf_arena *arena, const char *secret_key) {
    return rf_format(arena, "%s\f", secret_key);
}

static bool goes_before(const rf_resource *a, const rf_resource *b) {
    if (a->deleting != b->deleting)
        return b->deleting;
    return a->created != b->created ? a->created < b->created : strcmp(a->key, b->key) < 0;
}

const rf_resource *rf_connection_writer(const rf_resource *const *resources, size_t count,
                                        const char *secret_key) {
    const rf_resource *writer = NULL;
    for (size_t i = 0; i < count; i++) {
        RF_SCRATCH(scratch);
        const rf_resource *each = resources[i];
        if ((!writer || goes_before(each, writer)) &&
            rf_eq(rf_connection_key(&scratch, rf_json_read(&scratch, each->manifest)), secret_key))
            writer = each;
    }
    return writer;
}

bool rf_yields_to_writer(const rf_resource *secret) {
    return secret->bridged && !secret->bridged->overridden;
}

const rf_resource *rf_rival_writer(rf_arena *arena, const rf_graph *graph,
                                   const rf_resource *resource, const char *secret_key) {
    if (!secret_key)
        return NULL;
    rf_query query = {.scope = rf_writers_set(arena, secret_key)};
    size_t count = 0;
    const rf_resource **rivals = rf_graph_select(graph, arena, &query, &count);
    const rf_resource *writer = count > 1 ? rf_connection_writer(rivals, count, secret_key) : NULL;
    return writer == resource ? NULL : writer;
}

// The current object's recorded inputs and observed fields, merged. NULL if there is no object.
static const rf_value *known_of(rf_arena *arena, const rf_resource *resource) {
    const rf_object_state *object = rf_current(resource);
    if (!object || object->observation.presence == RF_ABSENT)
        return NULL;
    return rf_merge(arena, rf_recorded_inputs(arena, object), rf_at_provider(arena, resource));
}

static bool is_known(const rf_value *value) {
    return !rf_is_zero(value) && !rf_eq(rf_str(value), RF_IN_DOUBT);
}

const rf_value *rf_connection_data(rf_arena *arena, const rf_kind *kind,
                                   const rf_resource *resource) {
    const rf_value *known = known_of(arena, resource);
    if (known && rf_is_cluster_kind(kind)) {
        const rf_value *fields = rf_json_read(arena, rf_current(resource)->observation.fields);
        return rf_edit(arena, rf_get(rf_get(fields, RF_NOTES), RF_CONNECTION));
    }
    rf_value *data = rf_merge(arena, kind->definition ? rf_get(known, "connection") : NULL, NULL);
    RF_EACH(entry, kind->connection) {
        const rf_value *value = rf_at(known, rf_str(entry->value));
        if (is_known(value))
            rf_set_str(arena, data, entry->key, rf_text_of(arena, value));
    }
    return data;
}

rf_generated rf_generated_of(rf_arena *arena, const rf_kind *kind, const rf_value *manifest) {
    const rf_value *given = rf_get(rf_get(manifest, "spec"), "forProvider");
    RF_EACH(each, kind->takes_secrets ? given : NULL) {
        const rf_field *field = rf_field_named(&kind->for_provider, each->key);
        if (!field || !field->generated_if || !rf_true(rf_get(given, field->generated_if)))
            continue;
        const char *namespace = rf_get_str(rf_get(manifest, "metadata"), "namespace");
        rf_generated generated = {field->name, rf_secret_key(arena, each->value, namespace),
                                  rf_get_str(each->value, "key")};
        if (generated.secret_key && generated.entry)
            return generated;
    }
    return (rf_generated){0};
}

const rf_value *rf_generated_value(rf_arena *arena, const rf_resource *resource,
                                   const rf_generated *generated) {
    const rf_value *value = rf_get(known_of(arena, resource), generated->field);
    return is_known(value) ? value : NULL;
}

bool rf_lacks_connection_secret(rf_arena *arena, const rf_spec *spec, const rf_resource *resource) {
    RF_EACH(name, spec->kind->secrets)
        if (!rf_get(rf_at_provider(arena, resource), rf_str(name->value)))
            return rf_current(resource)->origin == RF_BY_CREATION &&
                   rf_connection_key(arena, spec->manifest);
    return false;
}

bool rf_has_lost_secret(const rf_kind *kind, const rf_object_state *object) {
    return rf_count(kind->secrets) && object->origin == RF_BY_CREATION && !object->settled &&
           rf_blank(object->result);
}
