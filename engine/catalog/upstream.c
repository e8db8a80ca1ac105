// Reads the list of upstream's kinds, and explains a command line's unknown KIND.
#include "engine/catalog/upstream.h"

#include "engine/catalog/index.h"
#include "refold/files.h"
#include "refold/suggest.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

// Splits a line such as "ec2.aws.upbound.io AMI AMICopy/amicopies" in place.
static void add_group(rf_buf *kinds, char *line) {
    rf_arena *arena = kinds->arena;
    const char *group = strsep(&line, " ");
    while (line) {
        char *plural = strsep(&line, " ");
        const char *name = strsep(&plural, "/"), *lower = rf_lower(arena, name);
        rf_kind_name kind = {name, plural ? plural : rf_format(arena, "%ss", lower), group,
                             rf_format(arena, "%s.%s", lower, group)};
        rf_buf_add(kinds, &kind, sizeof kind);
    }
}

const rf_kind_name *rf_upstream_kinds(rf_arena *arena) {
    static const char *const files[] = {"upstream/aws.txt", "upstream/gcp.txt"};
    rf_buf kinds = {.arena = arena};
    for (size_t i = 0; i < RF_COUNT(files); i++) {
        for (char *rest = rf_strdup(arena, rf_file_find(files[i]).data); rest;) {
            char *line = strsep(&rest, "\n");
            if (*line != '#')
                add_group(&kinds, line);
        }
    }
    rf_buf_add(&kinds, &(rf_kind_name){0}, sizeof(rf_kind_name));
    return (const void *)kinds.data;
}

const rf_kind_name *rf_upstream_kind(rf_arena *arena, const char *id) {
    for (const rf_kind_name *kind = rf_upstream_kinds(arena); kind->name; kind++)
        if (rf_eq(kind->id, id))
            return kind;
    return NULL;
}

const char *rf_upstream_group(rf_arena *arena, const char *group) {
    if (rf_ends(group, ".m.upbound.io"))
        group = rf_format(arena, "%.*s.upbound.io", (int)(strlen(group) - strlen(".m.upbound.io")),
                          group);
    return rf_ends(group, ".aws.upbound.io") || rf_ends(group, ".gcp.upbound.io") ? group : NULL;
}

// Whether the word names the kind, as "queue", "queues.sqs" and "queue.sqs.aws" do: the kind's name
// or plural, optionally followed by the first labels of its group. A version (v1beta1) and the "m"
// of a namespaced group are skipped.
static bool word_names(const char *word, const rf_kind_name *kind) {
    RF_SCRATCH(scratch);
    char *typed = rf_strdup(&scratch, word), *group = rf_strdup(&scratch, kind->group);
    const char *name = strsep(&typed, ".");
    if (strcasecmp(name, kind->name) != 0 && !rf_eq(name, kind->plural))
        return false;
    while (typed) {
        const char *label = strsep(&typed, ".");
        bool skipped = rf_eq(label, "m") || (label[0] == 'v' && isdigit((unsigned char)label[1]));
        if (!skipped && !rf_eq(label, strsep(&group, ".")))
            return false;
    }
    return true;
}

static bool is_supported(const rf_catalog *catalog, const rf_kind_name *kind) {
    const rf_kind_index *index = rf_catalog_index(catalog);
    size_t cursor = 0, position = 0;
    return rf_index_next(index, &index->by_id, kind->id, &cursor, &position);
}

static void add_spellings(rf_arena *arena, rf_value *spellings, rf_kind_name kind) {
    rf_push(arena, spellings, rf_string(arena, rf_lower(arena, kind.name)));
    rf_push(arena, spellings, rf_string(arena, kind.plural));
    rf_push(arena, spellings, rf_string(arena, kind.id));
}

// The manual and the kinds' files name a kind as SERVICE.Kind, such as sqs.Queue, but a command
// takes queue.sqs. Returns advice for a user who typed one of upstream's kinds as SERVICE.Kind, and
// NULL for any other word.
static const char *advice_on_order(rf_arena *arena, const rf_catalog *catalog, const char *word) {
    const char *dot = strchr(word, '.');
    if (!dot)
        return NULL;
    const char *swapped = rf_format(arena, "%s.%.*s", dot + 1, (int)(dot - word), word);
    const char *advice = NULL;
    for (const rf_kind_name *kind = rf_upstream_kinds(arena); kind->name; kind++) {
        if (!word_names(swapped, kind))
            continue;
        if (is_supported(catalog, kind))
            return rf_format(arena, "write the kind before its service, as in %s", swapped);
        advice = RF_NOT_SUPPORTED_YET;
    }
    return advice;
}

// Kinds that only install software in a cluster, or configure that.
static const struct {
    const char *name, *plural, *group;
} packages[] = {
    {"Provider", "providers", "pkg.crossplane.io"},
    {"ProviderRevision", "providerrevisions", "pkg.crossplane.io"},
    {"Function", "functions", "pkg.crossplane.io"},
    {"FunctionRevision", "functionrevisions", "pkg.crossplane.io"},
    {"Configuration", "configurations", "pkg.crossplane.io"},
    {"ConfigurationRevision", "configurationrevisions", "pkg.crossplane.io"},
    {"DeploymentRuntimeConfig", "deploymentruntimeconfigs", "pkg.crossplane.io"},
    {"ControllerConfig", "controllerconfigs", "pkg.crossplane.io"},
    {"ImageConfig", "imageconfigs", "pkg.crossplane.io"},
    {"Lock", "locks", "pkg.crossplane.io"},
    {"Provider", "providers", "meta.pkg.crossplane.io"},
    {"Function", "functions", "meta.pkg.crossplane.io"},
    {"Configuration", "configurations", "meta.pkg.crossplane.io"},
    {"Project", "projects", "meta.dev.upbound.io"},
    {"ManagedResourceActivationPolicy", "managedresourceactivationpolicies",
     "apiextensions.crossplane.io"},
};

const rf_value *rf_package_kinds(rf_arena *arena, const char *api_version) {
    rf_value *names = rf_list(arena);
    for (size_t i = 0; i < RF_COUNT(packages); i++)
        if (rf_starts(api_version, packages[i].group) &&
            api_version[strlen(packages[i].group)] == '/')
            rf_push(arena, names, rf_string(arena, packages[i].name));
    return names;
}

static bool names_package(const char *word) {
    for (size_t i = 0; i < RF_COUNT(packages); i++) {
        rf_kind_name kind = {
            .name = packages[i].name, .plural = packages[i].plural, .group = packages[i].group};
        if (word_names(word, &kind))
            return true;
    }
    return false;
}

const char *rf_advice_on_kind_word(rf_arena *arena, const rf_catalog *catalog, const char *word) {
    const char *lower = rf_lower(arena, word);
    rf_value *supported = rf_list(arena), *unsupported = rf_list(arena);
    for (size_t i = 0; i < rf_catalog_size(catalog); i++)
        add_spellings(arena, supported, rf_catalog_name_at(catalog, i));
    for (const rf_kind_name *kind = rf_upstream_kinds(arena); kind->name; kind++) {
        if (is_supported(catalog, kind))
            continue;
        if (word_names(lower, kind))
            return RF_NOT_SUPPORTED_YET;
        add_spellings(arena, unsupported, *kind);
    }
    if (names_package(lower))
        return "refold installs no packages, so the log has none; `refold validate -f` says what "
               "takes the place of each";
    const char *advice = advice_on_order(arena, catalog, lower);
    if (advice)
        return advice;
    const char *meant = rf_suggest(lower, supported);
    if (meant)
        return rf_format(arena, RF_NO_SUCH_KIND "; did you mean %s?", meant);
    meant = rf_suggest(lower, unsupported);
    return meant ? rf_format(arena,
                             RF_NO_SUCH_KIND "; did you mean %s, which refold doesn't support yet?",
                             meant)
                 : RF_NO_SUCH_KIND "; `refold kinds` lists them";
}
