// Fuzzes the reader of a function's inline source.
#include "engine/render/source_fields.h"

#include <assert.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    RF_SCRATCH(arena);
    const char *text = rf_strndup(&arena, (const char *)data, size);
    const rf_value *fields = rf_source_fields_of(
        &arena, rf_with(&arena, NULL, "spec.pipeline[0].input.source", rf_string(&arena, text)));
    assert(!rf_source_hides_field(fields, "/spec/word/") || strstr(text, "word"));
    return 0;
}
