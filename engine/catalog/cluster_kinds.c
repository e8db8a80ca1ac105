#include "engine/catalog/cluster_kinds.h"

#include "engine/catalog/cluster_groups.h"
#include "engine/catalog/store.h"
#include "engine/catalog/upstream.h"
#include "refold/cluster_object.h"
#include "refold/suggest.h"

#include <ctype.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

// Even a rejected manifest may make a kind. The limit doesn't apply to the kinds in the log.
enum { MOST_KINDS = 10000, LONGEST_KIND = 63, LONGEST_ID = 253 };

typedef struct {
    rf_kind kind; // first, so that a pointer to it is one to the whole
    bool in_log;
} made_kind;

typedef struct {
    const char *source, *pattern;
} delegation;

struct rf_cluster_kinds {
    pthread_mutex_t lock; // of the next two, which grow even through a const catalogue
    rf_arena arena;
    rf_map by_id;
    rf_map delegations; // by source
};

void rf_cluster_kinds_init(rf_catalog *catalog) {
    catalog->cluster = rf_heap_alloc(sizeof *catalog->cluster);
    pthread_mutex_init(&catalog->cluster->lock, NULL);
}

void rf_cluster_kinds_free(rf_catalog *catalog) {
    pthread_mutex_destroy(&catalog->cluster->lock);
    rf_map_free(&catalog->cluster->by_id);
    rf_map_free(&catalog->cluster->delegations);
    rf_arena_free(&catalog->cluster->arena);
    free(catalog->cluster);
}

void rf_catalog_delegate(rf_catalog *catalog, const char *source, const char *pattern) {
    delegation *known = rf_map_get(&catalog->cluster->delegations, source);
    if (!known) {
        known = RF_NEW(&catalog->arena, delegation, 1);
        known->source = rf_strdup(&catalog->arena, source);
        rf_map_put(&catalog->cluster->delegations, known->source, known);
    }
    if (!rf_eq(known->pattern, pattern))
        known->pattern = rf_strdup(&catalog->arena, pattern);
}

// Whether some XRD defines kinds in the group, or in one that is spelt almost the same.
static bool is_near_xrd_group(const rf_catalog *catalog, const char *group) {
    size_t cursor = 0;
    for (const rf_definition *each; (each = rf_map_next(&catalog->definitions, &cursor));)
        if (!each->gone && each->composite && rf_is_typo(group, each->composite->group))
            return true;
    return false;
}

// A * leaves out the groups of XRDs, where an unknown kind is most likely a mistake.
static bool is_delegated(const rf_catalog *catalog, const char *group) {
    size_t cursor = 0;
    for (const delegation *each; (each = rf_map_next(&catalog->cluster->delegations, &cursor));)
        if (!rf_blank(each->pattern) && rf_group_matches(each->pattern, group) &&
            (rf_eq(each->pattern, group) || !is_near_xrd_group(catalog, group)))
            return !rf_is_reserved_group(group);
    return false;
}

bool rf_is_delegated(const rf_catalog *catalog, const char *api_version) {
    RF_SCRATCH(scratch);
    return is_delegated(catalog, rf_group_of(&scratch, api_version));
}

// A kind as a manifest names it.
typedef struct {
    const char *name, *version;
    const char *group, *id; // of the cluster-scoped form, if upstream's list covers the group
    bool listed;            // upstream's list covers the group
} naming;

static naming naming_of(rf_arena *arena, const char *api_version, const char *name) {
    const char *group = rf_group_of(arena, api_version), *slash = strchr(api_version, '/');
    const char *listed = rf_upstream_group(arena, group);
    group = listed ? listed : group;
    return (naming){name, slash ? slash + 1 : api_version, group, rf_kind_id(arena, group, name),
                    listed != NULL};
}

static bool is_well_formed(const naming *named, const char *api_version) {
    for (const char *c = named->name; *c; c++)
        if (!isalnum((unsigned char)*c))
            return false;
    const char *version = named->version;
    return isupper((unsigned char)*named->name) && strlen(named->name) <= LONGEST_KIND &&
           strlen(named->id) <= LONGEST_ID && rf_is_group_pattern(named->group) &&
           !strchr(named->group, '*') && rf_eq(named->group, "v1") == !strchr(api_version, '/') &&
           islower((unsigned char)*version) &&
           !version[strspn(version, "abcdefghijklmnopqrstuvwxyz0123456789-")];
}

static bool is_secret_copy(const naming *named) {
    return rf_eq(named->id, RF_SECRET_COPY_ID) && rf_eq(named->name, RF_SECRET_COPY);
}

// Whether a cluster may have a kind of this name, as far as refold's lists can tell.
static bool may_exist(const naming *named) {
    RF_SCRATCH(scratch);
    const rf_value *own = rf_kubernetes_kinds(&scratch, named->group);
    if (!named->listed)
        return own ? rf_has_str(own, named->name) : !rf_is_reserved_group(named->group);
    const rf_kind_name *upstream = rf_upstream_kind(&scratch, named->id);
    return upstream && rf_eq(upstream->name, named->name);
}

bool rf_may_be_delegated(const rf_catalog *catalog, const char *api_version, const char *kind) {
    RF_SCRATCH(scratch);
    naming named = naming_of(&scratch, api_version, kind);
    const rf_kind *known = rf_kind_of_id(catalog, named.id);
    return is_well_formed(&named, api_version) && (!known || known->in_cluster) &&
           may_exist(&named);
}

static rf_scope scope_of(const naming *named) {
    RF_SCRATCH(scratch);
    if (named->listed)
        return RF_SCOPE_BOTH;
    if (rf_is_cluster_scoped(rf_eq(named->group, "v1") ? "" : named->group, named->name))
        return RF_SCOPE_CLUSTER;
    if (rf_kubernetes_kinds(&scratch, named->group) || is_secret_copy(named))
        return RF_SCOPE_NAMESPACE;
    if (!rf_is_provider_group(named->group))
        return RF_SCOPE_UNKNOWN;
    if (!strstr(named->group, ".m."))
        return RF_SCOPE_CLUSTER;
    return rf_eq(named->name, "ClusterProviderConfig") ? RF_SCOPE_CLUSTER : RF_SCOPE_NAMESPACE;
}

static void set_names(rf_arena *arena, rf_kind *kind, const naming *named) {
    rf_value *versions = rf_list(arena);
    rf_push(arena, versions, rf_string(arena, rf_strdup(arena, named->version)));
    kind->name = rf_strdup(arena, named->name);
    kind->versions = versions;
}

static made_kind *make(rf_arena *arena, const rf_kind *object, const naming *named) {
    RF_SCRATCH(scratch);
    const rf_kind_name *upstream = named->listed ? rf_upstream_kind(&scratch, named->id) : NULL;
    made_kind *made = RF_NEW(arena, made_kind, 1);
    rf_kind *kind = &made->kind;
    *kind = *object;
    set_names(arena, kind, named);
    kind->in_cluster = true;
    kind->plural =
        upstream ? rf_strdup(arena, upstream->plural) : rf_usual_plural(arena, kind->name);
    kind->short_names = NULL;
    kind->group = rf_eq(named->group, "v1") ? "" : rf_strdup(arena, named->group);
    kind->id = kind->namespaced_id = rf_strdup(arena, named->id);
    kind->scope = scope_of(named);
    kind->about = is_secret_copy(named) ? "A composed Secret's copy in the workers' cluster."
                                        : "A kind of the workers' cluster, which has its fields.";
    if (!named->listed)
        return made;
    kind->namespaced_id = rf_format(arena, "%.*s.m.upbound.io",
                                    (int)(strlen(kind->id) - strlen(".upbound.io")), kind->id);
    kind->references = rf_upstream_references(arena, named->group, named->name);
    return made;
}

static made_kind *find(const rf_catalog *catalog, const char *id) {
    pthread_mutex_lock(&catalog->cluster->lock);
    made_kind *made = rf_map_get(&catalog->cluster->by_id, id);
    pthread_mutex_unlock(&catalog->cluster->lock);
    return made;
}

// NULL if the catalogue lacks Object, or if it has `most` of these kinds already.
static made_kind *find_or_make(const rf_catalog *catalog, const naming *named, size_t most) {
    struct rf_cluster_kinds *all = catalog->cluster;
    const rf_kind *object = rf_defined_kind(catalog, "object." RF_KUBERNETES_GROUP);
    pthread_mutex_lock(&all->lock);
    made_kind *made = rf_map_get(&all->by_id, named->id);
    if (!made && object && all->by_id.count < most) {
        made = make(&all->arena, object, named);
        rf_map_put(&all->by_id, made->kind.id, made);
        rf_map_put(&all->by_id, made->kind.namespaced_id, made);
    }
    pthread_mutex_unlock(&all->lock);
    return made;
}

static const char *without_last_label(rf_arena *arena, const char *group) {
    const char *dot = strrchr(group, '.');
    return dot ? rf_strndup(arena, group, (size_t)(dot - group)) : group;
}

// Any other likeness may be chance: many operators have a Cluster or a Certificate.
const char *rf_group_meant(rf_arena *arena, const rf_catalog *catalog, const char *group,
                           const char *kind) {
    const char *own_name = NULL, *stem = without_last_label(arena, group);
    size_t cursor = 0;
    for (const rf_definition *each; (each = rf_map_next(&catalog->definitions, &cursor));) {
        const rf_kind *composite = each->gone ? NULL : each->composite;
        if (composite && rf_eq(composite->name, kind) && !rf_eq(composite->group, group) &&
            rf_eq(without_last_label(arena, composite->group), stem))
            return composite->group;
    }
    const char *own = rf_kubernetes_group_with(arena, rf_lower(arena, kind), &own_name);
    if (!own || rf_eq(own, group) || !rf_eq(own_name, kind))
        return NULL;
    bool has_no_crds = !strchr(group, '.') || rf_kubernetes_kinds(arena, group);
    return has_no_crds || rf_is_typo(group, own) || rf_eq(without_last_label(arena, own), stem)
               ? own
               : NULL;
}

const char *rf_delegation_near(const rf_catalog *catalog, const char *group) {
    size_t cursor = 0;
    for (const delegation *each; (each = rf_map_next(&catalog->cluster->delegations, &cursor));)
        if (!rf_blank(each->pattern) && !rf_eq(each->pattern, group) &&
            rf_is_typo(group, each->pattern))
            return each->pattern;
    return NULL;
}

// Whether a Composition may use the kind though its group isn't delegated.
static bool is_plain(const rf_catalog *catalog, const naming *named) {
    RF_SCRATCH(scratch);
    return rf_kubernetes_kinds(&scratch, named->group) ||
           !(rf_is_provider_group(named->group) || is_near_xrd_group(catalog, named->group) ||
             rf_group_meant(&scratch, catalog, named->group, named->name));
}

const rf_kind *rf_cluster_kind(const rf_catalog *catalog, const char *api_version,
                               const char *name) {
    RF_SCRATCH(scratch);
    if (!api_version || !name)
        return NULL;
    naming named = naming_of(&scratch, api_version, name);
    if (!is_well_formed(&named, api_version))
        return NULL;
    const rf_kind *known = rf_kind_of_id(catalog, named.id);
    if (known && !known->in_cluster)
        return NULL;
    if (known && ((const made_kind *)known)->in_log) // an id is in lower case, and a name isn't
        return rf_eq(known->name, name) || may_exist(&named) ? known : NULL;
    bool allowed = is_secret_copy(&named) ||
                   ((is_plain(catalog, &named) || rf_is_delegated(catalog, api_version)) &&
                    ((known && rf_eq(known->name, name)) || may_exist(&named)));
    const made_kind *made = allowed ? find_or_make(catalog, &named, MOST_KINDS) : NULL;
    return made ? &made->kind : NULL;
}

const rf_kind *rf_cluster_kind_of_id(const rf_catalog *catalog, const char *id, bool in_log) {
    const made_kind *made = find(catalog, id);
    return made && (made->in_log || !in_log) ? &made->kind : NULL;
}

void rf_catalog_learn_cluster_kind(rf_catalog *catalog, const char *api_version, const char *kind) {
    RF_SCRATCH(scratch);
    if (!api_version || !kind)
        return;
    naming named = naming_of(&scratch, api_version, kind);
    made_kind *made =
        is_well_formed(&named, api_version) ? find_or_make(catalog, &named, SIZE_MAX) : NULL;
    if (!made || made->in_log)
        return;
    made->in_log = true;
    set_names(&catalog->arena, &made->kind, &named);
    rf_buf_add(&catalog->added_kinds, (const void *)&(rf_kind *){&made->kind}, sizeof(rf_kind *));
}

const rf_kind *rf_kubernetes_kind_named(const rf_catalog *catalog, const char *word) {
    RF_SCRATCH(scratch);
    const char *name = rf_lower(&scratch, rf_strndup(&scratch, word, strcspn(word, ".")));
    const char *group = rf_kubernetes_group_with(&scratch, name, &name);
    if (!group)
        return NULL;
    return rf_cluster_kind(catalog,
                           rf_eq(group, "v1") ? group : rf_format(&scratch, "%s/v1", group), name);
}

bool rf_is_kubernetes_kind(const rf_kind *kind) {
    RF_SCRATCH(scratch);
    return kind->in_cluster && rf_kubernetes_kinds(&scratch, strchr(kind->id, '.') + 1);
}

bool rf_kind_is_certain(const rf_catalog *catalog, const rf_kind *kind) {
    return !kind->in_cluster || ((const made_kind *)kind)->in_log ||
           kind->scope != RF_SCOPE_UNKNOWN || is_delegated(catalog, kind->group);
}
