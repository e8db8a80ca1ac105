// Fuzzes the JSON parser. Whatever parses must print as JSON that reads back equal, and that prints
// the same the second time.
#include "refold/value.h"

#include <assert.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    RF_SCRATCH(arena);
    rf_error err = {0};
    const rf_value *value = rf_json_parse(&arena, (rf_bytes){(const char *)data, size}, &err);
    if (!value) {
        assert(err.code == RF_BAD_INPUT && rf_is_utf8(rf_bytes_of(err.text)));
        return 0;
    }
    const char *canonical = rf_json(&arena, value);
    const rf_value *again = rf_json_read(&arena, canonical);
    assert(rf_equal(value, again));
    assert(rf_eq(canonical, rf_json(&arena, again)));
    assert(rf_equal(value, rf_json_read(&arena, rf_json_pretty(&arena, value))));
    assert(rf_equal(value, rf_copy(&arena, value)));
    return 0;
}
