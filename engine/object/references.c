#include "engine/object/references.h"

#include "refold/secret.h"

bool rf_is_object_kind(const rf_kind *kind) {
    return rf_eq(kind->id, "object." RF_KUBERNETES_GROUP);
}

static const char *text_or(const rf_value *object, const char *key, const char *fallback) {
    const char *text = rf_get_str(object, key);
    return rf_blank(text) ? fallback : text;
}

// By default, a link names another Object.
static rf_object_link link_to(rf_arena *arena, const rf_value *manifest, const rf_value *pointer) {
    const char *own_namespace = text_or(rf_get(manifest, "metadata"), "namespace", "");
    const char *version = text_or(pointer, "apiVersion", rf_get_str(manifest, "apiVersion"));
    rf_value *type = rf_object(arena);
    rf_set_str(arena, type, "apiVersion", version);
    rf_set_str(arena, type, "kind", text_or(pointer, "kind", "Object"));
    rf_object_name source = rf_object_name_of(arena, type);
    source.name = text_or(pointer, "name", "");
    if (!rf_is_cluster_scoped(source.group, source.kind))
        source.namespace = text_or(pointer, "namespace", own_namespace);
    return (rf_object_link){
        .api_version = version, .source = source, .from = text_or(pointer, "fieldPath", NULL)};
}

static rf_object_link reference(rf_arena *arena, const rf_value *manifest, const rf_value *entry) {
    const rf_value *patch = rf_get(entry, "patchesFrom");
    rf_object_link link = link_to(arena, manifest, patch ? patch : rf_get(entry, "dependsOn"));
    link.to = link.from ? text_or(entry, "toFieldPath", link.from) : NULL;
    return link;
}

static rf_object_link detail(rf_arena *arena, const rf_value *manifest, const rf_value *entry) {
    rf_object_link link = link_to(arena, manifest, entry);
    link.to = rf_get_str(entry, "toConnectionSecretKey");
    return link;
}

typedef rf_object_link link_reader(rf_arena *arena, const rf_value *manifest,
                                   const rf_value *entry);

static rf_object_links links_in(rf_arena *arena, const rf_kind *kind, const rf_value *manifest,
                                const char *key, link_reader *read) {
    const rf_value *list = rf_get(rf_get(manifest, "spec"), key);
    if (!rf_count(list) || !rf_is_object_kind(kind))
        return (rf_object_links){0};
    rf_object_link *items = RF_NEW(arena, rf_object_link, rf_count(list));
    for (size_t i = 0; i < rf_count(list); i++) {
        items[i] = read(arena, manifest, rf_item(list, i));
        items[i].label = rf_format(arena, "%s[%zu]", key, i);
    }
    return (rf_object_links){items, rf_count(list)};
}

rf_object_links rf_object_references(rf_arena *arena, const rf_kind *kind,
                                     const rf_value *manifest) {
    return links_in(arena, kind, manifest, "references", reference);
}

rf_object_links rf_object_connection_details(rf_arena *arena, const rf_kind *kind,
                                             const rf_value *manifest) {
    return links_in(arena, kind, manifest, "connectionDetails", detail);
}

bool rf_links_to_secret(const rf_object_link *link) {
    return rf_eq(link->api_version, "v1") && rf_eq(link->source.kind, "Secret");
}

const char *rf_link_key(rf_arena *arena, const rf_catalog *catalog, const rf_object_link *link) {
    const rf_kind *kind = rf_kind_of_manifest(catalog, link->api_version, link->source.kind);
    if (!kind)
        return NULL;
    bool namespaced = kind->scope == RF_SCOPE_UNKNOWN ? *link->source.namespace != '\0'
                                                      : rf_is_namespaced(kind, link->api_version);
    const char *namespace = *link->source.namespace ? link->source.namespace : "default";
    return rf_resource_key(arena, kind, namespaced ? namespace : "", link->source.name);
}

const rf_value *rf_connection_detail(rf_arena *arena, const rf_object_link *detail,
                                     const rf_value *source) {
    const rf_value *value = rf_at(source, detail->from);
    if (!value || rf_is(value, RF_NULL))
        return NULL;
    const char *text = rf_text_of(arena, value);
    bool is_encoded = rf_links_to_secret(detail) && rf_starts(detail->from, "data");
    return rf_string(arena, is_encoded && *text ? rf_sealed_from_base64(arena, text) : text);
}
