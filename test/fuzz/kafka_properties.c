// Fuzzes the parser of Kafka properties files. A file must never set a property that the log's
// safety depends on, and an error must be one line.
#include "adapters/log/kafka/client.h"

#include <assert.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    RF_SCRATCH(arena);
    rf_error err = {0};
    rf_value *properties = rf_object(&arena);
    bool parsed = rf_kafka_properties_parse(&arena, "file", (rf_bytes){(const char *)data, size},
                                            properties, &err);
    assert(parsed || (rf_is_utf8(rf_bytes_of(err.text)) && !strchr(err.text, '\n')));
    assert(!rf_get(properties, "acks") && !rf_get(properties, "bootstrap.servers"));
    return 0;
}
