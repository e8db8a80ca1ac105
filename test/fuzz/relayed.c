// Fuzzes the relay of a team's record. Whatever the record's headers say, its copy must name the
// team and carry the worker's stamp, and must not pass for a composite's request. An input is a
// line "NAME:VALUE" for each header; the whole of it is also the record's value.
#include "engine/admission/relayed.h"

#include <assert.h>
#include <string.h>

enum { MOST_HEADERS = 16 };

static rf_record record_of(rf_arena *arena, const char *at, const char *end) {
    rf_header *headers = RF_NEW(arena, rf_header, MOST_HEADERS);
    rf_record record = {.value = {at, (size_t)(end - at)}, .headers = headers};
    for (const char *stop;
         record.header_count < MOST_HEADERS && (stop = memchr(at, '\n', (size_t)(end - at)));
         at = stop + 1) {
        const char *colon = memchr(at, ':', (size_t)(stop - at));
        rf_header *header = &headers[record.header_count++];
        header->name = rf_strndup(arena, at, (size_t)((colon ? colon : stop) - at));
        if (colon)
            header->value = (rf_bytes){colon + 1, (size_t)(stop - colon - 1)};
    }
    return record;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    RF_SCRATCH(arena);
    rf_record record = record_of(&arena, (const char *)data, (const char *)data + size);
    rf_relay_stamp stamp;
    (void)rf_relay_stamp_of(&record, &stamp); // an administrator can write any stamp

    // A producer chooses its records' timestamps.
    memcpy(&record.time, data, size < sizeof record.time ? size : sizeof record.time);
    record.offset = (int64_t)size;
    rf_anchor at = {record.offset, record.time}, after = {record.offset - 1, ~record.time};
    rf_record copy = rf_relayed_record(&arena, &record, "shop", after);
    bool stamped = rf_relay_stamp_of(&copy, &stamp);
    assert(stamped && rf_same_record(stamp.at, at) && rf_same_record(stamp.after, after));
    rf_part part = rf_decode(&arena, &copy, NULL);
    assert(rf_eq(part.request.team, "shop") && !part.request.parent && !part.request.composition);
    return 0;
}
