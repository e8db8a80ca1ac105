// Writes derived tokens during rendering, and evaluates them during admission.
#include "engine/patch/derived.h"

#include "engine/patch/transform.h"
#include "refold/kind.h"

#include <string.h>

enum { MOST_TOKENS = 500 }; // in one manifest

typedef struct {
    rf_keys *keys;
    rf_error *err;
    size_t tokens, bytes;
} deriving;

const rf_value *rf_derive(rf_arena *arena, const rf_value *settings, const rf_value *inputs) {
    rf_value *task = rf_object(arena);
    rf_set(arena, task, "string", settings);
    rf_set(arena, task, "inputs", inputs);
    const char *json = rf_json(arena, task);
    const char *hash = rf_sha256_hex(arena, rf_bytes_of(rf_sealed_meaning(arena, json)));
    return rf_string(
        arena, rf_format(arena, RF_DERIVED "%.32s:%s}", hash, rf_base64(arena, rf_bytes_of(json))));
}

// Runs a `string` transform on unsealed inputs. The transform's error is discarded, because it
// would quote the secret. FromBase64 is handled separately because it alone may give bytes that
// aren't text.
static bool transform(rf_arena *arena, const rf_value *settings, const rf_value *inputs,
                      rf_bytes *result) {
    rf_error unused;
    const char *type = rf_get_str(settings, "type"), *first = rf_str(rf_item(inputs, 0));
    if (first && rf_eq(type, "Convert") && rf_eq(rf_get_str(settings, "convert"), "FromBase64"))
        return rf_unbase64(arena, first, result);
    rf_patching p = {arena, .err = &unused};
    const rf_value *value = rf_blank(type) || rf_eq(type, "Format")
                                ? rf_go_format(arena, rf_get_str(settings, "fmt"), inputs, &unused)
                                : rf_transform_string(&p, settings, rf_item(inputs, 0));
    *result = rf_bytes_of(rf_str(value));
    return value != NULL;
}

static const char *seal_in_text(rf_arena *arena, const char *text, void *context);

static const char *seal_token(rf_arena *arena, deriving *d, const char *body) {
    rf_bytes json, result;
    const char *payload = strchr(body, ':');
    const rf_value *task =
        payload && rf_unbase64(arena, payload + 1, &json) ? rf_json_read(arena, json.data) : NULL;
    if (!rf_item(rf_get(task, "inputs"), 0)) {
        rf_fail(d->err, RF_BAD_INPUT, "a secret is damaged; give its real value");
        return NULL;
    }
    const rf_value *inputs = rf_change_strings(arena, rf_get(task, "inputs"), seal_in_text, d);
    if (!inputs || !rf_unseal_value(arena, d->keys, &inputs, d->err))
        return NULL;
    if (!transform(arena, rf_get(task, "string"), inputs, &result)) {
        rf_fail(d->err, RF_BAD_INPUT,
                "a secret doesn't fit its patch's transform, or isn't base64 for a Secret's data; "
                "correct the value or the Composition");
        return NULL;
    }
    d->bytes += result.size;
    if (++d->tokens <= MOST_TOKENS && d->bytes <= 4 * RF_LARGEST_MANIFEST)
        return rf_seal(arena, d->keys, result, d->err);
    rf_fail(d->err, RF_BAD_INPUT, "its secrets take too many transforms; split it");
    return NULL;
}

static const char *seal_in_text(rf_arena *arena, const char *text, void *context) {
    rf_buf out = {.arena = arena};
    for (const char *token; (token = strstr(text, RF_DERIVED));) {
        const char *body = token + strlen(RF_DERIVED);
        size_t size = strcspn(body, "}");
        const char *sealed = seal_token(arena, context, rf_strndup(arena, body, size));
        if (!sealed)
            return NULL;
        rf_buf_add(&out, text, (size_t)(token - text));
        rf_buf_str(&out, sealed);
        text = body + size + (body[size] == '}');
    }
    rf_buf_str(&out, text);
    return rf_buf_text(&out);
}

const rf_value *rf_seal_derived(rf_arena *arena, rf_keys *keys, const rf_value *value,
                                rf_error *err) {
    return rf_change_strings(arena, value, seal_in_text, &(deriving){keys, .err = err});
}
