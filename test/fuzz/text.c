// Fuzzes the base library's small parsers: paths, times, durations, base64 and percent-encoding.
#include "refold/value.h"

#include <assert.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void check_path(rf_arena *arena, const char *path) {
    const rf_value *root = rf_with(arena, NULL, path, rf_bool(true));
    assert(!root || rf_true(rf_at(root, path)));
}

static void check_times(rf_arena *arena, const char *text) {
    int64_t time = 0, again = 0;
    if (rf_duration_parse(text, &time))
        assert(time >= 0);
    // A zone can move a time out of the years that RFC 3339 can spell.
    if (rf_time_parse(text, &time) && rf_time_parse(rf_time_text(arena, time, true), &again))
        assert(time == again);
}

static void check_encodings(rf_arena *arena, const char *text) {
    rf_bytes decoded = {0};
    if (rf_unbase64(arena, text, &decoded))
        assert(decoded.size <= strlen(text) && decoded.data[decoded.size] == '\0');
    assert(rf_eq(rf_url_decode(arena, rf_url_encode(arena, text, NULL)), text));
    assert(strlen(rf_url_decode(arena, text)) * 3 >= strlen(text));
    const char *line = rf_one_line(arena, text, 20);
    assert(rf_is_utf8(rf_bytes_of(line)) && strlen(line) <= 23 && !strpbrk(line, "\n\r\x1b"));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    RF_SCRATCH(arena);
    const char *text = rf_strndup(&arena, (const char *)data, size);
    check_path(&arena, text);
    check_times(&arena, text);
    check_encodings(&arena, text);
    return 0;
}
