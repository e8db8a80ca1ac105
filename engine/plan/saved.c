// Writes and reads a plan's file. The checksum catches accidents only: it is the workers' check
// that keeps a changed file from running.
#include "engine/plan/saved.h"

#include "engine/plan/planner.h"

#include <string.h>

enum { FILE_FORMAT = 1 };

const rf_value *rf_plan_manifest(rf_arena *arena, rf_plan *plan, const char *name,
                                 const char *log_id) {
    rf_value *manifest = rf_object(arena), *metadata = rf_object(arena), *spec = rf_object(arena);
    const rf_value *pruned = rf_plan_pruned(plan);
    rf_set_str(arena, metadata, "name", name);
    rf_set_str(arena, spec, "log", rf_blank(log_id) ? NULL : log_id);
    rf_set(arena, spec, "prune", rf_count(pruned) ? pruned : NULL);
    rf_set(arena, spec, "steps", rf_plan_steps(plan));
    rf_set_str(arena, manifest, "apiVersion", "refold.io/v1");
    rf_set_str(arena, manifest, "kind", "Plan");
    rf_set(arena, manifest, "metadata", metadata);
    rf_set(arena, manifest, "spec", spec);
    return manifest;
}

static const char *checksum_of(rf_arena *arena, const rf_value *file) {
    rf_value *rest = rf_edit(arena, file);
    rf_set(arena, rest, "sha256", NULL);
    return rf_sha256_hex(arena, rf_bytes_of(rf_json(arena, rest)));
}

const char *rf_saved_plan_text(rf_arena *arena, const rf_value *plan, const rf_manifests *set,
                               bool adopt, rf_error *err) {
    if (strlen(rf_json(arena, plan)) > RF_LARGEST_MANIFEST) {
        rf_fail(err, RF_BAD_INPUT,
                "the steps for %zu resources come to more than %d KiB; plan fewer at a time",
                rf_count(rf_at(plan, "spec.steps")), RF_LARGEST_MANIFEST >> 10);
        return NULL;
    }
    rf_value *file = rf_object(arena), *manifests = rf_list(arena);
    for (size_t i = 0; i < set->count; i++) {
        rf_value *entry = rf_object(arena);
        rf_set_str(arena, entry, "key", set->manifests[i].key);
        rf_set(arena, entry, "manifest", rf_json_read(arena, set->manifests[i].json));
        rf_push(arena, manifests, entry);
    }
    rf_set(arena, file, "refoldPlan", rf_number(arena, FILE_FORMAT));
    rf_set(arena, file, "adopt", rf_bool(adopt));
    rf_set(arena, file, "manifests", manifests);
    rf_set(arena, file, "plan", plan);
    rf_set_str(arena, file, "sha256", checksum_of(arena, file));
    return rf_format(arena, "%s\n", rf_json_pretty(arena, file));
}

static bool is_well_formed(const rf_saved_plan *saved) {
    RF_EACH(entry, saved->manifests)
        if (rf_blank(rf_get_str(entry->value, "key")) ||
            !rf_is(rf_get(entry->value, "manifest"), RF_OBJECT))
            return false;
    return rf_is(saved->manifests, RF_LIST) &&
           rf_eq(rf_get_str(saved->plan, "apiVersion"), "refold.io/v1") &&
           rf_eq(rf_get_str(saved->plan, "kind"), "Plan") &&
           !rf_blank(rf_str(rf_at(saved->plan, "metadata.name")));
}

bool rf_saved_plan_read(rf_arena *arena, rf_bytes text, rf_saved_plan *saved, rf_error *err) {
    static const char byte_order_mark[] = "\xEF\xBB\xBF";
    size_t mark = sizeof byte_order_mark - 1;
    if (text.size >= mark && memcmp(text.data, byte_order_mark, mark) == 0)
        text = (rf_bytes){text.data + mark, text.size - mark};
    rf_error unused; // it might quote a file that has secrets in clear
    const rf_value *file = rf_json_parse(arena, text, &unused);
    const rf_value *format = rf_get(file, "refoldPlan");
    if (!rf_is(format, RF_NUMBER))
        return rf_fail(err, RF_BAD_INPUT,
                       "it isn't a whole plan file; give the file that `refold plan --out` wrote");
    if (rf_num(format) != FILE_FORMAT)
        return rf_fail(err, RF_BAD_INPUT, "another release of refold wrote it; plan again");
    *saved = (rf_saved_plan){rf_get(file, "plan"), rf_get(file, "manifests"),
                             rf_true(rf_get(file, "adopt"))};
    return (rf_eq(rf_get_str(file, "sha256"), checksum_of(arena, file)) && is_well_formed(saved)) ||
           rf_fail(err, RF_BAD_INPUT,
                   "it has been edited since it was written; edit the manifests, and plan again");
}
