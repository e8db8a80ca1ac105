// Fuzzes the reader of CloudTrail's events and of a queue's URL. What may be journalled of an event
// must be short, and safe as one line.
#include "adapters/aws/changes/queue_url.h"
#include "engine/hints/names.h"
#include "refold/changes.h"

#include <assert.h>
#include <string.h>

static void check_line(const char *text) {
    assert(strlen(text) < 300 && rf_is_utf8(rf_bytes_of(text)));
    for (; *text; text++)
        assert((unsigned char)*text >= ' ' && *text != 0x7F);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    RF_SCRATCH(arena);
    rf_queue_url url;
    rf_error err;
    if (rf_queue_url_parse(&arena, rf_strndup(&arena, (const char *)data, size), &url, &err))
        assert(!strpbrk(rf_format(&arena, "%s%s%s", url.region, url.account, url.name), "\"\\*/"));

    rf_change change;
    if (rf_change_parse(&arena, (rf_bytes){(const char *)data, size}, &change) != RF_MESSAGE_CHANGE)
        return 0;
    check_line(change.action);
    check_line(change.principal);
    check_line(change.id);
    assert(*change.principal && *change.action);
    assert(change.account && change.region && change.service && change.user_agent);
    assert(rf_count(change.names) <= RF_MOST_CHANGE_NAMES);
    assert(rf_count(rf_reported_names(&arena, change.names)) <= 2 * rf_count(change.names));
    assert(strlen(rf_action_noun(change.action)) < strlen(change.action));
    return 0;
}
