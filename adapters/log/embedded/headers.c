// Converts a record's headers to and from one SQLite blob.
#include "adapters/log/embedded/headers.h"

#include <endian.h>
#include <string.h>

rf_bytes rf_headers_pack(rf_arena *arena, const rf_record *record) {
    rf_buf blob = {.arena = arena};
    for (size_t i = 0; i < record->header_count; i++) {
        const rf_header *header = &record->headers[i];
        uint32_t size = htole32(header->value.data ? (uint32_t)header->value.size : UINT32_MAX);
        rf_buf_add(&blob, header->name, strlen(header->name) + 1);
        rf_buf_add(&blob, &size, sizeof size);
        if (header->value.data)
            rf_buf_add(&blob, header->value.data, header->value.size);
    }
    return (rf_bytes){blob.data, blob.size};
}

static bool take_header(rf_bytes *blob, rf_header *header) {
    uint32_t size = 0;
    size_t name_size = strnlen(blob->data, blob->size) + 1, used = name_size + sizeof size;
    if (used > blob->size)
        return false;
    memcpy(&size, blob->data + name_size, sizeof size);
    size = le32toh(size);
    *header = (rf_header){.name = blob->data};
    if (size != UINT32_MAX)
        header->value = (rf_bytes){blob->data + used, size};
    if (header->value.size > blob->size - used)
        return false;
    used += header->value.size;
    *blob = (rf_bytes){blob->data + used, blob->size - used};
    return true;
}

bool rf_headers_unpack(rf_arena *arena, rf_bytes blob, rf_record *record) {
    size_t count = 0;
    rf_header header;
    for (rf_bytes rest = blob; rest.size; count++)
        if (!take_header(&rest, &header))
            return false;
    rf_header *headers = count ? RF_NEW(arena, rf_header, count) : NULL;
    for (size_t i = 0; i < count; i++)
        take_header(&blob, &headers[i]);
    record->headers = headers;
    record->header_count = count;
    return true;
}
