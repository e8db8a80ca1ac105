// Fuzzes sealed secrets. Any text must be safe to unseal, to redact and to read as a key file, and
// must come back unchanged after being sealed and unsealed.
#include "engine/patch/derived.h"

#include <assert.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

static void seal_and_open(rf_arena *arena, rf_keys *keys, rf_bytes input) {
    rf_error err;
    rf_bytes clear;
    const char *token = rf_seal(arena, keys, input, &err);
    assert(token || !rf_blank(err.text));
    if (!token)
        return;
    bool opened = rf_unseal(arena, keys, token, &clear, &err);
    assert(opened && clear.size == input.size && !memcmp(clear.data, input.data, input.size));
    assert(rf_eq(rf_redacted(arena, token), RF_REDACTED));
}

// As a derived token's payload, and as text with such tokens in it.
static void derive(rf_arena *arena, const char *text) {
    rf_error err;
    rf_keys *keys = rf_keys_at(arena, "/nonexistent/keys", RF_KEYS_REHEARSED);
    const rf_value *task = rf_json_read(arena, text);
    const rf_value *token = rf_derive(arena, rf_get(task, "string"), rf_get(task, "inputs"));
    assert(rf_seal_derived(arena, keys, token, &err) || !rf_blank(err.text));
    assert(rf_seal_derived(arena, keys, rf_string(arena, text), &err) || !rf_blank(err.text));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    RF_SCRATCH(arena);
    const char *text = rf_strndup(&arena, (const char *)data, size);
    int file = memfd_create("keys", MFD_CLOEXEC);
    if (size == 0 || write(file, data, size) != (ssize_t)size) {
        close(file);
        return 0;
    }
    rf_keys *keys = rf_keys_at(&arena, rf_format(&arena, "/proc/self/fd/%d", file), RF_KEYS_GIVEN);
    rf_error err;
    rf_bytes clear;
    seal_and_open(&arena, keys, (rf_bytes){text, size});
    bool opened = rf_unseal(&arena, keys, text, &clear, &err);
    assert(opened || !rf_blank(err.text));
    assert(rf_redacted(&arena, text) && rf_sealed_meaning(&arena, text));
    derive(&arena, text);
    close(file);
    return 0;
}
