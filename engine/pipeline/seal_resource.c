// Seals what is secret by its place in a resource, whatever its value.
#include "engine/pipeline/secrets.h"

#include "engine/pipeline/inputs.h"
#include "engine/render/secret_fields.h"

#include <string.h>

// As in Kubernetes, null is an empty value, and base64 may have line breaks.
static bool bytes_of(rf_arena *arena, const rf_value *value, bool encoded, rf_bytes *bytes) {
    const char *text = rf_is(value, RF_NULL) ? "" : rf_str(value);
    *bytes = rf_bytes_of(text);
    if (!text || !encoded)
        return text != NULL;
    rf_buf joined = {.arena = arena};
    for (; *text; text++)
        if (*text != '\n' && *text != '\r')
            rf_buf_char(&joined, *text);
    return rf_unbase64(arena, rf_buf_text(&joined), bytes);
}

const char *rf_malformed_data(rf_arena *arena, const rf_value *data, bool encoded) {
    rf_bytes unused;
    if (data && !rf_is(data, RF_OBJECT) && !rf_is(data, RF_NULL))
        return "";
    RF_EACH(each, data)
        if (!bytes_of(arena, each->value, encoded, &unused))
            return each->key;
    return NULL;
}

// Too long and too mixed for a name.
static bool is_surely_a_key(rf_bytes value) {
    return value.size >= 16 && rf_word_size(value.data) == value.size &&
           rf_is_key_like(value.data) && strpbrk(value.data, "ABCDEFGHIJKLMNOPQRSTUVWXYZ") &&
           strpbrk(value.data, "abcdefghijklmnopqrstuvwxyz") && strpbrk(value.data, "0123456789");
}

// A Secret also holds names and addresses, which a function may well use as another resource's
// name. So a value is only a suspect, unless its key or its looks say that it is secret.
static void learn_data(rf_secrets *s, const rf_value *data, bool encoded) {
    rf_bytes bytes;
    RF_EACH(each, data) {
        if (!each->key || !bytes_of(s->arena, each->value, encoded, &bytes) ||
            (rf_is_text(bytes) && strstr(each->key, bytes.data)))
            continue;
        if (rf_names_a_secret(s->arena, each->key, true) || is_surely_a_key(bytes))
            rf_secrets_learn(s, bytes);
        else
            rf_secrets_suspect_value(s, bytes);
    }
}

void rf_secrets_learn_data(rf_secrets *s, const rf_value *data) {
    learn_data(s, data, true);
}

static void add_texts(rf_buf *lines, const rf_value *data, bool encoded) {
    rf_bytes bytes;
    RF_EACH(each, data)
        if (bytes_of(lines->arena, each->value, encoded, &bytes))
            rf_buf_format(lines, "%s\n", bytes.size ? bytes.data : "");
}

static void find_exposed(const rf_secrets *s, const char *hidden, const rf_value *value,
                         const char *path, rf_value *paths) {
    const char *text = rf_str(value), *needed = rf_buf_text(&s->needed);
    if (text && strlen(text) >= RF_SHORTEST_SECRET && !rf_is_address(text) &&
        rf_find_part(hidden, hidden, text) && !rf_find_part(needed, needed, text) &&
        !rf_has_str(paths, path))
        rf_push(s->arena, paths, rf_string(s->arena, path));
    RF_EACH(each, value)
        if (!rf_ends(each->key, "Ref") && !rf_ends(each->key, "Refs") &&
            !rf_eq(each->key, "crossplane"))
            find_exposed(s, hidden, each->value,
                         each->key ? rf_format(s->arena, "%s.%s", path, each->key) : path, paths);
}

const rf_value *rf_secrets_exposed_fields(const rf_secrets *s, const rf_value *spec,
                                          const rf_value *desired) {
    rf_buf hidden = {.arena = s->arena};
    rf_value *paths = rf_list(s->arena);
    add_texts(&hidden, rf_at(desired, "composite.connectionDetails"), true);
    RF_EACH(each, rf_get(desired, "resources")) {
        const rf_value *resource = rf_get(each->value, "resource");
        add_texts(&hidden, rf_is_secret(resource) ? rf_get(resource, "data") : NULL, true);
        add_texts(&hidden, rf_is_secret(resource) ? rf_get(resource, "stringData") : NULL, false);
    }
    find_exposed(s, rf_buf_text(&hidden), hidden.size ? spec : NULL, "spec", paths);
    return paths;
}

const rf_value *rf_secrets_seal_data(const rf_secrets *s, const rf_value *data, bool encoded,
                                     rf_error *err) {
    rf_value *sealed = rf_object(s->arena);
    RF_EACH(each, data) {
        rf_bytes bytes;
        bytes_of(s->arena, each->value, encoded, &bytes);
        const char *token = rf_seal(s->arena, s->keys, bytes, err);
        if (!token)
            return NULL;
        rf_set_str(s->arena, sealed, rf_secrets_redact_name(s, each->key), token);
    }
    return sealed;
}

// The place of a value in a resource.
typedef struct {
    const rf_kind *kind; // at the root and in the spec of a managed resource; otherwise NULL
    const rf_field *field;
    bool secret;
} place;

static place root_of(const rf_catalog *catalog, const rf_value *resource, const rf_kind **kind) {
    const char *version = rf_get_str(resource, "apiVersion"), *name = rf_get_str(resource, "kind");
    *kind = version && name ? rf_kind_of_manifest(catalog, version, name) : NULL;
    if (!*kind)
        return (place){0};
    return (*kind)->local || (*kind)->definition ? (place){.field = &(*kind)->for_provider}
                                                 : (place){.kind = *kind};
}

// An object may be written as a list of one, and the reverse. A Secret may be nested in a resource
// of any kind, such as provider-kubernetes's Object.
static place place_within(place outer, const rf_value *container, const char *key) {
    if (outer.secret ||
        (rf_is_secret(container) && (rf_eq(key, "data") || rf_eq(key, "stringData"))))
        return (place){.secret = true};
    if (!key || (outer.kind && rf_eq(key, "spec")))
        return outer;
    if (outer.kind)
        return (place){.field = rf_eq(key, "forProvider") || rf_eq(key, "initProvider")
                                    ? &outer.kind->for_provider
                                    : NULL};
    const rf_field *field = outer.field;
    while (field && field->type == RF_FIELD_LIST)
        field = field->element;
    field = !field ? NULL : field->element ? field->element : rf_field_named(field, key);
    if (!field || (field->secret_ref && !rf_str(rf_get(container, key))))
        return (place){0};
    return (place){.field = field,
                   .secret = field->sensitive || field->secret_ref ||
                             rf_eq(rf_get_str(field->schema, "format"), "password")};
}

static void learn_within(rf_secrets *s, place at, const rf_value *value) {
    if (rf_is_secret(value)) {
        learn_data(s, rf_get(value, "data"), true);
        learn_data(s, rf_get(value, "stringData"), false);
        return;
    }
    if (at.secret && rf_str(value))
        rf_secrets_learn(s, rf_bytes_of(rf_str(value)));
    RF_EACH(each, value)
        learn_within(s, place_within(at, value, each->key), each->value);
}

void rf_secrets_learn_resource(rf_secrets *s, const rf_catalog *catalog, const rf_value *resource) {
    const rf_kind *kind;
    learn_within(s, root_of(catalog, resource, &kind), resource);
}

void rf_secrets_note_needed(rf_secrets *s, const rf_catalog *catalog, const rf_value *resource) {
    const rf_kind *kind;
    root_of(catalog, resource, &kind);
    s->needed.arena = s->arena;
    if (kind)
        rf_add_text_needed_in_clear(&s->needed, catalog, kind, resource);
}

// `hidden` is `value` as rf_secrets_seal gave it. Gives that with each secret place sealed whole.
static const rf_value *seal_within(const rf_secrets *s, place at, const rf_value *value,
                                   const rf_value *hidden, rf_error *err) {
    if (at.secret && (rf_is(value, RF_NUMBER) || !rf_blank(rf_str(value))))
        return rf_string(s->arena,
                         rf_seal(s->arena, s->keys, rf_bytes_of(rf_text_of(s->arena, value)), err));
    if (!rf_count(value))
        return hidden;
    rf_value *sealed = rf_edit(s->arena, hidden);
    for (rf_entry *each = sealed->entries; each < sealed->entries + sealed->count; each++) {
        const rf_value *clear =
            each->key ? rf_get(value, each->key) : rf_item(value, (size_t)(each - sealed->entries));
        each->value = seal_within(s, place_within(at, value, each->key), clear, each->value, err);
        if (!each->value)
            return NULL;
    }
    return sealed;
}

// A Secret's token stands for the bytes themselves, so stringData moves into data.
static const rf_value *seal_secret(const rf_secrets *s, const rf_value *secret, rf_error *err) {
    const rf_value *rest =
        rf_with(s->arena, rf_with(s->arena, secret, "data", NULL), "stringData", NULL);
    const rf_value *data = rf_secrets_seal_data(s, rf_get(secret, "data"), true, err);
    const rf_value *texts =
        data ? rf_secrets_seal_data(s, rf_get(secret, "stringData"), false, err) : NULL;
    rest = texts ? rf_secrets_seal(s, rest, err) : NULL;
    return rest ? rf_with(s->arena, rest, "data", rf_merge(s->arena, data, texts)) : NULL;
}

const rf_value *rf_secrets_seal_resource(const rf_secrets *s, const rf_catalog *catalog,
                                         const rf_value *resource, rf_error *err) {
    const rf_kind *kind;
    place root = root_of(catalog, resource, &kind);
    const rf_value *sealed = NULL;
    if (rf_is_secret(resource))
        sealed = seal_secret(s, resource, err);
    else if ((sealed = rf_secrets_seal(s, resource, err)))
        sealed = seal_within(s, root, resource, sealed, err);
    if (!sealed || !kind)
        return sealed;
    // A secret such as "aws" must not hide a known kind's name.
    sealed = rf_with(s->arena, sealed, "apiVersion", rf_get(resource, "apiVersion"));
    sealed = rf_with(s->arena, sealed, "kind", rf_get(resource, "kind"));
    const char *json = kind->definition ? rf_json(s->arena, sealed) : NULL;
    if (!json || strlen(json) > RF_LARGEST_MANIFEST)
        return sealed;
    return rf_json_read(s->arena,
                        rf_seal_composed(s->arena, s->keys, catalog, NULL, kind, json, err));
}
