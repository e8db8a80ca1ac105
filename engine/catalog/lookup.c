// Finds a kind by the ways in which keys, manifests and references name it.
#include "engine/catalog/store.h"

#include "refold/cluster_object.h"

#include <ctype.h>
#include <string.h>

enum { LONGEST_ID = 255 };

const rf_kind *rf_kind_of_key(const rf_catalog *catalog, const char *resource_key) {
    char id[LONGEST_ID + 1];
    size_t size = resource_key ? strcspn(resource_key, "/") : 0;
    if (size == 0 || size > LONGEST_ID)
        return NULL;
    memcpy(id, resource_key, size);
    id[size] = '\0';
    return rf_kind_of_id(catalog, id);
}

// The kind whose id is these parts joined by dots, in lower case.
static const rf_kind *find(const rf_catalog *catalog, const rf_bytes *parts, size_t count) {
    char id[LONGEST_ID + 1];
    size_t size = 0;
    for (size_t i = 0; i < count; i++) {
        if (size + parts[i].size > LONGEST_ID)
            return NULL;
        for (size_t at = 0; at < parts[i].size; at++)
            id[size++] = (char)tolower((unsigned char)parts[i].data[at]);
        id[size++] = i + 1 < count ? '.' : '\0';
    }
    return rf_kind_of_id(catalog, id);
}

// A local kind, or one whose objects are in a cluster. Neither has groups with other spellings.
static const rf_kind *exact_kind(const rf_catalog *catalog, const char *api_version,
                                 const char *kind) {
    size_t size = strcspn(api_version, "/");
    rf_bytes parts[] = {rf_bytes_of(kind), {api_version, size}};
    const rf_kind *found = find(catalog, parts, RF_COUNT(parts));
    const char *version = api_version[size] ? api_version + size + 1 : api_version;
    if (!found || found->in_cluster || !(found->local || rf_is_cluster_kind(found)) ||
        rf_kind_is_gone(found))
        return NULL;
    return rf_eq(kind, found->name) && rf_has_str(found->versions, version) ? found : NULL;
}

const char *rf_kind_id(rf_arena *arena, const char *api_version, const char *kind) {
    const char *group = rf_bytes_of(api_version).data;
    return rf_lower(arena, rf_format(arena, "%s.%.*s", rf_bytes_of(kind).data,
                                     (int)strcspn(group, "/"), group));
}

bool rf_is_namespaced(const rf_kind *kind, const char *api_version) {
    if (kind->scope != RF_SCOPE_BOTH)
        return kind->scope == RF_SCOPE_NAMESPACE;
    return strstr(api_version, ".m.upbound.io/") ||
           rf_starts(api_version, RF_KUBERNETES_NAMESPACED_GROUP "/");
}

static const rf_kind *own_kind(const rf_catalog *catalog, const char *api_version,
                               const char *kind) {
    const rf_kind *exact = api_version ? exact_kind(catalog, api_version, kind) : NULL;
    if (exact)
        return exact;
    const char *dot = api_version ? strchr(api_version, '.') : NULL;
    const char *domain = dot ? strchr(dot + 1, '.') : NULL;
    const char *slash = domain ? strchr(domain, '/') : NULL;
    if (!slash)
        return NULL;
    const char *version = slash + 1;
    rf_bytes prefix = {api_version, (size_t)(domain - api_version)};
    rf_bytes parts[] = {rf_bytes_of(kind), prefix, rf_bytes_of("upbound.io")};
    const rf_kind *found = find(catalog, parts, RF_COUNT(parts));
    if (!found || found->in_cluster || strncmp(found->group, api_version, prefix.size) != 0)
        return NULL;
    // The legacy providers had versions of their own, and wrote VPC as Vpc.
    if (rf_starts(domain, ".tf.crossplane.io/") || rf_starts(domain, ".jet.crossplane.io/"))
        return rf_starts(version, "v1alpha") || rf_has_str(found->versions, version) ? found : NULL;
    bool namespaced = rf_starts(domain, ".m.upbound.io/");
    if (!rf_eq(kind, found->name) || !(namespaced || rf_starts(domain, ".upbound.io/")))
        return NULL;
    // Upstream's namespaced groups start at v1beta1, whatever the cluster-scoped kind's versions
    // are.
    bool served = rf_has_str(found->versions, version) || (namespaced && rf_eq(version, "v1beta1"));
    return served ? found : NULL;
}

const rf_kind *rf_kind_of_manifest(const rf_catalog *catalog, const char *api_version,
                                   const char *kind) {
    const rf_kind *own = own_kind(catalog, api_version, kind);
    return own ? own : rf_cluster_kind(catalog, api_version, kind);
}

const rf_kind *rf_kind_of_reference(const rf_catalog *catalog, const rf_kind *from,
                                    const char *to) {
    const char *dot = to ? strchr(to, '.') : NULL;
    if (!dot)
        return NULL;
    // The groups of both are SERVICE.CLOUD.upbound.io.
    const char *domain = strchr(from->group, '.');
    rf_bytes parts[] = {
        rf_bytes_of(dot + 1), {to, (size_t)(dot - to)}, rf_bytes_of(domain ? domain + 1 : "")};
    const rf_kind *found = find(catalog, parts, RF_COUNT(parts));
    if (found && !found->in_cluster)
        return found;
    RF_SCRATCH(scratch);
    return rf_cluster_kind(
        catalog, rf_format(&scratch, "%.*s.%s/v1beta1", (int)(dot - to), to, parts[2].data),
        dot + 1);
}

const rf_field *rf_field_named(const rf_field *object, const char *name) {
    for (size_t i = 0; object && name && i < object->field_count; i++)
        if (*object->fields[i].name == *name && strcmp(object->fields[i].name, name) == 0)
            return &object->fields[i];
    return NULL;
}

const char *rf_resource_key(rf_arena *arena, const rf_kind *kind, const char *namespace,
                            const char *name) {
    return rf_blank(namespace) ? rf_format(arena, "%s/%s", kind->id, name)
                               : rf_format(arena, "%s/%s/%s", kind->namespaced_id, namespace, name);
}

const char *rf_resource_label(rf_arena *arena, const rf_catalog *catalog, const char *key) {
    const rf_kind *kind = rf_kind_of_key(catalog, key);
    return kind ? rf_format(arena, "%s%s", kind->name, key + strcspn(key, "/"))
                : rf_strdup(arena, key);
}
