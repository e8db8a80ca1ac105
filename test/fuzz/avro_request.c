// Fuzzes the reading of Avro requests. An input is a schema registry's reply or a bare schema, then
// a line break, then the Avro body.
#include "engine/admission/envelope.h"
#include "refold/registry.h"

#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    RF_SCRATCH(arena);
    const char *text = (const char *)data, *stop = memchr(text, '\n', size);
    if (!stop)
        return 0;
    size_t head = (size_t)(stop - text), body = size - head - 1;
    rf_registry_answer answer;
    rf_registry_interpret(&arena, size % 8 ? 200 : 404, (rf_bytes){text, head}, &answer);
    if (answer.trouble.code)
        answer.schema.json = rf_strndup(&arena, text, head);
    // On the heap, where ASan sees a read past the end.
    char *value = rf_heap_alloc(5 + body);
    memcpy(value + 5, stop + 1, body);
    rf_envelope envelope;
    if (!rf_envelope_open(&arena, (rf_bytes){value, 5 + body}, &answer.schema, &envelope) &&
        (!envelope.manifest.data ||
         envelope.manifest.data + envelope.manifest.size > value + 5 + body))
        abort();
    free(value);
    return 0;
}
