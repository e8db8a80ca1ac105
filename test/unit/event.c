// Events' partitions, keys and tokens.
#include "refold/event.h"
#include "test/support/check.h"

// The hashes are what Utils.murmur2 of kafka-clients 4.1.1 returns for the keys' UTF-8.
TEST(partitions_as_java_does) {
    const struct {
        const char *key;
        int32_t hash;
    } cases[] = {{"", 275646681},
                 {"a", -1563381124},
                 {"ab", 316155434},
                 {"abc", 479470107},
                 {"abcd", -1323649548},
                 {"vpc.ec2.aws.upbound.io/main", 1367191037},
                 {"team/bucket.s3.aws.m.upbound.io/logs", -587318106},
                 {"café", -1358007374},
                 {"日本", -700811021}};
    const int32_t counts[] = {1, 7, 16, INT32_MAX};
    for (size_t i = 0; i < RF_COUNT(cases); i++)
        for (size_t n = 0; n < RF_COUNT(counts); n++)
            CHECK_INT(rf_partition_of(cases[i].key, counts[n]),
                      (cases[i].hash & INT32_MAX) % counts[n]);
}

TEST(key_locks_are_filed_under_the_object) {
    rf_event event = {.type = RF_CLAIMED, .resource = "r", .claimed.claim = "k"};
    CHECK_STR(rf_event_key(&event), "k");
    event.type = RF_HELD;
    CHECK_STR(rf_event_key(&event), "r");
    CHECK_STR(rf_event_key(&(rf_event){.type = RF_SWEPT}), "");
}

TEST(a_token_leads_back_to_its_event) {
    const char *token = rf_token(arena, "ab12", 15, INT64_C(123456789012), "ff");
    CHECK_STR(token, "rf-ab12-15-123456789012-ff");
    int32_t partition = 0;
    int64_t offset = 0;
    CHECK(rf_token_parse(token, "ab12", &partition, &offset));
    CHECK_STR(rf_uid_text(arena, partition, offset), "15-123456789012");
}

TEST(other_text_is_no_token) {
    const char *texts[] = {NULL,
                           "",
                           "rf-",
                           "rf-ab12",
                           "xx-ab12-1-2-n",
                           "rf-ab13-1-2-n",
                           "rf-ab123-1-2-n",
                           "rf-ab12-1-2",
                           "rf-ab12--1-2-n",
                           "rf-ab12-1-x-n",
                           "rf-ab12-2147483648-2-n",
                           "rf-ab12-1-99999999999999999999-n"};
    int32_t partition = 0;
    int64_t offset = 0;
    for (size_t i = 0; i < RF_COUNT(texts); i++)
        CHECK(!rf_token_parse(texts[i], "ab12", &partition, &offset));
}
