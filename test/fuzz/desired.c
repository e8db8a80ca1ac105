// Fuzzes admission. Any record on P.desired must be answered by an event that the journal can hold.
// An input is a line "NAME:VALUE" for each header, an empty line, and the record's value. Without
// the empty line, the value is null.
#include "refold/cloud.h"
#include "test/support/admit.h"
#include "test/support/shared_codec.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_HEADERS = 16, OFFSET = 7 };

static void require(bool holds) {
    if (!holds)
        abort();
}

static rf_record record_of(rf_arena *arena, const char *at, const char *end) {
    rf_header *headers = RF_NEW(arena, rf_header, MOST_HEADERS);
    rf_record record = {.offset = OFFSET, .headers = headers};
    for (const char *stop; (stop = memchr(at, '\n', (size_t)(end - at))); at = stop + 1) {
        if (stop == at || record.header_count == MOST_HEADERS) {
            record.value = (rf_bytes){stop + 1, (size_t)(end - stop - 1)};
            break;
        }
        const char *colon = memchr(at, ':', (size_t)(stop - at));
        rf_header *header = &headers[record.header_count++];
        header->name = rf_strndup(arena, at, (size_t)((colon ? colon : stop) - at));
        if (colon)
            header->value = (rf_bytes){colon + 1, (size_t)(stop - colon - 1)};
    }
    return record;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static const rf_catalog *catalog;
    RF_SCRATCH(arena);
    rf_error err;
    catalog = catalog ? catalog : rf_catalog_builtin(rf_rules_named);
    rf_codec *codec = shared_codec();
    rf_record record = record_of(&arena, (const char *)data, (const char *)data + size);
    if (rf_decode(&arena, &record, NULL).request.op == RF_OP_ABANDON)
        return 0;
    rf_request read;
    rf_event event = admit_alone(&arena, catalog, &record, &read), decoded;
    if (event.source == RF_NONE)
        return 0;
    require(rf_event_is_request(event.type) && event.source == OFFSET && read.following >= 0);
    require(event.type != RF_REJECTED ||
            (event.rejected.refusal && !rf_blank(event.rejected.reason)));
    require(event.type != RF_APPLIED || !rf_blank(event.applied.manifest));
    rf_bytes bytes;
    require(rf_event_encode(codec, &arena, &event, &bytes, &err) &&
            rf_event_decode(codec, &arena, bytes, &decoded, &err));
    if (event.type != RF_APPLIED)
        return 0;
    // The command line sends what it has validated, and admission must agree.
    record = rf_request_record(&arena, &(rf_request){.manifest = event.applied.manifest});
    require(rf_eq(admit_alone(&arena, catalog, &record, &read).applied.manifest,
                  event.applied.manifest));
    return 0;
}
