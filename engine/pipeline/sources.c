#include "engine/pipeline/sources.h"

#include "engine/pipeline/blocks.h"
#include "engine/pipeline/resolved_status.h"
#include "engine/resolve/connection.h"
#include "engine/spec/key_parts.h"
#include "engine/spec/lineage.h"
#include "engine/spec/team.h"
#include "refold/secret.h"
#include "refold/status.h"

typedef struct {
    rf_arena *arena;
    const rf_view *view;
    const char *team;
    rf_value *awaits;
    int64_t *last_applied; // NULL, or where to note when any selected resource was last applied
} view_source;

static bool has_labels(const rf_value *object, const rf_value *selector) {
    RF_EACH(label, rf_at(selector, "matchLabels.labels"))
        if (!rf_equal(rf_get(rf_at(object, "metadata.labels"), label->key), label->value))
            return false;
    return true;
}

static void await(const view_source *s, const char *name) {
    if (s->awaits)
        rf_push(s->arena, s->awaits, rf_string(s->arena, rf_strdup(s->arena, name)));
}

static bool is_anothers(const view_source *s, const char *namespace) {
    return !rf_blank(s->team) && rf_is_anothers_namespace(s->view->state, s->team, namespace);
}

static const rf_value *shown(const view_source *s, rf_arena *arena, const rf_resource *resource) {
    if (s->last_applied && !resource->deleting && resource->requested_time > *s->last_applied)
        *s->last_applied = resource->requested_time;
    const rf_catalog *catalog = s->view->catalog;
    const rf_value *object =
        rf_with_versioned_blocks(arena, catalog, rf_resolved_status(arena, catalog, resource));
    bool hides = !rf_blank(s->team) && rf_holds_sealed(object) &&
                 is_anothers(s, rf_home_namespace(arena, s->view->state, catalog, resource));
    return !hides ? object : rf_is_secret(object) ? NULL : rf_redacted_value(arena, object);
}

// The Secret's `own` data, with the values that resources write to it or generate for it.
static const rf_value *written_data(const view_source *s, rf_arena *arena, const char *key,
                                    const rf_value *own, bool takes_written) {
    rf_query query = {.scope = rf_writers_set(arena, key)};
    size_t count = 0;
    const rf_resource **writers = rf_graph_select(s->view->graph, arena, &query, &count);
    const rf_resource *writer = takes_written ? rf_connection_writer(writers, count, key) : NULL;
    if (writer && !(rf_current(writer) && rf_current(writer)->settled))
        writer = NULL; // until then, it may know only some of the values
    rf_value *data = rf_edit(arena, own);
    await(s, query.scope);
    RF_EACH(each, writer ? rf_connection_data(arena, rf_kind_of_key(s->view->catalog, writer->key),
                                              writer)
                         : NULL) {
        const char *text = rf_text_of(arena, each->value);
        rf_set_str(arena, data, each->key,
                   rf_has_sealed(text) ? text : rf_base64(arena, rf_bytes_of(text)));
    }
    for (size_t i = 0; i < count; i++) {
        rf_generated made =
            rf_generated_of(arena, rf_kind_of_key(s->view->catalog, writers[i]->key),
                            rf_json_read(arena, writers[i]->manifest));
        const rf_value *value =
            rf_eq(made.secret_key, key) ? rf_generated_value(arena, writers[i], &made) : NULL;
        if (value && !rf_get(own, made.entry))
            rf_set(arena, data, made.entry, value);
    }
    return data;
}

static const rf_value *named_in_state(const view_source *s, rf_arena *arena, const char *key,
                                      const rf_value *selector) {
    if (rf_starts(key, RF_SECRET_ID "/") && is_anothers(s, rf_key_namespace(arena, key)))
        return NULL;
    const rf_resource *resource = rf_resource_find(s->view->state, key);
    const rf_value *object = rf_exists(resource) ? shown(s, arena, resource) : NULL;
    await(s, key);
    const rf_value *data = rf_starts(key, RF_SECRET_ID "/")
                               ? written_data(s, arena, key, rf_get(object, "data"),
                                              !object || rf_yields_to_writer(resource))
                               : NULL;
    if (!rf_count(data))
        return object;
    if (!object) {
        object = rf_json_read(arena, "{\"apiVersion\": \"v1\", \"kind\": \"Secret\"}");
        object = rf_with(arena, object, "metadata.name", rf_get(selector, "matchName"));
        object = rf_with(arena, object, "metadata.namespace", rf_get(selector, "namespace"));
    }
    return rf_with(arena, object, "data", data);
}

static const rf_value *select_in_state(void *context, rf_arena *arena, const rf_value *selector) {
    const view_source *s = context;
    const char *version = rf_get_str(selector, "apiVersion"),
               *name = rf_get_str(selector, "matchName");
    const rf_kind *kind =
        rf_kind_of_manifest(s->view->catalog, version, rf_get_str(selector, "kind"));
    rf_value *found = rf_list(arena);
    if (!kind)
        return found;
    bool namespaced = rf_is_namespaced(kind, version);
    const char *namespace = namespaced ? rf_get_str(selector, "namespace") : NULL;
    if (name) {
        if (!namespaced || namespace)
            rf_push(
                arena, found,
                named_in_state(s, arena, rf_resource_key(arena, kind, namespace, name), selector));
        return found;
    }
    rf_query query = {.scope = rf_resource_key(arena, kind, namespace, ""),
                      .labels = rf_at(selector, "matchLabels.labels")};
    if (namespaced && !namespace)
        query = (rf_query){.scope = rf_all_namespaces_set(arena, kind)};
    size_t count = 0;
    const rf_resource **matches = rf_graph_select(s->view->graph, arena, &query, &count);
    await(s, query.scope);
    for (size_t i = 0; i < count; i++) {
        const rf_value *object = shown(s, arena, matches[i]);
        rf_push(arena, found, has_labels(object, selector) ? object : NULL);
    }
    return found;
}

rf_resource_source rf_source_of_view(rf_arena *arena, const rf_view *view, const char *team,
                                     rf_value *awaits) {
    view_source s = {arena, view, team, .awaits = awaits};
    return (rf_resource_source){select_in_state, rf_memdup(arena, &s, sizeof s)};
}

int64_t rf_required_applied_at(rf_arena *arena, const rf_view *view, const rf_parent *parent,
                               const rf_value *answer) {
    int64_t time = 0;
    view_source s = {arena, view, .last_applied = &time};
    (void)rf_pipeline_inputs(arena, parent, (rf_resource_source){select_in_state, &s}, answer);
    return time;
}

static const rf_value *select_in_list(void *context, rf_arena *arena, const rf_value *selector) {
    const char *name = rf_get_str(selector, "matchName"),
               *wanted = rf_get_str(selector, "namespace");
    const char *type = rf_type_id(arena, selector);
    rf_value *sorted = rf_object(arena), *found = rf_list(arena);
    RF_EACH(each, context) {
        const char *own = rf_str(rf_at(each->value, "metadata.name"));
        const char *namespace = rf_str(rf_at(each->value, "metadata.namespace"));
        bool in_place = !namespace || (wanted ? rf_eq(wanted, namespace) : !name);
        if (own && in_place && rf_eq(rf_type_id(arena, each->value), type) &&
            (name ? rf_eq(name, own) : has_labels(each->value, selector)))
            rf_set(arena, sorted, rf_format(arena, "%s/%s", namespace ? namespace : "", own),
                   each->value);
    }
    RF_EACH(each, sorted)
        rf_push(arena, found, each->value);
    return found;
}

rf_resource_source rf_source_of_list(const rf_value *manifests) {
    return (rf_resource_source){select_in_list, (void *)manifests};
}
