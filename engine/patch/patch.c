// Applies one patch of a Composition: reads its sources and runs its transforms.
#include "engine/patch/patch.h"

#include "engine/patch/derived.h"
#include "refold/kind.h"
#include "refold/secret.h"

#include <string.h>

enum { MOST_BYTES = 32 << 20 };

const rf_value *rf_patch_read(const rf_value *source, const char *path) {
    const rf_value *value = rf_at_loosely(source, path);
    return rf_is(value, RF_NULL) ? NULL : value;
}

const char *rf_patch_lacks(rf_arena *arena, const rf_value *patch, const rf_value *source) {
    RF_EACH(path, rf_patch_sources(arena, patch))
        if (!rf_patch_read(source, rf_str(path->value)))
            return rf_str(path->value);
    return NULL;
}

// Adds the value's size to the bytes spent, and fails past a limit. Values share their members, so
// a value may be far larger as text than in memory.
static bool charge(rf_patching *p, const rf_value *value, size_t *size) {
    size_t own = sizeof(rf_entry) + rf_bytes_of(rf_str(value)).size;
    *size += own;
    p->spent += own;
    RF_EACH(each, value) {
        p->spent += rf_bytes_of(each->key).size;
        if (!charge(p, each->value, size))
            return false;
    }
    return (p->spent <= MOST_BYTES && *size <= RF_LARGEST_MANIFEST) ||
           rf_fail(p->err, RF_BAD_INPUT, "the result is larger than a manifest can be");
}

bool rf_patch_charge(rf_patching *p, const rf_value *value) {
    return charge(p, value, &(size_t){0});
}

static const rf_value *value_of(rf_patching *p, const rf_value *patch, const rf_value *source) {
    rf_value *values = rf_list(p->arena);
    RF_EACH(path, rf_patch_sources(p->arena, patch))
        rf_push(p->arena, values, rf_patch_read(source, rf_str(path->value)));
    if (!rf_patch_charge(p, values))
        return NULL;
    const rf_value *value = rf_item(values, 0);
    if (rf_starts(rf_get_str(patch, "type"), "Combine"))
        value = rf_transform_format(p, rf_at(patch, "combine.string"), values);
    RF_EACH(transform, rf_get(patch, "transforms")) {
        value = value ? rf_transform(p, transform->value, value) : NULL;
        value = value && rf_patch_charge(p, value) ? value : NULL;
    }
    return value;
}

static const rf_value *derived(rf_arena *arena, const char *settings, const char *text) {
    rf_value *inputs = rf_list(arena);
    rf_push(arena, inputs, rf_string(arena, text));
    return rf_derive(arena, rf_json_read(arena, settings), inputs);
}

static const char *decoded_later(rf_arena *arena, const char *text, void *context) {
    (void)context;
    static const char settings[] = "{\"type\": \"Convert\", \"convert\": \"FromBase64\"}";
    return rf_has_sealed(text) ? rf_str(derived(arena, settings, text)) : text;
}

// A Secret's `data` is base64, but a sealed token in `data` stands for the decoded bytes. A sealed
// value that comes from the composite's spec or from a transform is still base64. So it is wrapped
// in a derived token, which admission decodes.
static const rf_value *for_data(rf_patching *p, const rf_value *patch, const rf_value *value) {
    const char *source = rf_str(rf_item(rf_patch_sources(p->arena, patch), 0));
    bool encoded = rf_starts(source, "spec") || strstr(rf_json(p->arena, value), RF_DERIVED);
    return encoded && rf_takes_correction(p)
               ? rf_change_strings(p->arena, value, decoded_later, NULL)
               : value;
}

const rf_value *rf_with_sealed_data(rf_patching *p, const rf_value *manifest) {
    const rf_value *written = rf_is_secret(manifest) ? rf_get(manifest, "stringData") : NULL;
    if (!rf_is(written, RF_OBJECT) || !rf_holds_sealed(written) || !rf_takes_correction(p))
        return manifest;
    rf_value *texts = rf_edit(p->arena, written);
    rf_value *data = rf_merge(p->arena, rf_get(manifest, "data"), NULL);
    RF_EACH(entry, written) {
        if (!rf_has_sealed(rf_str(entry->value)))
            continue;
        rf_set(p->arena, texts, entry->key, NULL);
        rf_set(p->arena, data, entry->key,
               derived(p->arena, "{\"fmt\": \"%s\"}", rf_str(entry->value)));
    }
    return rf_with(p->arena, rf_with(p->arena, manifest, "stringData", texts), "data", data);
}

const rf_value *rf_patch(rf_patching *p, const rf_value *patch, const rf_value *source,
                         const rf_value *target) {
    p->derives = !rf_writes_composite(patch);
    const rf_value *value = value_of(p, patch, source);
    if (rf_is_secret(target) && rf_starts(rf_patch_target(patch), "data") && rf_holds_sealed(value))
        value = for_data(p, patch, value);
    target = value ? rf_patch_write(p, patch, value, target) : NULL;
    if (!target)
        rf_wrap(p->err, "patch to %s", rf_patch_target(patch));
    return target;
}
