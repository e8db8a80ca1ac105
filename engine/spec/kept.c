// Carries a patch's pause or protection over to later manifests.
#include "engine/spec/kept.h"

#include <string.h>

#define ANNOTATIONS "metadata.annotations"

static const char *const keepable[] = {RF_PAUSE_ANNOTATION, RF_PROTECT_ANNOTATION};

bool rf_can_be_kept(const char *annotation) {
    for (size_t i = 0; i < RF_COUNT(keepable); i++)
        if (rf_eq(annotation, keepable[i]))
            return true;
    return false;
}

bool rf_is_kept(const rf_value *manifest, const char *annotation) {
    const rf_value *annotations = rf_at(manifest, ANNOTATIONS);
    const char *kept = rf_get_str(annotations, RF_KEPT);
    return kept && rf_can_be_kept(annotation) && strstr(kept, annotation) &&
           rf_eq(rf_get_str(annotations, annotation), "true");
}

bool rf_may_have_kept(const char *manifest) {
    return manifest && strstr(manifest, "\"" RF_KEPT "\"");
}

const rf_value *rf_mark_kept(rf_arena *arena, const rf_value *manifest, const char *annotation,
                             bool kept) {
    rf_buf list = {.arena = arena};
    for (size_t i = 0; i < RF_COUNT(keepable); i++)
        if (rf_eq(keepable[i], annotation) ? kept : rf_is_kept(manifest, keepable[i]))
            rf_buf_format(&list, "%s%s", list.size ? "," : "", keepable[i]);
    rf_value *annotations = rf_edit(arena, rf_at(manifest, ANNOTATIONS));
    rf_set_str(arena, annotations, RF_KEPT, list.size ? rf_buf_text(&list) : NULL);
    return rf_with(arena, manifest, ANNOTATIONS, annotations);
}

const rf_value *rf_with_kept(rf_arena *arena, const rf_value *manifest, const rf_value *stored) {
    for (size_t i = 0; i < RF_COUNT(keepable); i++) {
        if (!rf_is_kept(stored, keepable[i]) || rf_get(rf_at(manifest, ANNOTATIONS), keepable[i]))
            continue;
        manifest = rf_with(arena, manifest, rf_format(arena, ANNOTATIONS "[%s]", keepable[i]),
                           rf_string(arena, "true"));
        manifest = rf_mark_kept(arena, manifest, keepable[i], true);
    }
    return manifest;
}
