// The problem to report when a manifest names a kind that the catalogue lacks. Many services share
// names such as Cluster, so a kind of another group is suggested only if the group looks mistyped.
#include "engine/manifest/checker.h"

#include "engine/catalog/cluster_groups.h"
#include "engine/catalog/cluster_kinds.h"
#include "engine/catalog/upstream.h"
#include "refold/cluster_object.h"
#include "refold/suggest.h"

#include <ctype.h>
#include <string.h>

// Short names of services are not taken for typos: ecs and eks are one edit apart, and both exist.
enum { SHORTEST_MISSPELT_SERVICE = 6, LONGEST_QUOTE = 80 };

static const char *newest_api_version(rf_arena *arena, const rf_kind *kind) {
    return rf_format(arena, "%s%s%s", kind->group, *kind->group ? "/" : "",
                     rf_str(rf_end(kind->versions)[-1].value));
}

static const char *group_of(rf_arena *arena, const char *api_version) {
    const char *slash = strchr(api_version, '/');
    return rf_strndup(arena, api_version, slash ? (size_t)(slash - api_version) : 0);
}

static bool is_in_group(rf_arena *arena, const rf_kind *kind, const char *api_version) {
    if (kind->local || rf_is_cluster_kind(kind))
        return rf_eq(kind->group, group_of(arena, api_version));
    return rf_starts(api_version, rf_format(arena, "%s.%s.", kind->service, kind->cloud));
}

static bool is_in_misspelt_group(rf_arena *arena, const rf_kind *kind, const char *api_version) {
    const char *group = strchr(api_version, '/') ? group_of(arena, api_version) : api_version;
    bool same_service =
        strcspn(group, ".") == strlen(kind->service) && rf_starts(group, kind->service);
    return rf_is_typo(group, kind->group) &&
           (kind->local || same_service || strcspn(group, ".") >= SHORTEST_MISSPELT_SERVICE);
}

// The catalogue's kinds that the manifest may have meant. Either may be NULL.
typedef struct {
    const rf_kind *same_name;    // the name is right, so the apiVersion is wrong
    const rf_kind *similar_name; // in the manifest's group
} near_kinds;

static near_kinds find_near_kinds(rf_arena *arena, const rf_catalog *catalog,
                                  const char *api_version, const char *name) {
    near_kinds near = {0};
    for (size_t i = 0; i < rf_catalog_size(catalog) && !near.same_name; i++) {
        if (!rf_is_typo(name, rf_catalog_name_at(catalog, i).name))
            continue;
        const rf_kind *kind = rf_catalog_at(catalog, i);
        if (rf_kind_is_gone(kind) || kind->in_cluster)
            continue;
        bool in_group = is_in_group(arena, kind, api_version);
        if (rf_eq(name, kind->name) && (in_group || is_in_misspelt_group(arena, kind, api_version)))
            near.same_name = kind;
        else if (in_group)
            near.similar_name = kind;
    }
    return near;
}

static bool is_unsupported(const rf_catalog *catalog, const rf_kind_name *upstream) {
    return !rf_kind_of_key(catalog, upstream->id);
}

// Advice for a kind that neither refold nor upstream has, in one of upstream's AWS or GCP groups.
static const char *suggest_upstream_kind(rf_arena *arena, const rf_catalog *catalog,
                                         const char *group, const char *name) {
    for (const rf_kind_name *kind = rf_upstream_kinds(arena); kind->name; kind++) {
        bool near = rf_eq(group, kind->group)
                        ? rf_is_typo(name, kind->name)
                        : rf_eq(name, kind->name) && rf_is_typo(group, kind->group);
        if (near)
            return rf_format(arena, "did you mean %s in %s%s?", kind->name, kind->group,
                             is_unsupported(catalog, kind) ? ", which refold doesn't support yet"
                                                           : "");
    }
    return "`refold kinds` lists those that refold supports";
}

static const char *advice_for_unknown(rf_arena *arena, const rf_catalog *catalog,
                                      const char *api_version, const char *name,
                                      const rf_kind *similar) {
    const char *group = rf_upstream_group(arena, group_of(arena, api_version));
    const char *hint = similar ? rf_format(arena, "did you mean %s?", similar->name) : NULL;
    if (group)
        return rf_format(arena, RF_NO_SUCH_KIND "; %s",
                         hint ? hint : suggest_upstream_kind(arena, catalog, group, name));
    if (hint)
        return hint;
    const char *written = rf_group_of(arena, api_version);
    const char *meant = rf_group_meant(arena, catalog, written, name);
    if (meant)
        return rf_eq(meant, "v1") ? "did you mean the apiVersion v1?"
                                  : rf_format(arena, "did you mean the group %s?", meant);
    const char *delegated = rf_delegation_near(catalog, written);
    if (delegated)
        return rf_format(arena, "its group is not quite %s, which is delegated", delegated);
    const rf_value *own = rf_kubernetes_kinds(arena, written);
    if (own && rf_has_str(own, name))
        return "refold applies it to a cluster only as part of a composite";
    if (own)
        return rf_format(arena, "Kubernetes has none in this group%s",
                         rf_hint(arena, name, own, ""));
    // refold has no list of other providers' kinds, so it can't say whether this one exists.
    return rf_may_be_defined(api_version)
               ? "apply its CompositeResourceDefinition first, or along with it; if it is a "
                 "provider's kind, refold doesn't have it yet"
               : "refold doesn't support it in this group; `refold kinds` lists what it has";
}

static bool only_upstream_has(rf_arena *arena, const rf_catalog *catalog, const char *api_version,
                              const char *name) {
    const char *group = rf_upstream_group(arena, group_of(arena, api_version));
    const rf_kind_name *kind =
        group ? rf_upstream_kind(arena, rf_kind_id(arena, group, name)) : NULL;
    return kind && rf_eq(kind->name, name) && is_unsupported(catalog, kind);
}

// A journalled rejection must not quote values, in case one is a secret in the wrong place. A word
// in PascalCase is safe to quote.
static bool looks_like_a_kind(const char *name) {
    for (const char *c = name; *c; c++)
        if (!isalnum((unsigned char)*c))
            return false;
    return isupper((unsigned char)*name);
}

void rf_refuse_kind(rf_checker *check, const rf_place *version_at, const rf_place *kind_at) {
    RF_SCRATCH(scratch);
    const rf_catalog *catalog = check->set->catalog;
    const char *api_version = version_at->node->text, *name = kind_at->node->text;
    const char *advice = RF_NOT_SUPPORTED_YET;
    bool mistyped = false;
    if (!only_upstream_has(&scratch, catalog, api_version, name)) {
        near_kinds near = find_near_kinds(&scratch, catalog, api_version, name);
        if (near.same_name) {
            rf_problem(check, version_at,
                       "refold has no %s in this group and version; did you mean %s?", name,
                       newest_api_version(&scratch, near.same_name));
            return;
        }
        advice = advice_for_unknown(&scratch, catalog, api_version, name, near.similar_name);
        mistyped = near.similar_name != NULL;
    }
    if (rf_may_be_delegated(catalog, api_version, name) && !mistyped)
        advice = rf_format(&scratch, "%s; a worker with --delegate leaves it to a cluster", advice);
    bool shown = !check->discreet || looks_like_a_kind(name);
    rf_problem(check, kind_at, "unknown kind%s%s; %s", shown ? " " : "",
               shown ? rf_one_line(&scratch, name, LONGEST_QUOTE) : "", advice);
}
