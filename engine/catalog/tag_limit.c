// Counts a manifest's tags, and refold's own, against a kind's limit.
#include "refold/tag_limit.h"

#include "refold/cloud.h"

enum { MOST_AWS_TAGS = 50, MOST_GCP_LABELS = 64 };

const char *rf_tags_field(const rf_kind *kind) {
    const rf_field *all = &kind->for_provider;
    for (const rf_field *field = all->fields; field < all->fields + all->field_count; field++)
        if (field->meaning == RF_MEANS_TAGS && rf_eq(field->update, "tags"))
            return field->name;
    return NULL;
}

size_t rf_most_tags(const rf_kind *kind) {
    double most = rf_num(rf_get(rf_get(kind->calls, "tags"), "most"));
    if (most > 0)
        return (size_t)most;
    return rf_eq(kind->cloud, "gcp") ? MOST_GCP_LABELS : MOST_AWS_TAGS;
}

static bool is_from_crossplane(const char *key) {
    return rf_eq(key, RF_TAG_KIND) || rf_eq(key, RF_TAG_NAME) || rf_eq(key, RF_TAG_CONFIG);
}

static bool fit(const rf_kind *kind, size_t count) {
    return kind->tagging == RF_TAGS_NEVER || count + RF_OWNER_TAG_COUNT <= rf_most_tags(kind);
}

bool rf_tag_gives_way(const rf_kind *kind, const rf_value *tags, const char *key) {
    return is_from_crossplane(key) && !fit(kind, rf_count(tags));
}

bool rf_check_tag_count(const rf_kind *kind, const rf_value *fields, const char **field,
                        rf_error *err) {
    const char *name = rf_tags_field(kind);
    size_t count = 0;
    RF_EACH(tag, name ? rf_get(fields, name) : NULL)
        count += !is_from_crossplane(tag->key);
    if (!count || fit(kind, count))
        return true;
    *field = name;
    size_t most = rf_most_tags(kind);
    return rf_fail(err, RF_BAD_INPUT,
                   "there is room for %zu %s, and refold needs %d: give at most %zu, not %zu", most,
                   name, RF_OWNER_TAG_COUNT, most - RF_OWNER_TAG_COUNT, count);
}
