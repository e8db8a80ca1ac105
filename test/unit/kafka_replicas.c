// What is said of the journal's replicas and its min.insync.replicas.
#include "adapters/log/kafka/replicas.h"
#include "test/support/check.h"

#include <stdio.h>

static char warning[500];

static void keep(const char *line) {
    (void)snprintf(warning, sizeof warning, "%s", line);
}

// Checks that the journal is accepted, and returns the warning, which may be empty.
static const char *accepted(rf_log_mode mode, int32_t replicas, int32_t in_sync) {
    rf_error err;
    *warning = 0;
    CHECK(rf_kafka_check_replicas(&(rf_log_options){.mode = mode, .warn = keep}, "p.events",
                                  replicas, in_sync, &err));
    return warning;
}

TEST(sound_or_unknown_settings_pass_in_silence) {
    CHECK_STR(accepted(RF_LOG_INIT, 3, 2), "");
    CHECK_STR(accepted(RF_LOG_INIT, 1, 1), "");
    CHECK_STR(accepted(RF_LOG_INIT, 3, 0), "");
}

TEST(init_warns_that_a_restart_stops_appends) {
    CHECK_HAS(accepted(RF_LOG_INIT, 2, 2), "restarts; give the log's topics 3 replicas");
    CHECK_HAS(accepted(RF_LOG_INIT, 3, 3), "restarts; set min.insync.replicas=2");
    CHECK_STR(accepted(RF_LOG_WRITE, 2, 2), "");
}

TEST(every_writer_is_warned_of_one_replica_in_sync) {
    CHECK_HAS(accepted(RF_LOG_INIT, 2, 1), "could lose acknowledged records");
    CHECK_HAS(accepted(RF_LOG_WRITE, 2, 1), "could lose acknowledged records");
    CHECK_HAS(accepted(RF_LOG_WRITE, 3, 1), "could lose acknowledged records");
    CHECK_STR(accepted(RF_LOG_READ, 3, 1), "");
}

TEST(init_refuses_a_needless_risk) {
    rf_error err;
    CHECK(!rf_kafka_check_replicas(&(rf_log_options){.mode = RF_LOG_INIT}, "p.events", 3, 1, &err));
    CHECK_HAS(err.text, "set min.insync.replicas=2 on the topic");
}
