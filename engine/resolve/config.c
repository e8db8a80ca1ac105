// Finds a resource's ProviderConfig, and the Secret with its credentials.
#include "engine/resolve/config.h"

#include "engine/resolve/connection.h"
#include "refold/cloud.h"
#include "refold/cluster_object.h"

bool rf_names_own_config(const rf_spec *spec) {
    const rf_value *ref = rf_get(rf_get(spec->manifest, "spec"), "providerConfigRef");
    return !spec->kind->in_cluster && !rf_blank(spec->namespace) &&
           rf_eq(rf_get_str(ref, "kind"), "ProviderConfig");
}

const char *rf_config_key(rf_arena *arena, const rf_spec *spec) {
    if (spec->kind->in_cluster) // its providerConfigRef is for its controller
        return "";
    const char *name = spec->config ? spec->config : "default", *cloud = spec->kind->cloud;
    const char *domain = rf_is_cluster_kind(spec->kind) ? "crossplane.io" : "upbound.io";
    if (rf_blank(spec->namespace))
        return rf_format(arena, "providerconfig.%s.%s/%s", cloud, domain, name);
    if (rf_names_own_config(spec))
        return rf_format(arena, "providerconfig.%s.m.%s/%s/%s", cloud, domain, spec->namespace,
                         name);
    return rf_format(arena, "clusterproviderconfig.%s.m.%s/%s", cloud, domain, name);
}

bool rf_uses_config(const rf_resource *resource, const char *key) {
    bool uses = resource->intent && rf_eq(resource->intent->identity.config, key);
    for (const rf_object_state *object = resource->objects; object; object = object->next)
        uses |= rf_eq(object->identity.config, key);
    return uses;
}

static const rf_value *manifest_of(rf_arena *arena, const rf_resource *config) {
    bool is_config = rf_exists(config) && (rf_starts(config->key, "providerconfig.") ||
                                           rf_starts(config->key, "clusterproviderconfig."));
    return is_config ? rf_json_read(arena, config->manifest) : NULL;
}

static const rf_value *secret_ref(rf_arena *arena, const rf_value *manifest) {
    const rf_value *holder = rf_at(manifest, "spec.credentials");
    if (rf_eq(rf_get_str(holder, "source"), "WebIdentity"))
        holder = rf_at(holder, "webIdentity.tokenConfig");
    const char *source = rf_get_str(holder, "source");
    const rf_value *ref = rf_get(holder, "secretRef");
    if (!ref || !(rf_eq(source, "Secret") || rf_eq(source, "AccessToken")))
        return NULL;
    // A namespaced ProviderConfig can use only the Secrets of its own namespace.
    const rf_value *namespace = rf_at(manifest, "metadata.namespace");
    return rf_is_zero(namespace) ? ref : rf_with(arena, ref, "namespace", namespace);
}

const char *rf_config_secret_key(rf_arena *arena, const rf_resource *config) {
    return rf_secret_key(arena, secret_ref(arena, manifest_of(arena, config)), NULL);
}

// Where a ProviderConfig's secret comes from.
typedef struct {
    const rf_resource *writer; // NULL if it comes from a Secret, or from nowhere
    const rf_value *value;     // NULL if there is none yet
} secret_source;

static secret_source source_of(rf_arena *arena, const rf_view *view, const rf_value *ref) {
    const char *key = rf_secret_key(arena, ref, NULL), *entry = rf_get_str(ref, "key");
    if (!key)
        return (secret_source){0};
    const rf_resource *secret = rf_resource_find(view->state, key);
    const rf_value *data =
        rf_exists(secret) ? rf_get(rf_json_read(arena, secret->manifest), "data") : NULL;
    secret_source stored = {.value = rf_get(data, entry)};
    if (rf_exists(secret) && !rf_yields_to_writer(secret))
        return stored;
    rf_query query = {.scope = rf_writers_set(arena, key)};
    size_t count = 0;
    const rf_resource **writers = rf_graph_select(view->graph, arena, &query, &count);
    const rf_resource *writer = rf_connection_writer(writers, count, key);
    const rf_kind *kind = writer ? rf_kind_of_key(view->catalog, writer->key) : NULL;
    const rf_value *written = kind ? rf_get(rf_connection_data(arena, kind, writer), entry) : NULL;
    // A Secret that Crossplane wrote may have a value that its adopted writer can never give.
    return !written && stored.value ? stored : (secret_source){writer, written};
}

static const rf_value *manifest_by_key(rf_arena *arena, const rf_view *view, const char *key) {
    return rf_blank(key) ? NULL : manifest_of(arena, rf_resource_find(view->state, key));
}

const rf_resource *rf_config_secret_writer(rf_arena *arena, const rf_view *view, const char *key) {
    const rf_value *manifest = manifest_by_key(arena, view, key);
    return source_of(arena, view, secret_ref(arena, manifest)).writer;
}

const rf_value *rf_config_settings(rf_arena *arena, const rf_view *view, const char *key) {
    const rf_value *manifest = manifest_by_key(arena, view, key);
    const rf_value *ref = secret_ref(arena, manifest);
    if (!ref)
        return rf_get(manifest, "spec");
    rf_value *settings = rf_edit(arena, rf_get(manifest, "spec"));
    rf_set(arena, settings, RF_CONFIG_SECRET, source_of(arena, view, ref).value);
    return settings;
}
