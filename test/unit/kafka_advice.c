// The advice that is given for a failed connection to Kafka.
#include "adapters/log/kafka/advice.h"
#include "test/support/check.h"

static const char ALERT[] = "Receive failed: error:0A000412:SSL routines::sslv3 alert bad "
                            "certificate: SSL alert number 42";
static const char DOWN[] = "Connect to ipv4#127.0.0.1:9092 failed: Connection refused";
static const char *const HANG_UPS[] = {
    "Disconnected while requesting ApiVersion",
    "Send failed: SSL transport error: Broken pipe",
    "Send failed: Broken pipe",
    "Send failed: Connection reset by peer",
    "Receive failed: error:0A000126:SSL routines::unexpected eof while reading",
    "SSL handshake failed: Disconnected",
};

static const char *advice(rf_arena *arena, const char *words) {
    return rf_kafka_advice(arena, &(rf_kafka_settings){0}, RD_KAFKA_RESP_ERR_NO_ERROR, words);
}

TEST(every_form_of_hang_up_gets_the_same_advice) {
    for (size_t i = 0; i < RF_COUNT(HANG_UPS); i++)
        CHECK_HAS(advice(arena, HANG_UPS[i]), "check that security.protocol");
    CHECK_HAS(advice(arena, DOWN), "check that the broker is up");
    CHECK_HAS(advice(arena, ALERT), "check ssl.certificate.location");
}

TEST(a_hosts_name_is_no_alert) {
    CHECK_HAS(advice(arena, "alerts:9092/bootstrap: Failed to resolve 'alerts:9092'"),
              "check that the broker is up");
}

TEST(only_a_hang_up_after_an_alert_says_less) {
    for (size_t i = 0; i < RF_COUNT(HANG_UPS); i++) {
        CHECK(rf_kafka_says_less(HANG_UPS[i], ALERT));
        CHECK(!rf_kafka_says_less(ALERT, HANG_UPS[i]));
        CHECK(!rf_kafka_says_less(HANG_UPS[i], DOWN));
    }
    CHECK(!rf_kafka_says_less(DOWN, ALERT));
}
