// The operations on sealed (encrypted) values that need no key: finding, redacting and comparing
// them.
#include "refold/secret.h"

#include <string.h>

#define TOKEN_CHARACTERS "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/=:"

bool rf_has_sealed(const char *text) {
    return text && strstr(text, RF_SEALED);
}

bool rf_holds_sealed(const rf_value *value) {
    RF_EACH(entry, value)
        if (rf_holds_sealed(entry->value))
            return true;
    return rf_has_sealed(rf_str(value));
}

static const char *without_tokens(rf_arena *arena, const char *text, bool keep_hmac) {
    if (!rf_has_sealed(text))
        return text;
    rf_buf out = {.arena = arena};
    for (const char *token; (token = strstr(text, RF_SEALED));) {
        rf_buf_add(&out, text, (size_t)(token - text));
        const char *body = token + strlen(RF_SEALED), *end = body + strspn(body, TOKEN_CHARACTERS);
        const char *colon = memchr(body, ':', (size_t)(end - body));
        const char *hmac = colon ? colon + 1 : body;
        if (keep_hmac)
            rf_buf_format(&out, RF_SEALED "%.*s}", (int)strcspn(hmac, ":}"), hmac);
        else
            rf_buf_str(&out, RF_REDACTED);
        text = end + (*end == '}'); // a truncated message may lack the closing brace
    }
    rf_buf_str(&out, text);
    return rf_buf_text(&out);
}

const char *rf_redacted(rf_arena *arena, const char *text) {
    return without_tokens(arena, text, false);
}

const char *rf_sealed_meaning(rf_arena *arena, const char *text) {
    return without_tokens(arena, text, true);
}

static const char *wrapped(rf_arena *arena, const char *how, const char *text) {
    const char *meaning = rf_format(arena, "%s %s", how, rf_sealed_meaning(arena, text));
    return rf_format(arena, RF_SEALED "%s:%.32s:%s}", how,
                     rf_sha256_hex(arena, rf_bytes_of(meaning)),
                     rf_base64(arena, rf_bytes_of(text)));
}

const char *rf_sealed_as_base64(rf_arena *arena, const char *text) {
    return rf_has_sealed(text) ? wrapped(arena, RF_ENCODED, text)
                               : rf_base64(arena, rf_bytes_of(text));
}

const char *rf_sealed_from_base64(rf_arena *arena, const char *text) {
    if (rf_has_sealed(text))
        return wrapped(arena, RF_DECODED, text);
    rf_bytes clear;
    bool is_text =
        rf_unbase64(arena, text, &clear) && strlen(clear.data) == clear.size && rf_is_utf8(clear);
    return is_text ? clear.data : NULL;
}

bool rf_is_secret(const rf_value *object) {
    return rf_eq(rf_get_str(object, "apiVersion"), "v1") &&
           rf_eq(rf_get_str(object, "kind"), "Secret");
}

bool rf_contains_secret(const rf_value *value) {
    if (rf_eq(rf_get_str(value, "kind"), "Secret") &&
        (rf_get(value, "data") || rf_get(value, "stringData")))
        return true;
    RF_EACH(entry, value)
        if (rf_contains_secret(entry->value))
            return true;
    return rf_is_copy_of_secret(rf_str(value));
}

bool rf_is_copy_of_secret(const char *text) {
    if (!text || !strstr(text, "\"Secret\""))
        return false;
    RF_SCRATCH(scratch);
    return rf_contains_secret(rf_json_read(&scratch, text));
}

const rf_value *rf_change_strings(rf_arena *arena, const rf_value *value, rf_text_change *change,
                                  void *context) {
    if (rf_is(value, RF_STRING))
        return rf_string(arena, change(arena, value->string, context));
    if (!rf_count(value))
        return value;
    rf_value *changed = rf_edit(arena, value);
    for (rf_entry *each = changed->entries; each < changed->entries + changed->count; each++) {
        each->value = rf_change_strings(arena, each->value, change, context);
        if (!each->value)
            return NULL;
    }
    return changed;
}

static const char *redact(rf_arena *arena, const char *text, void *context) {
    (void)context;
    return rf_redacted(arena, text);
}

const rf_value *rf_redacted_value(rf_arena *arena, const rf_value *value) {
    return rf_holds_sealed(value) ? rf_change_strings(arena, value, redact, NULL) : value;
}
