// Fuzzes the readers of a cluster's lists, watch events and Status objects. Where the JSON parser
// accepts a list, reading it one object at a time must give the same objects.
#include "adapters/kubernetes/client/listing.h"

#include <assert.h>
#include <string.h>

static void read_page(rf_arena *arena, rf_bytes text) {
    rf_kube_page page;
    rf_error err;
    if (!rf_kube_page_read(arena, text, &page))
        return;
    const rf_value *items = rf_get(rf_json_parse(arena, text, &err), "items");
    size_t count = 0;
    for (rf_kube_change change; rf_kube_page_next(arena, &page, &change); count++) {
        assert(rf_is(change.object, RF_OBJECT));
        assert(!items || rf_equal(rf_get(change.object, "metadata"),
                                  rf_get(rf_item(items, count), "metadata")));
    }
    assert(!items || count == rf_count(items));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    RF_SCRATCH(arena);
    rf_bytes text = {(const char *)data, size};
    read_page(&arena, text);

    rf_kube_event event = rf_kube_event_read(&arena, text);
    assert(event.type != RF_KUBE_CHANGED || (event.change.object && !rf_blank(event.version)));
    assert(event.type != RF_KUBE_FAILED || event.status.fault);

    rf_kube_status status =
        rf_kube_status_of(&arena, &(rf_http_response){.status = 404, .body = text});
    assert(status.fault && *status.message && status.retry_after >= 0);
    assert(!strchr(status.message, '\n') && !strchr(status.discreet, '\n'));
    return 0;
}
