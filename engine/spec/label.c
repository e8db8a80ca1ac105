// Names resources in messages, so that namesakes of different kinds can be told apart.
#include "engine/spec/label.h"

#include "engine/spec/key_parts.h"

#include <string.h>
#include <strings.h>

// The length of the fewest whole labels of `id` that `other` doesn't start with.
static size_t distinct_length(const char *id, const char *other) {
    size_t same = 0;
    while (id[same] && id[same] == other[same])
        same++;
    same += id[same] == '.';
    return same + strcspn(id + same, ".");
}

const char *rf_kind_word_among(rf_arena *arena, const rf_kind *kind, const rf_kind *const *others) {
    size_t start = strcspn(kind->id, "."), end = start;
    for (; *others; others++) {
        bool is_namesake = *others != kind && !strcasecmp((*others)->name, kind->name);
        size_t length = is_namesake ? distinct_length(kind->id, (*others)->id) : 0;
        end = length > end ? length : end;
    }
    return rf_format(arena, "%s%.*s", kind->name, (int)(end - start), kind->id + start);
}

const char *rf_kind_word(rf_arena *arena, const rf_catalog *catalog, const rf_state *state,
                         const char *key) {
    const rf_kind *kind = rf_kind_of_key(catalog, key);
    if (!kind || !state)
        return kind ? kind->name : NULL;
    RF_SCRATCH(scratch);
    const char *namespace = rf_key_namespace(&scratch, key);
    const rf_kind *const *named = rf_kinds_named(&scratch, catalog, rf_lower(&scratch, kind->name));
    size_t count = 0;
    while (named[count])
        count++;
    const rf_kind **namesakes = RF_NEW(&scratch, const rf_kind *, count + 1), **last = namesakes;
    for (; *named; named++)
        if (*named != kind &&
            rf_resource_find(state, rf_resource_key(&scratch, *named, namespace, rf_key_name(key))))
            *last++ = *named;
    return rf_kind_word_among(arena, kind, namesakes);
}

const char *rf_distinct_label(rf_arena *arena, const rf_catalog *catalog, const rf_state *state,
                              const char *key) {
    const char *word = rf_kind_word(arena, catalog, state, key);
    return word ? rf_format(arena, "%s%s", word, key + strcspn(key, "/")) : rf_strdup(arena, key);
}
