// Fuzzes the event decoder. Whatever decodes must encode, and decode again to the same event.
#include "test/support/shared_codec.h"

#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    RF_SCRATCH(arena);
    rf_error err;
    rf_event event, again;
    rf_bytes bytes = {(const char *)data, size};
    rf_codec *codec = shared_codec();
    if (!rf_event_decode(codec, &arena, bytes, &event, &err))
        return 0;
    if (!rf_event_encode(codec, &arena, &event, &bytes, &err) ||
        !rf_event_decode(codec, &arena, bytes, &again, &err) ||
        !rf_equal(rf_event_value(codec, &arena, &event), rf_event_value(codec, &arena, &again)))
        abort();
    return 0;
}
