// Crossplane's packages and their runtime settings. refold installs none and journals none, so each
// gets a warning that says what takes its place.
#include "engine/manifest/packages.h"

#include "engine/builtin/builtin.h"
#include "engine/catalog/upstream.h"

#include <string.h>

enum { LONGEST_QUOTE = 253 };

#define NOT_INSTALLED "is not installed: "

// The repository's last part: "provider-aws-s3" for "example.org/upbound/provider-aws-s3:v2".
static const char *package_name(rf_arena *arena, const rf_node *document) {
    const char *image = rf_node_text(rf_node_get(rf_node_get(document, "spec"), "package"));
    const char *slash = image ? strrchr(image, '/') : NULL;
    const char *name = slash ? slash + 1 : image;
    return name ? rf_one_line(arena, rf_strndup(arena, name, strcspn(name, ":@")), LONGEST_QUOTE)
                : "";
}

// How the API groups of a provider's kinds end, or NULL if it isn't one for AWS or GCP.
static const char *groups_of_provider(rf_arena *arena, const char *package) {
    static const char *const clouds[] = {"aws", "gcp"};
    for (size_t i = 0; i < RF_COUNT(clouds); i++) {
        const char *whole = rf_format(arena, "provider-%s", clouds[i]);
        if (rf_eq(package, whole) ||
            rf_eq(package, rf_format(arena, "provider-family-%s", clouds[i])) ||
            rf_eq(package, rf_format(arena, "provider-upjet-%s", clouds[i])))
            return rf_format(arena, ".%s.upbound.io", clouds[i]);
        if (rf_starts(package, whole) && package[strlen(whole)] == '-')
            return rf_format(arena, ".%s.%s.upbound.io", package + strlen(whole) + 1, clouds[i]);
    }
    return NULL;
}

static const char *about_provider(rf_arena *arena, const rf_catalog *catalog, const char *package) {
    if (rf_eq(package, "provider-kubernetes"))
        return NOT_INSTALLED "refold has its Object and ProviderConfigs built in";
    const char *groups = groups_of_provider(arena, package);
    size_t all = 0, supported = 0;
    for (const rf_kind_name *kind = rf_upstream_kinds(arena); groups && kind->name; kind++) {
        bool counts = rf_ends(kind->id, groups);
        all += counts;
        supported += counts && rf_kind_of_key(catalog, kind->id);
    }
    if (!supported)
        return rf_format(arena,
                         NOT_INSTALLED "refold has none of the kinds of %s, and refuses manifests "
                                       "of them; `refold kinds` lists what it has",
                         *package ? package : "this provider");
    return rf_format(arena,
                     NOT_INSTALLED "refold has %zu of upstream's %zu kinds in %s built in, and "
                                   "`refold kinds` lists them",
                     supported, all, groups + 1);
}

// Only a worker's flags say where a function runs, and they can't be seen from here.
static const char *about_function(rf_arena *arena, const char *name) {
    if (rf_builtin_for(rf_with(arena, NULL, "functionRef.name", rf_string(arena, name))))
        return NOT_INSTALLED "refold has it built in";
    return rf_format(arena,
                     NOT_INSTALLED "run it yourself, and give the worker its address with "
                                   "--function %s=HOST:PORT, unless its steps have the input of a "
                                   "built-in function",
                     name);
}

static const char *about(rf_arena *arena, const rf_catalog *catalog, const rf_node *document,
                         const char *kind, const char *name) {
    if (rf_eq(kind, "Provider"))
        return about_provider(arena, catalog, package_name(arena, document));
    if (rf_eq(kind, "Function"))
        return about_function(arena, name);
    if (rf_eq(kind, "Configuration") || rf_eq(kind, "Project"))
        return NOT_INSTALLED "apply its XRDs and Compositions as manifests, and those of the "
                             "Configurations that it depends on";
    if (rf_eq(kind, "DeploymentRuntimeConfig") || rf_eq(kind, "ControllerConfig"))
        return "has no effect: refold starts no pods, so give the worker or the function its "
               "credentials and settings yourself";
    if (rf_eq(kind, "ManagedResourceActivationPolicy"))
        return "has no effect: all of refold's kinds are always active";
    return "has no effect: refold installs no packages";
}

bool rf_skip_cluster_setup(rf_checker *check, const rf_node *document) {
    RF_SCRATCH(scratch);
    rf_place root = {.node = document}, kind_at = rf_place_of(&root, "kind");
    const char *api_version = rf_node_text(rf_node_get(document, "apiVersion"));
    const char *kind = rf_node_text(kind_at.node);
    if (rf_eq(api_version, "v1") && rf_eq(kind, "Namespace"))
        return !rf_is_composed_document(check->set, document);
    // Any other kind in such a group is a mistake. To skip it would let a prune delete its
    // resource.
    if (!kind || !rf_has_str(rf_package_kinds(&scratch, api_version), kind))
        return false;
    const char *name = rf_node_text(rf_node_get(rf_node_get(document, "metadata"), "name"));
    name = rf_blank(name) ? "NAME" : rf_one_line(&scratch, name, LONGEST_QUOTE);
    const char *words = check->set->reading == RF_READ_NAMES
                            ? "is skipped: refold installs no packages, so there is none to remove"
                            : about(&scratch, check->set->catalog, document, kind, name);
    rf_warn(
        check, &kind_at,
        rf_format(&scratch, "%s/%s %s", rf_one_line(&scratch, kind, LONGEST_QUOTE), name, words));
    check->set->packages++;
    return true;
}
