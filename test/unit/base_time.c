// Printing and parsing times and durations.
#include "refold/map.h"
#include "test/support/check.h"

static int64_t time_of(const char *text) {
    int64_t time = 0;
    CHECK(rf_time_parse(text, &time));
    return time;
}

static int64_t duration_of(const char *text) {
    int64_t duration = 0;
    return rf_duration_parse(text, &duration) ? duration : -1;
}

TEST(prints_times) {
    CHECK_STR(rf_time_text(arena, 1709210096789, true), "2024-02-29T12:34:56.789Z");
    CHECK_STR(rf_time_text(arena, 1709210096789, false), "2024-02-29T12:34:56Z");
    CHECK_STR(rf_time_text(arena, -1, true), "1969-12-31T23:59:59.999Z");
}

TEST(parses_zones_and_fractions) {
    CHECK_INT(time_of("2024-02-29T12:34:56.789Z"), 1709210096789);
    CHECK_INT(time_of("2024-02-29t12:34:56.789999999z"), 1709210096789);
    CHECK_INT(time_of("1970-01-01 05:30:00.5+05:30"), 500);
    CHECK_INT(time_of("1969-12-31T16:00:00-08:00"), 0);
    CHECK_INT(time_of("2016-12-31T23:59:60Z"), time_of("2017-01-01T00:00:00Z"));
}

TEST(times_survive_printing) {
    uint64_t seed = 1;
    for (int i = 0; i < 2000; i++) {
        int64_t time = (int64_t)(rf_random(&seed) % 10000000000000) - 2000000000000;
        CHECK_INT(time_of(rf_time_text(arena, time, true)), time);
    }
}

TEST(refuses_what_is_not_a_time) {
    const char *bad[] = {"",
                         "2024-01-01",
                         "2024-01-01T00:00:00",
                         "2024-01-01T00:00:00Zx",
                         "2024-01-01T00:00:00.Z",
                         "2024-01-01T24:00:00Z",
                         "2024-13-01T00:00:00Z",
                         "2023-02-29T00:00:00Z",
                         "2024-04-31T00:00:00Z",
                         "24-01-01T00:00:00Z",
                         NULL};
    int64_t time = 0;
    for (size_t i = 0; i < RF_COUNT(bad); i++)
        CHECK_STR(rf_time_parse(bad[i], &time) ? bad[i] : "refused", "refused");
}

TEST(parses_durations) {
    CHECK_INT(duration_of("0"), 0);
    CHECK_INT(duration_of("250ms"), 250);
    CHECK_INT(duration_of("0.29s"), 290);
    CHECK_INT(duration_of("1m30s"), 90 * RF_SECOND);
    CHECK_INT(duration_of("1d1.5h"), 25 * RF_HOUR + 30 * RF_MINUTE);
}

TEST(refuses_what_is_not_a_duration) {
    const char *bad[] = {NULL,  "",     "5",    "s",      "-1s",  " 1s", "1s ",
                         "1 s", "1e3s", "0x1s", "1.2.3s", "nans", "1w",  "99999999999999999999d"};
    for (size_t i = 0; i < RF_COUNT(bad); i++)
        CHECK_INT(duration_of(bad[i]), -1);
}
