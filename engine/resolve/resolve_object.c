// Resolves an Object's spec.references, and keeps a namespaced resource inside its namespace.
#include "engine/resolve/resolver.h"

#include "engine/resolve/config.h"
#include "engine/resolve/connection.h"
#include "engine/resolve/recorded.h"
#include "refold/secret.h"
#include "refold/status.h"

#define INPUT "manifest"

bool rf_may_reach(rf_arena *arena, const rf_view *view, const rf_spec *spec, const char *config,
                  const char *namespace) {
    if (rf_blank(spec->namespace) || rf_eq(namespace, spec->namespace))
        return true;
    const rf_value *settings = rf_config_settings(arena, view, config);
    return rf_eq(rf_str(rf_at(settings, "credentials.source")), "Secret");
}

static const char *out_of_reach(rf_arena *arena, const rf_spec *spec, rf_object_name name) {
    return rf_format(arena,
                     "%s is outside the namespace %s, and a namespaced resource may use the "
                     "worker's identity only there",
                     rf_object_name_text(arena, name), spec->namespace);
}

static bool is_written_here(rf_arena *arena, const rf_view *view, const char *secret_key) {
    rf_query query = {.scope = rf_writers_set(arena, secret_key)};
    size_t count = 0;
    rf_graph_select(view->graph, arena, &query, &count);
    return count > 0;
}

bool rf_is_live_reference(rf_arena *arena, const rf_view *view, const rf_object_link *link) {
    const char *key = rf_link_key(arena, view->catalog, link);
    if (!key)
        return true;
    if (rf_exists(rf_resource_find(view->state, key)))
        return false;
    return rf_links_to_secret(link) ? !is_written_here(arena, view, key)
                                    : rf_kind_of_key(view->catalog, key)->in_cluster;
}

static void patch(rf_resolver *r, const rf_object_link *link, const rf_value *value) {
    const rf_value *manifest = rf_with(r->arena, rf_get(r->values, INPUT), link->to, value);
    if (manifest)
        r->values = rf_with(r->arena, r->values, INPUT, manifest);
}

static const rf_value *value_in(rf_resolver *r, const rf_object_link *link, const rf_value *source,
                                const char *key, const char *label) {
    const rf_value *value = rf_at(source, link->from);
    if (value && !rf_is(value, RF_NULL))
        return value;
    rf_resolver_wait(r, RF_CAUSE_VALUE_MISSING, key, false, "%s: %s has no %s", link->label, label,
                     link->from);
    return NULL;
}

// Without a read, the value is the one that the object was given before.
static void keep_value(rf_resolver *r, const rf_object_link *link) {
    if (!r->object || !link->from)
        return;
    const rf_value *value = rf_at(rf_get(rf_recorded_inputs(r->arena, r->object), INPUT), link->to);
    if (!value)
        value =
            rf_at(rf_get(rf_json_read(r->arena, r->object->observation.fields), INPUT), link->to);
    if (value)
        patch(r, link, value);
}

static bool check_reach(rf_resolver *r, const rf_object_link *link, const char *config) {
    if (rf_may_reach(r->arena, r->view, r->spec, config, link->source.namespace))
        return true;
    rf_resolver_wait(r, RF_CAUSE_NOT_ALLOWED, NULL, false, "%s: %s; name an object there",
                     link->label, out_of_reach(r->arena, r->spec, link->source));
    return false;
}

static void take_from_cluster(rf_resolver *r, const rf_object_link *link) {
    const char *label = rf_object_name_text(r->arena, link->source);
    const rf_value *source = rf_get(r->live, link->label), *value = NULL;
    if (!check_reach(r, link, ""))
        return;
    if (!r->live)
        keep_value(r, link);
    else if (!rf_is(source, RF_OBJECT))
        rf_resolver_wait(r, RF_CAUSE_SOURCE_MISSING, NULL, false,
                         "%s: %s doesn't exist in the worker's cluster; create it, or correct the "
                         "reference",
                         link->label, label);
    else if (link->from && (value = value_in(r, link, source, NULL, label)))
        patch(r, link, value);
}

static const char *encoded(rf_arena *arena, const char *text, void *context) {
    (void)context;
    return rf_sealed_as_base64(arena, text);
}

// The source as a cluster would show it, where a Secret's data is in base64.
static const rf_value *as_in_cluster(rf_resolver *r, const rf_object_link *link,
                                     const rf_resource *source, const char *key) {
    const rf_kind *kind = rf_kind_of_key(r->view->catalog, source->key);
    if (kind->in_cluster)
        return rf_get(rf_at_provider(r->arena, source), INPUT);
    bool is_writer = !rf_eq(source->key, key);
    const rf_resource *own = is_writer ? rf_resource_find(r->view->state, key) : source;
    const rf_value *shown = rf_exists(own) ? rf_sealed_status(r->arena, own) : NULL;
    if (!rf_links_to_secret(link))
        return shown;
    const rf_value *data = rf_merge(r->arena, rf_get(shown, "data"),
                                    is_writer ? rf_connection_data(r->arena, kind, source) : NULL);
    return rf_with(r->arena, shown, "data", rf_change_strings(r->arena, data, encoded, NULL));
}

// The resource that has the key, or that writes the connection Secret with that key.
static const rf_resource *source_at(rf_resolver *r, const rf_object_link *link, const char *key) {
    const rf_resource *source = rf_resource_find(r->view->state, key);
    source = rf_exists(source) ? source : NULL;
    if (!rf_links_to_secret(link) || (source && !rf_yields_to_writer(source)))
        return source;
    rf_query query = {.scope = rf_writers_set(r->arena, key)};
    size_t count = 0;
    const rf_resource **writers = rf_graph_select(r->view->graph, r->arena, &query, &count);
    const rf_resource *writer = rf_connection_writer(writers, count, key);
    return writer && !(source && writer == r->resource) ? writer : source;
}

// Whether the link needs more of the source than what its manifest says.
static bool needs_readiness(const rf_resolver *r, const rf_object_link *link,
                            const rf_resource *source) {
    const rf_kind *kind = rf_kind_of_key(r->view->catalog, source->key);
    if (kind->local && !kind->definition)
        return false;
    return kind->in_cluster || !link->from || rf_comes_from_cloud(link->from);
}

static void take_from_log(rf_resolver *r, const rf_object_link *link) {
    const char *key = rf_link_key(r->arena, r->view->catalog, link);
    const char *label = rf_resolver_label(r, key);
    const rf_resource *source = source_at(r, link, key);
    if (!source) {
        rf_resolver_wait(r, RF_CAUSE_SOURCE_MISSING, key, false,
                         "%s: %s doesn't exist; apply it, or correct the reference", link->label,
                         label);
        return;
    }
    if (source->deleting && !rf_resolver_has_used(r, source->key)) {
        rf_resolver_wait(r, RF_CAUSE_SOURCE_DELETING, source->key, false, "%s: %s is being deleted",
                         link->label, label);
        return;
    }
    if (needs_readiness(r, link, source) && !rf_source_is_ready(r, link->label, source))
        return;
    bool is_kept = rf_eq(source->key, key) && !rf_kind_of_key(r->view->catalog, key)->definition;
    rf_resolver_use(r, INPUT, source, is_kept ? RF_USES : RF_FLOWS);
    const rf_value *value =
        link->from ? value_in(r, link, as_in_cluster(r, link, source, key), source->key, label)
                   : NULL;
    if (value && rf_resolver_may_take(r, link->label, key, value))
        patch(r, link, value);
}

void rf_resolve_object_references(rf_resolver *r) {
    rf_object_links links = rf_object_references(r->arena, r->spec->kind, r->spec->manifest);
    RF_EACH_LINK(link, links) {
        bool is_foreign = !rf_blank(r->spec->namespace) && rf_links_to_secret(link) &&
                          !rf_eq(link->source.namespace, r->spec->namespace);
        if (is_foreign)
            rf_resolver_wait(r, RF_CAUSE_NOT_ALLOWED, NULL, false,
                             "%s: a resource in %s can use only that namespace's Secrets; put the "
                             "Secret there",
                             link->label, r->spec->namespace);
        else if (rf_is_live_reference(r->arena, r->view, link))
            take_from_cluster(r, link);
        else
            take_from_log(r, link);
    }
}

void rf_check_object_place(rf_resolver *r, const rf_value *inputs, const char *config) {
    const char *id = rf_get_str(inputs, RF_NAME_INPUT);
    rf_object_name name;
    if (rf_has_sealed(id) || rf_holds_sealed(rf_at(inputs, INPUT ".apiVersion")))
        rf_resolver_wait(r, RF_CAUSE_NOT_ALLOWED, NULL, false,
                         "manifest: its kind, namespace and name identify the object, so they "
                         "can't be kept secret; give them values that aren't from a Secret");
    else if (id && rf_object_name_parse(r->arena, id, &name) &&
             !rf_may_reach(r->arena, r->view, r->spec, config, name.namespace))
        rf_resolver_wait(r, RF_CAUSE_NOT_ALLOWED, NULL, false,
                         "manifest: %s; set its metadata.namespace, or use a ProviderConfig with "
                         "a kubeconfig from a Secret",
                         out_of_reach(r->arena, r->spec, name));
    rf_object_links details =
        rf_object_connection_details(r->arena, r->spec->kind, r->spec->manifest);
    RF_EACH_LINK(detail, details)
        check_reach(r, detail, config);
}
