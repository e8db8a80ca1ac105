// The tags that say which resource an object was made for: Crossplane's three, which refold writes
// too, and refold-place. They find an object again after its id was lost along with a cluster or a
// log. Unlike owner tags, they prove no ownership.
#include "engine/decide/questions.h"

#include "engine/spec/lineage.h"

#include <string.h>

enum { LONGEST_LABEL = 63, PLACE_DIGITS = 24, DEEPEST_NESTING = 32 };

static const rf_value *tags_in(const rf_decider *d, const rf_value *fields) {
    return rf_get(fields, rf_eq(d->kind->cloud, "gcp") ? "labels" : "tags");
}

// The text as a tag's value. A GCP label allows no dots, and Crossplane writes underscores for
// them. NULL if the label would be too long.
static const char *as_tag(const rf_decider *d, const char *text) {
    if (!rf_eq(d->kind->cloud, "gcp"))
        return text;
    char *label = rf_lower(d->arena, text);
    for (char *c = label; *c; c++)
        if (!strchr("abcdefghijklmnopqrstuvwxyz0123456789-", *c))
            *c = '_';
    return strlen(label) <= LONGEST_LABEL ? label : NULL;
}

static bool has_tag(const rf_decider *d, const rf_value *tags, const char *key, const char *text) {
    const char *value = as_tag(d, text);
    return !rf_blank(value) && rf_eq(rf_get_str(tags, key), value);
}

// Crossplane also writes its tags into the spec, and so an exported manifest has them.
static const char *kind_tag(const rf_decider *d) {
    const char *written = rf_get_str(tags_in(d, d->spec.for_provider), RF_TAG_KIND);
    return written ? written : d->spec.namespace ? d->kind->namespaced_id : d->kind->id;
}

bool rf_manifest_has_crossplane_tags(const rf_decider *d) {
    return has_tag(d, tags_in(d, d->spec.for_provider), RF_TAG_NAME, d->spec.name);
}

bool rf_was_managed_by_crossplane(const rf_decider *d, const rf_found *found) {
    const rf_value *tags = tags_in(d, rf_json_read(d->arena, found->observation.fields));
    return rf_is_untagged(&found->observation.owner_tags) &&
           has_tag(d, tags, RF_TAG_NAME, d->spec.name) &&
           (has_tag(d, tags, RF_TAG_KIND, kind_tag(d)) ||
            has_tag(d, tags, RF_TAG_KIND, d->kind->id));
}

const rf_value *rf_naming_tags(const rf_decider *d) {
    rf_value *tags = rf_object(d->arena);
    rf_set_str(d->arena, tags, RF_TAG_KIND, as_tag(d, kind_tag(d)));
    rf_set_str(d->arena, tags, RF_TAG_NAME, as_tag(d, d->spec.name));
    return tags;
}

// Crossplane's tags lack the namespace, and a composed resource's name differs from log to log. So
// this tag is a hash of the key of the resource that a user applied, and of the names of the
// Composition entries that lead from that resource down to this one.
const char *rf_place_tag(const rf_decider *d) {
    const rf_value *manifest = d->spec.manifest;
    const char *key = d->resource->key, *parent;
    rf_buf place = {.arena = d->arena};
    for (int depth = 0;
         depth < DEEPEST_NESTING && (parent = rf_parent_key(d->arena, d->view->catalog, manifest));
         depth++) {
        const char *entry = rf_str(rf_at(manifest, "metadata.annotations[" RF_TEMPLATE_NAME "]"));
        const rf_resource *above = rf_resource_find(d->view->state, parent);
        rf_buf_format(&place, "%s\n", entry ? entry : "");
        manifest = above ? rf_json_read(d->arena, above->manifest) : NULL;
        key = parent;
    }
    if (!place.size && !d->spec.namespace)
        return NULL;
    rf_buf_format(&place, "%s\n%s", key, d->kind->id);
    return rf_strndup(d->arena, rf_sha256_hex(d->arena, rf_bytes_of(place.data)), PLACE_DIGITS);
}

const rf_value *rf_origin_tags(const rf_decider *d, const rf_object_state *object, rf_verb verb) {
    if (d->kind->tagging == RF_TAGS_NEVER || verb == RF_DELETE)
        return NULL;
    rf_value *tags = rf_edit(d->arena, rf_naming_tags(d));
    rf_set_str(d->arena, tags, RF_TAG_CONFIG,
               as_tag(d, d->spec.config ? d->spec.config : "default"));
    rf_set_str(d->arena, tags, RF_TAG_PLACE, rf_place_tag(d));
    // If the manifest sets one of these tags, or set it when the object was adopted, leave it
    // alone.
    const rf_value *others[] = {d->spec.for_provider, d->spec.init_provider,
                                object ? rf_json_read(d->arena, object->inherited) : NULL};
    for (size_t i = 0; i < RF_COUNT(others); i++)
        RF_EACH(tag, tags_in(d, others[i]))
            rf_set(d->arena, tags, tag->key, NULL);
    return tags;
}
