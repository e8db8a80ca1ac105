// Fuzzes the parser of an export's container. It skips the checksum, which would stop nearly every
// input.
#include "adapters/log/export/container.h"

#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    RF_SCRATCH(arena);
    rf_error err;
    rf_container container;
    rf_bytes file = {(const char *)data, size};
    if (!rf_container_parse(&arena, file, &container, &err))
        return 0;
    if (!rf_container_checksum(&arena, file, (size_t)(container.checksum.data - file.data)))
        abort();
    rf_container_cursor cursor = {.rest = container.blocks};
    for (rf_container_entry entry; rf_container_next(&container, &cursor, &entry);) {
        rf_memdup(&arena, entry.fingerprint, RF_FINGERPRINT_SIZE);
        rf_memdup(&arena, entry.body.data, entry.body.size);
        if (entry.partition < 0 || entry.partition >= container.partitions || entry.offset < 0)
            abort();
    }
    return 0;
}
