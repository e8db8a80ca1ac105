// What to tell someone who names a kind that refold lacks. Services share names such as Cluster,
// so another kind is suggested only for a slip of the keyboard.
#include "engine/manifest/checker.h"
#include "refold/suggest.h"

#include <ctype.h>
#include <string.h>

// ecs and eks are one edit apart, and both exist.
enum { SHORTEST_MISSPELT_SERVICE = 6, LONGEST_QUOTE = 80 };

static const char *newest_api_version(rf_arena *arena, const rf_kind *kind) {
    return rf_format(arena, "%s%s%s", kind->group, *kind->group ? "/" : "",
                     rf_str(rf_end(kind->versions)[-1].value));
}

static const char *group_of(rf_arena *arena, const char *api_version) {
    const char *slash = strchr(api_version, '/');
    return rf_strndup(arena, api_version, slash ? (size_t)(slash - api_version) : 0);
}

static bool is_at_home(rf_arena *arena, const rf_kind *kind, const char *api_version) {
    if (kind->local)
        return rf_eq(kind->group, group_of(arena, api_version));
    return rf_starts(api_version, rf_format(arena, "%s.%s.", kind->service, kind->cloud));
}

static bool has_misspelt_home(rf_arena *arena, const rf_kind *kind, const char *api_version) {
    const char *group = strchr(api_version, '/') ? group_of(arena, api_version) : api_version;
    bool same_service =
        strcspn(group, ".") == strlen(kind->service) && rf_starts(group, kind->service);
    return rf_is_typo(group, kind->group) &&
           (kind->local || same_service || strcspn(group, ".") >= SHORTEST_MISSPELT_SERVICE);
}

// A rejection quotes no value, in case it is a secret in the wrong place. This much is no secret.
static bool looks_like_a_kind(const char *name) {
    for (const char *c = name; *c; c++)
        if (!isalnum((unsigned char)*c))
            return false;
    return isupper((unsigned char)*name);
}

void rf_refuse_kind(rf_checker *check, const rf_place *version_at, const rf_place *kind_at) {
    RF_SCRATCH(scratch);
    const char *api_version = version_at->node->text, *name = kind_at->node->text;
    const char *advice =
        rf_may_be_defined(api_version)
            ? "apply its CompositeResourceDefinition first, or along with it; if it is a "
              "provider's kind, refold doesn't have it yet"
            : "if upstream has it in this group, refold doesn't yet; `refold kinds` lists what it "
              "has";
    for (size_t i = 0; i < rf_catalog_size(check->set->catalog); i++) {
        if (!rf_is_typo(name, rf_catalog_name_at(check->set->catalog, i).name))
            continue;
        const rf_kind *kind = rf_catalog_at(check->set->catalog, i);
        if (rf_kind_is_gone(kind))
            continue;
        bool at_home = is_at_home(&scratch, kind, api_version);
        if (rf_eq(name, kind->name) &&
            (at_home || has_misspelt_home(&scratch, kind, api_version))) {
            rf_problem(check, version_at,
                       "refold has no %s in this group and version; did you mean %s?", name,
                       newest_api_version(&scratch, kind));
            return;
        }
        advice = at_home ? rf_format(&scratch, "did you mean %s?", kind->name) : advice;
    }
    bool shown = !check->discreet || looks_like_a_kind(name);
    rf_problem(check, kind_at, "unknown kind%s%s; %s", shown ? " " : "",
               shown ? rf_one_line(&scratch, name, LONGEST_QUOTE) : "", advice);
}
