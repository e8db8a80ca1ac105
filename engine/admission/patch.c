// Merges a patch of labels and annotations into a resource's newest manifest.
#include "engine/admission/patch.h"

#include "engine/admission/stages.h"
#include "engine/base/node.h"
#include "engine/spec/kept.h"
#include "engine/spec/label.h"
#include "engine/spec/lineage.h"
#include "engine/state/copies.h"

#include <ctype.h>
#include <string.h>

enum { LONGEST_WORD = 63, LONGEST_PREFIX = 253, MOST_KEYS = 1000 };

#define WORD_RULE "up to 63 letters, digits, -, _ and ., with a letter or digit at each end"

static const char *const sections[] = {"labels", "annotations"};

static bool is_word(const char *text, size_t size, size_t longest) {
    for (size_t i = 0; i < size; i++)
        if (!isalnum((unsigned char)text[i]) && (!i || i + 1 == size || !strchr("-_.", text[i])))
            return false;
    return size > 0 && size <= longest;
}

static bool is_key(const char *key) {
    const char *slash = strchr(key, '/'), *name = slash ? slash + 1 : key;
    return is_word(name, strlen(name), LONGEST_WORD) &&
           (!slash || is_word(key, (size_t)(slash - key), LONGEST_PREFIX));
}

// Any key may be removed, since an apply is less strict about keys.
static bool check_entry(const char *section, const rf_entry *entry, rf_error *err) {
    const char *value = rf_str(entry->value);
    if (rf_eq(entry->key, RF_KEPT))
        return rf_fail(err, RF_BAD_INPUT, "refold sets " RF_KEPT " itself; leave it out");
    if (rf_is(entry->value, RF_NULL))
        return true;
    if (!is_key(entry->key))
        return rf_fail(err, RF_BAD_INPUT,
                       "%s: expected keys like NAME or DOMAIN/NAME, where NAME has " WORD_RULE,
                       section);
    if (!value || !rf_is_utf8(rf_bytes_of(value)))
        return rf_fail(err, RF_BAD_INPUT, "%s[%s]: expected a UTF-8 string, or null to remove it",
                       section, entry->key);
    return !rf_eq(section, "labels") || !*value || is_word(value, strlen(value), LONGEST_WORD) ||
           rf_fail(err, RF_BAD_INPUT, "labels[%s]: expected a value with " WORD_RULE, entry->key);
}

bool rf_check_patch_metadata(const rf_value *metadata, rf_error *err) {
    size_t keys = 0;
    for (size_t i = 0; i < RF_COUNT(sections); i++) {
        const rf_value *entries = rf_get(metadata, sections[i]);
        if (entries && !rf_is(entries, RF_OBJECT))
            return rf_fail(err, RF_BAD_INPUT, "%s: expected a map", sections[i]);
        keys += rf_count(entries);
        RF_EACH(entry, entries)
            if (!check_entry(sections[i], entry, err))
                return false;
    }
    return (keys && keys <= MOST_KEYS) ||
           rf_fail(err, RF_BAD_INPUT, "a patch needs from 1 to %d labels and annotations",
                   MOST_KEYS);
}

bool rf_can_be_paused(const rf_kind *kind) {
    return !kind || kind->definition || !kind->local;
}

static bool has_only(const rf_value *object, const char *const keys[4]) {
    size_t known = 0;
    for (size_t i = 0; i < 4 && keys[i]; i++)
        known += rf_get(object, keys[i]) != NULL;
    return known == rf_count(object);
}

typedef struct {
    rf_arena *arena;
    const rf_admission_gate *gate;
    rf_batch *batch;
    rf_part *part;
    const rf_value *patch;
    const rf_resource *resource;
    const rf_resource *parent; // the claim or composite that renders the resource, or NULL
    const rf_value *manifest;  // as patched so far
} patching;

static bool refuse(const patching *p, rf_refusal refusal, const char *reason) {
    rf_refuse(p->batch, p->part, refusal, reason);
    return false;
}

static bool take_patch(void *context, const rf_node *document) {
    patching *p = context;
    p->patch = rf_copy(p->arena, rf_node_value(p->arena, document));
    return true;
}

static bool read_patch(patching *p) {
    rf_syntax_error why;
    if (!rf_read_documents(p->part->text, take_patch, p, &why))
        return refuse(p, RF_REFUSAL_INVALID, why.error.text);
    const rf_value *metadata = rf_get(p->patch, "metadata");
    if (!has_only(p->patch, (const char *[4]){"apiVersion", "kind", "metadata"}) ||
        !has_only(metadata, (const char *[4]){"name", "namespace", "labels", "annotations"}))
        return refuse(p, RF_REFUSAL_INVALID,
                      "a patch changes only labels and annotations; remove the other fields, or "
                      "apply the whole manifest");
    rf_error err;
    return rf_check_patch_metadata(metadata, &err) || refuse(p, RF_REFUSAL_INVALID, err.text);
}

static bool find_resource(patching *p) {
    const rf_state *state = p->gate->state;
    const rf_resource *resource = p->resource = rf_resource_find(state, p->part->key);
    if (!rf_exists(resource))
        return refuse(p, RF_REFUSAL_OUTDATED, "there is no such resource");
    if (rf_driving_copy(resource) && !resource->bridged->overridden)
        return refuse(p, RF_REFUSAL_SUPERSEDED,
                      "it follows an object in a Kubernetes cluster; change that with kubectl");
    p->manifest = rf_json_read(p->arena, rf_admitted_manifest(p->gate, resource->key));
    const char *above = rf_parent_key(p->arena, p->gate->catalog, p->manifest);
    const rf_resource *parent = above ? rf_resource_find(state, above) : NULL;
    p->parent = rf_exists(parent) ? parent : NULL;
    return true;
}

// `get` shows an object's id as this annotation, even if the manifest lacks it.
static bool is_other_external_name(const patching *p, const rf_entry *entry) {
    const rf_object_state *object = rf_current(p->resource);
    return rf_eq(entry->key, "crossplane.io/external-name") && object &&
           !rf_eq(object->identity.id, rf_str(entry->value));
}

static bool merge_entry(patching *p, const char *section, const rf_entry *entry) {
    rf_arena *arena = p->arena;
    const char *path = rf_format(arena, "metadata.%s", section), *key = entry->key;
    rf_value *entries = rf_edit(arena, rf_at(p->manifest, path));
    const rf_value *old = rf_get(entries, key), *value = rf_str(entry->value) ? entry->value : NULL;
    if (old && value ? rf_equal(old, value) : old == value)
        return true;
    bool keepable = rf_eq(section, "annotations") && rf_can_be_kept(key);
    if (value && rf_eq(key, RF_PAUSE_ANNOTATION) &&
        !rf_can_be_paused(rf_kind_of_key(p->gate->catalog, p->resource->key)))
        return refuse(p, RF_REFUSAL_INVALID,
                      "it has no cloud object, so a pause would do nothing; pause what uses it");
    if (p->parent && (!keepable || (old && !rf_is_kept(p->manifest, key))))
        return refuse(
            p, RF_REFUSAL_COMPOSED,
            rf_format(arena,
                      "it is part of %s, which would undo this; change that or its "
                      "Composition",
                      rf_distinct_label(arena, p->gate->catalog, p->gate->state, p->parent->key)));
    if (value && !p->part->request.overwrite && (old || is_other_external_name(p, entry)))
        return refuse(p, RF_REFUSAL_OUTDATED,
                      rf_format(arena,
                                "%s[%s] has another value; to replace it, pass --overwrite (the "
                                "header overwrite: true)",
                                section, key));
    rf_set(arena, entries, key, value);
    p->manifest = rf_with(arena, p->manifest, path, entries);
    if (keepable)
        p->manifest = rf_mark_kept(arena, p->manifest, key, rf_eq(rf_str(value), "true"));
    return true;
}

const char *rf_patched_manifest(rf_arena *arena, const rf_admission_gate *gate, rf_batch *batch,
                                rf_part *part) {
    patching p = {arena, gate, batch, .part = part};
    if (!read_patch(&p) || !find_resource(&p))
        return NULL;
    for (size_t i = 0; i < RF_COUNT(sections); i++)
        RF_EACH(entry, rf_get(rf_get(p.patch, "metadata"), sections[i]))
            if (!merge_entry(&p, sections[i], entry))
                return NULL;
    return rf_json(arena, p.manifest);
}

void rf_refuse_overlapping_patches(rf_batch *batch) {
    rf_map patches = {0};
    for (rf_part *part = batch->first; part; part = part->next)
        if (part->request.patch && !part->refusal)
            rf_map_put(&patches, part->key, part);
    for (const rf_part *part = batch->first; part && patches.count; part = part->next) {
        rf_part *patch = rf_map_get(&patches, part->key);
        if (patch && patch != part)
            rf_refuse(batch, patch, RF_REFUSAL_INVALID,
                      "another record of the request names it too; send the patch on its own");
    }
    rf_map_free(&patches);
}
