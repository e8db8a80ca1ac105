// Gathers the revisions of all Compositions, and picks those that a search asks for.
#include "engine/query/revisions.h"

#include "engine/base/phrases.h"
#include "engine/state/composite.h"
#include "engine/state/revisions.h"
#include "refold/secret.h"

#include <inttypes.h>

const rf_value *rf_revision_followers(rf_arena *arena, const rf_state *state) {
    rf_value *counts = rf_object(arena);
    for (size_t i = 0; i < state->resource_count; i++) {
        RF_SCRATCH(scratch);
        const rf_value *status = rf_composite_status(&scratch, state->resources[i]);
        const char *name = rf_str(rf_at(status, "compositionRevisionRef.name"));
        if (name && !rf_get(status, "resourceRef")) // a claim repeats its composite's status
            rf_set(arena, counts, rf_strdup(arena, name),
                   rf_number(arena, rf_num(rf_get(counts, name)) + 1));
    }
    return counts;
}

// An object whose keys sort the revisions by Composition and number.
static const rf_value *all_revisions(const rf_search *search, const rf_state *state) {
    rf_arena *arena = search->arena;
    const rf_value *followers = rf_revision_followers(arena, state);
    rf_value *all = rf_object(arena);
    for (size_t i = 0; i < state->resource_count; i++) {
        const rf_resource *resource = state->resources[i];
        for (const rf_revision *each = resource->revisions; each; each = each->older) {
            double count = rf_num(rf_get(followers, rf_revision_name(arena, resource, each)));
            const rf_value *manifest = rf_with(arena, rf_revision_manifest(arena, resource, each),
                                               "status.composites", rf_number(arena, count));
            rf_set(arena, all, rf_format(arena, "%s %020" PRId64, resource->key, each->number),
                   rf_redacted_value(arena, manifest));
        }
    }
    return all;
}

static const rf_value *find_named(rf_arena *arena, const rf_value *all, const char *name,
                                  rf_value *missing) {
    rf_value *names = rf_list(arena);
    RF_EACH(each, all) {
        const rf_value *own = rf_at(each->value, "metadata.name");
        if (rf_eq(rf_str(own), name))
            return each->value;
        rf_push(arena, names, own);
    }
    const char *hint =
        rf_did_you_mean(arena, name, names, "`refold get compositionrevisions` lists them");
    rf_push(
        arena, missing,
        rf_string(arena, rf_format(arena, "CompositionRevision \"%s\" not found; %s", name, hint)));
    return NULL;
}

const rf_value *rf_find_revisions(const rf_search *search, const rf_state *state,
                                  rf_value *missing) {
    rf_arena *arena = search->arena;
    const rf_value *all = all_revisions(search, state);
    rf_value *found = rf_list(arena);
    for (size_t i = 0; search->named && i < search->count; i++)
        rf_push(arena, found, find_named(arena, all, search->targets[i].name, missing));
    RF_EACH(each, search->named ? NULL : all)
        if (rf_selector_matches(search->selector, rf_at(each->value, "metadata.labels")))
            rf_push(arena, found, each->value);
    return found;
}
