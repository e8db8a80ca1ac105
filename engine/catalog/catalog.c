// The set of kinds, and the ways of naming one.
#include "engine/catalog/definition.h"
#include "engine/catalog/kind_file.h"

#include "refold/files.h"
#include "refold/manifest.h"
#include "refold/map.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST_ID = 255 };

struct rf_catalog {
    rf_arena arena;
    rf_buf kinds;        // pointers
    rf_map by_id;        // under both of a kind's ids
    rf_map definitions;  // by the XRD's key
    rf_map compositions; // by key
};

// Each edit frees the last, since Compositions may be edited without end.
typedef struct {
    rf_arena arena;
    const char *key, *kind_id;
    const rf_value *manifest; // NULL once it is deleted
} composition;

static void add(rf_catalog *catalog, rf_kind *kind) {
    rf_buf_add(&catalog->kinds, (const void *)&kind, sizeof(rf_kind *));
    rf_map_put(&catalog->by_id, kind->id, kind);
    rf_map_put(&catalog->by_id, kind->namespaced_id, kind);
}

static bool load(rf_catalog *catalog, const rf_kind_source *sources, size_t count, rf_error *err) {
    rf_kind *kinds = RF_NEW(&catalog->arena, rf_kind, count);
    for (size_t i = 0; i < count; i++) {
        if (!rf_kind_read(&catalog->arena, &sources[i], &kinds[i], err))
            return false;
        const rf_kind *duplicate = rf_map_get(&catalog->by_id, kinds[i].id);
        if (duplicate)
            return rf_fail(err, RF_BAD_INPUT, "%s: %s is already defined in %s", sources[i].name,
                           duplicate->id, sources[duplicate - kinds].name);
        add(catalog, &kinds[i]);
    }
    return true;
}

rf_catalog *rf_catalog_new(const rf_kind_source *sources, size_t count, rf_error *err) {
    rf_catalog *catalog = rf_heap_alloc(sizeof *catalog);
    catalog->kinds.arena = &catalog->arena;
    if (load(catalog, sources, count, err))
        return catalog;
    rf_catalog_free(catalog);
    return NULL;
}

rf_catalog *rf_catalog_builtin(rf_error *err) {
    RF_SCRATCH(scratch);
    size_t files = 0, count = 0;
    while (rf_files[files].path)
        files++;
    rf_kind_source *sources = RF_NEW(&scratch, rf_kind_source, files);
    for (const rf_file *file = rf_files; file->path; file++)
        if (rf_starts(file->path, "kinds/") || rf_starts(file->path, "local/"))
            sources[count++] =
                (rf_kind_source){file->path, {file->data, (size_t)(file->end - file->data)}};
    return rf_catalog_new(sources, count, err);
}

void rf_catalog_free(rf_catalog *catalog) {
    if (!catalog)
        return;
    size_t cursor = 0;
    for (composition *each; (each = rf_map_next(&catalog->compositions, &cursor));)
        rf_arena_free(&each->arena);
    rf_map_free(&catalog->compositions);
    rf_map_free(&catalog->by_id);
    rf_map_free(&catalog->definitions);
    rf_arena_free(&catalog->arena);
    free(catalog);
}

static const rf_kind *define_kind(rf_catalog *catalog, const rf_definition *definition,
                                  const rf_value *xrd, bool claim) {
    rf_kind fresh;
    if (!rf_kind_define(&catalog->arena, xrd, claim, &fresh))
        return NULL;
    fresh.definition = definition;
    rf_kind *kind = rf_map_get(&catalog->by_id, fresh.id);
    if (kind && !kind->definition) // this release has that kind, and an older one didn't
        return NULL;
    if (kind)
        *kind = fresh;
    else
        add(catalog, kind = rf_memdup(&catalog->arena, &fresh, sizeof fresh));
    return kind;
}

static void keep_composition(rf_catalog *catalog, const char *key, const char *manifest) {
    composition *it = rf_map_get(&catalog->compositions, key);
    if (!it) {
        it = RF_NEW(&catalog->arena, composition, 1);
        it->key = rf_strdup(&catalog->arena, key);
        rf_map_put(&catalog->compositions, it->key, it);
    }
    rf_arena_free(&it->arena);
    it->manifest = rf_json_read(&it->arena, manifest);
    const rf_value *ref = rf_at(it->manifest, "spec.compositeTypeRef");
    it->kind_id = rf_kind_id(&it->arena, rf_get_str(ref, "apiVersion"), rf_get_str(ref, "kind"));
}

const rf_value *rf_catalog_compositions(rf_arena *arena, const rf_catalog *catalog,
                                        const rf_kind *composite) {
    rf_value *found = rf_object(arena);
    size_t cursor = 0;
    for (const composition *each; (each = rf_map_next(&catalog->compositions, &cursor));)
        if (rf_eq(each->kind_id, composite->id))
            rf_set(arena, found, each->key, each->manifest);
    return found;
}

void rf_catalog_define(rf_catalog *catalog, const char *key, const char *manifest, int64_t rank) {
    if (rf_starts(key, RF_COMPOSITION_ID "/")) {
        keep_composition(catalog, key, manifest);
        return;
    }
    rf_definition *definition = rf_map_get(&catalog->definitions, key);
    if (!definition) {
        definition = RF_NEW(&catalog->arena, rf_definition, 1);
        definition->key = rf_strdup(&catalog->arena, key);
        rf_map_put(&catalog->definitions, definition->key, definition);
    }
    if (rank >= 0 && rank < definition->rank)
        return;
    definition->rank = rank;
    definition->gone = rf_blank(manifest);
    if (definition->gone || rf_eq(definition->manifest, manifest))
        return;
    const rf_value *xrd = rf_json_read(&catalog->arena, manifest);
    definition->manifest = rf_strdup(&catalog->arena, manifest);
    definition->spec = rf_get(xrd, "spec");
    definition->fault = rf_xrd_fault(&catalog->arena, manifest);
    definition->composite = define_kind(catalog, definition, xrd, false);
    definition->claim = definition->composite ? define_kind(catalog, definition, xrd, true) : NULL;
}

const rf_definition *rf_definition_at(const rf_catalog *catalog, const char *key) {
    const rf_definition *definition = rf_map_get(&catalog->definitions, key);
    return definition && !definition->gone ? definition : NULL;
}

bool rf_kind_is_gone(const rf_kind *kind) {
    const rf_definition *xrd = kind->definition;
    return xrd && (xrd->gone || (kind != xrd->composite && kind != xrd->claim));
}

bool rf_may_be_defined(const char *api_version) {
    static const char *const reserved[] = {"aws.upbound.io",
                                           "gcp.upbound.io",
                                           "m.upbound.io",
                                           "tf.crossplane.io",
                                           "jet.crossplane.io",
                                           "pkg.crossplane.io",
                                           "apiextensions.crossplane.io",
                                           "render.crossplane.io",
                                           "k8s.io"};
    const char *slash = api_version ? strchr(api_version, '/') : NULL;
    if (!slash || !memchr(api_version, '.', (size_t)(slash - api_version)))
        return false;
    for (size_t i = 0; i < RF_COUNT(reserved); i++) {
        size_t size = strlen(reserved[i]), group = (size_t)(slash - api_version);
        if (group >= size && memcmp(slash - size, reserved[i], size) == 0 &&
            (group == size || api_version[group - size - 1] == '.'))
            return false;
    }
    return true;
}

size_t rf_catalog_size(const rf_catalog *catalog) {
    return catalog->kinds.size / sizeof(rf_kind *);
}

const rf_kind *rf_catalog_at(const rf_catalog *catalog, size_t index) {
    const rf_kind *const *kinds = (const rf_kind *const *)(const void *)catalog->kinds.data;
    return index < rf_catalog_size(catalog) ? kinds[index] : NULL;
}

const rf_kind *rf_kind_of_key(const rf_catalog *catalog, const char *resource_key) {
    char id[LONGEST_ID + 1];
    size_t size = resource_key ? strcspn(resource_key, "/") : 0;
    if (size == 0 || size > LONGEST_ID)
        return NULL;
    memcpy(id, resource_key, size);
    id[size] = '\0';
    return rf_map_get(&catalog->by_id, id);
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
    return rf_map_get(&catalog->by_id, id);
}

static const rf_kind *local_kind(const rf_catalog *catalog, const char *api_version,
                                 const char *kind) {
    size_t size = strcspn(api_version, "/");
    rf_bytes parts[] = {rf_bytes_of(kind), {api_version, size}};
    const rf_kind *found = find(catalog, parts, RF_COUNT(parts));
    const char *version = api_version[size] ? api_version + size + 1 : api_version;
    if (!found || !found->local || rf_kind_is_gone(found))
        return NULL;
    return rf_eq(kind, found->name) && rf_has_str(found->versions, version) ? found : NULL;
}

const char *rf_kind_id(rf_arena *arena, const char *api_version, const char *kind) {
    const char *group = rf_bytes_of(api_version).data;
    return rf_lower(arena, rf_format(arena, "%s.%.*s", rf_bytes_of(kind).data,
                                     (int)strcspn(group, "/"), group));
}

bool rf_is_namespaced(const rf_kind *kind, const char *api_version) {
    return kind->scope == RF_SCOPE_BOTH ? strstr(api_version, ".m.upbound.io/") != NULL
                                        : kind->scope == RF_SCOPE_NAMESPACE;
}

const rf_kind *rf_kind_of_manifest(const rf_catalog *catalog, const char *api_version,
                                   const char *kind) {
    const rf_kind *local = api_version ? local_kind(catalog, api_version, kind) : NULL;
    if (local)
        return local;
    const char *dot = api_version ? strchr(api_version, '.') : NULL;
    const char *domain = dot ? strchr(dot + 1, '.') : NULL;
    const char *slash = domain ? strchr(domain, '/') : NULL;
    if (!slash)
        return NULL;
    const char *version = slash + 1;
    rf_bytes prefix = {api_version, (size_t)(domain - api_version)};
    rf_bytes parts[] = {rf_bytes_of(kind), prefix, rf_bytes_of("upbound.io")};
    const rf_kind *found = find(catalog, parts, RF_COUNT(parts));
    if (!found || strncmp(found->group, api_version, prefix.size) != 0)
        return NULL;
    // The legacy providers had versions of their own, and wrote VPC as Vpc.
    if (rf_starts(domain, ".tf.crossplane.io/") || rf_starts(domain, ".jet.crossplane.io/"))
        return rf_starts(version, "v1alpha") || rf_has_str(found->versions, version) ? found : NULL;
    bool namespaced = rf_starts(domain, ".m.upbound.io/");
    if (!rf_eq(kind, found->name) || !(namespaced || rf_starts(domain, ".upbound.io/")))
        return NULL;
    // The namespaced groups began again at v1beta1.
    bool served = rf_has_str(found->versions, version) || (namespaced && rf_eq(version, "v1beta1"));
    return served ? found : NULL;
}

const rf_kind *rf_kind_of_reference(const rf_catalog *catalog, const rf_kind *from,
                                    const char *to) {
    const char *dot = to ? strchr(to, '.') : NULL;
    if (!dot)
        return NULL;
    rf_bytes parts[] = {rf_bytes_of(dot + 1),
                        {to, (size_t)(dot - to)},
                        rf_bytes_of(from->cloud),
                        rf_bytes_of("upbound.io")};
    return find(catalog, parts, RF_COUNT(parts));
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
