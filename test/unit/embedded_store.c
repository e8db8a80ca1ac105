// Trimming the embedded log's database.
#include "adapters/log/embedded/database.h"
#include "test/support/check.h"
#include "test/support/shared_codec.h"

#include <stdlib.h>
#include <unistd.h>

static void remove_log(rf_arena *arena, const char *folder) {
    static const char *const names[] = {"log.db", "log.db-wal", "log.db-shm"};
    for (size_t i = 0; i < RF_COUNT(names); i++)
        unlink(rf_format(arena, "%s/%s", folder, names[i]));
    rmdir(folder);
}

TEST(trimming_spares_the_records_of_an_unfinished_request) {
    char folder[] = "/tmp/refold-XXXXXX";
    rf_error err;
    rf_log_options options = {.location = mkdtemp(folder), .mode = RF_LOG_WRITE, .partitions = 1};
    rf_store *store = rf_store_open(&options, folder, &err);
    CHECK(store);
    for (rf_record request = {.topic = RF_TOPIC_DESIRED}; request.offset < 5; request.offset++)
        CHECK(rf_store_put(store, &request, &err));
    rf_event admitted = {.type = RF_ADMITTED, .source = 3, .admitted.reread = 2};
    rf_record marker = {.topic = RF_TOPIC_EVENTS, .offset = 1};
    CHECK(rf_event_encode(shared_codec(), arena, &admitted, &marker.value, &err));
    CHECK(rf_store_put(store, &marker, &err));

    rf_store_trim(store, RF_NEVER);
    int64_t first = 0, next = 0;
    CHECK(rf_store_ends(store, &(rf_stream){.topic = RF_TOPIC_DESIRED}, &first, &next, &err));
    rf_store_close(store);
    remove_log(arena, folder);
    CHECK_INT(first, 2);
}
