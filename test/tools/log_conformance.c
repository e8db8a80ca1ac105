// Tests that every kind of log must pass. REFOLD_LOG is the start of a location, and each test adds
// a suffix to get a log of its own.
#include "refold/codec.h"
#include "refold/log.h"
#include "test/support/check.h"

#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { PARTITIONS = 4, MOST = 130000, PATIENCE = 90000 };

typedef struct client {
    rf_arena *arena;
    rf_log *log;
    rf_record *records;
    int64_t *offsets; // by cookie; RF_NONE after a failure
    int64_t record_count, appends, answers, failures, barrier, owned, most_in_a_poll;
    int64_t records_at_barrier;
    bool owns[PARTITIONS];
    rf_error failure, fatal;
    void (*on_record)(struct client *c, const rf_record *record);
} client;

static int64_t now(void) {
    struct timespec time;
    clock_gettime(CLOCK_REALTIME, &time);
    return time.tv_sec * 1000 + time.tv_nsec / 1000000;
}

static rf_bytes keep(rf_arena *arena, rf_bytes bytes) {
    return (rf_bytes){bytes.data ? rf_strndup(arena, bytes.data, bytes.size) : NULL, bytes.size};
}

static void on_record(void *context, const rf_record *record) {
    client *c = context;
    CHECK(c->record_count < MOST);
    rf_record *copy = &c->records[c->record_count++];
    rf_header *headers = RF_NEW(c->arena, rf_header, record->header_count);
    for (size_t i = 0; i < record->header_count; i++)
        headers[i] = (rf_header){rf_strdup(c->arena, record->headers[i].name),
                                 keep(c->arena, record->headers[i].value)};
    *copy = *record;
    copy->key = keep(c->arena, record->key);
    copy->value = keep(c->arena, record->value);
    copy->headers = headers;
    if (c->on_record)
        c->on_record(c, record);
}

static void on_appended(void *context, void *cookie, int64_t offset, const rf_error *err) {
    client *c = context;
    *(int64_t *)cookie = err ? RF_NONE : offset;
    c->answers++;
    if (err && !c->failures++)
        c->failure = *err;
}

static void on_barrier(void *context, uint64_t barrier) {
    client *c = context;
    CHECK_INT(barrier, ++c->barrier);
    c->records_at_barrier = c->record_count;
}

static void on_assigned(void *context, const bool *owned) {
    client *c = context;
    c->owned = 0;
    for (int p = 0; p < PARTITIONS; p++)
        c->owned += c->owns[p] = owned[p];
}

// Polls, then sleeps as an event loop would, so a log that forgets to wake the loop times out.
static void poll_once(client *a, client *b, int64_t deadline) {
    client *both[] = {a, b};
    struct pollfd files[2] = {{.fd = -1}, {.fd = -1}};
    int64_t wake = deadline, progress = 0;
    for (int i = 0; i < 2 && both[i]; i++) {
        client *c = both[i];
        rf_log_sink sink = {c, on_record, on_appended, on_barrier, on_assigned, NULL};
        client before = *c;
        CHECK_STR(c->fatal.text, "");
        bool alive = c->log->ops->poll(c->log, &sink, now(), &wake, &c->fatal);
        if (c->record_count - before.record_count > c->most_in_a_poll)
            c->most_in_a_poll = c->record_count - before.record_count;
        progress += !alive || c->record_count != before.record_count ||
                    c->answers != before.answers || c->barrier != before.barrier ||
                    c->owned != before.owned;
        files[i] = (struct pollfd){.fd = c->log->fd, .events = POLLIN};
    }
    int64_t wait = wake - now();
    if (!progress && wait > 0)
        poll(files, 2, (int)wait);
    CHECK(now() < deadline);
}

#define BOTH_UNTIL(a, b, condition)                                                                \
    for (int64_t deadline = now() + PATIENCE; !(condition);)                                       \
    poll_once(a, b, deadline)
#define UNTIL(c, condition) BOTH_UNTIL(c, NULL, condition)

static rf_log *open_log(rf_arena *arena, const char *suffix, rf_log_mode mode, rf_error *err) {
    CHECK(getenv("REFOLD_LOG"));
    rf_log_options options = {.location = rf_format(arena, "%s-%s", getenv("REFOLD_LOG"), suffix),
                              .mode = mode,
                              .partitions = PARTITIONS};
    return rf_log_open(&options, err);
}

static client *open_client(rf_arena *arena, const char *suffix, rf_log_mode mode) {
    client *c = RF_NEW(arena, client, 1);
    rf_error err = {0};
    c->arena = arena;
    c->records = RF_NEW(arena, rf_record, MOST);
    c->offsets = RF_NEW(arena, int64_t, MOST);
    c->log = open_log(arena, suffix, mode, &err);
    CHECK_STR(c->log ? "" : err.text, "");
    return c;
}
#define OPEN(mode) open_client(arena, __func__, mode)
#define DO(c, op, ...) (c)->log->ops->op((c)->log, __VA_ARGS__)
#define CLOSE(c) (c)->log->ops->close((c)->log)

static void put_record(client *c, const rf_record *record) {
    DO(c, append, record, &c->offsets[c->appends++]);
}

static void put(client *c, rf_topic topic, int32_t partition, const char *value) {
    put_record(c, &(rf_record){topic, partition, .key = {"k", 1}, .value = rf_bytes_of(value)});
}

static void flush(client *c) {
    UNTIL(c, c->answers == c->appends);
}

static void read_journal(client *c, int64_t offset) {
    for (int32_t p = 0; p < PARTITIONS; p++)
        DO(c, read, RF_TOPIC_EVENTS, p, offset);
}

static void catch_up(client *c) {
    int64_t number = c->barrier + 1;
    DO(c, barrier, (uint64_t)number);
    UNTIL(c, c->barrier == number);
}

TEST(starts_with_one_created_in_each_partition) {
    rf_error err;
    CHECK(!open_log(arena, __func__, RF_LOG_READ, &err));
    client *first = OPEN(RF_LOG_INIT), *again = OPEN(RF_LOG_INIT), *c = OPEN(RF_LOG_READ);
    CHECK_INT(c->log->partitions, PARTITIONS);
    read_journal(c, 0);
    catch_up(c);
    CHECK_INT(c->record_count, PARTITIONS);
    rf_codec *codec = rf_codec_new(&err);
    rf_event events[PARTITIONS];
    for (int i = 0; i < PARTITIONS; i++) {
        CHECK(rf_event_decode(codec, arena, c->records[i].value, &events[i], &err));
        CHECK(events[i].type == RF_CREATED && events[i].created.partitions == PARTITIONS);
        CHECK_INT(strspn(events[i].created.log_id, "0123456789abcdef"), 12);
        CHECK_STR(events[i].created.log_id, events[0].created.log_id);
    }
    rf_codec_free(codec);
    CLOSE(first), CLOSE(again), CLOSE(c);
}

TEST(keeps_null_empty_and_headers_apart) {
    client *c = OPEN(RF_LOG_INIT);
    const rf_header headers[] = {{"op", {"delete", 6}}, {"null", {0}}, {"op", {"", 0}}};
    put_record(c, &(rf_record){.value = {"a\0b", 3}, .headers = headers, .header_count = 3});
    put_record(c, &(rf_record){.key = {"", 0}});
    put_record(c, &(rf_record){.key = {"k", 1}, .value = {"", 0}});
    DO(c, read, RF_TOPIC_DESIRED, 0, 0);
    UNTIL(c, c->record_count == 3);
    const rf_record *r = c->records;
    CHECK(!r[0].key.data && r[0].value.size == 3 && memcmp(r[0].value.data, "a\0b", 3) == 0);
    CHECK_INT(r[0].header_count, 3);
    CHECK_STR(r[0].headers[0].value.data, "delete");
    CHECK(rf_eq(r[0].headers[1].name, "null") && !r[0].headers[1].value.data);
    CHECK(r[0].headers[2].value.data && r[0].headers[2].value.size == 0);
    CHECK(r[1].key.data && r[1].key.size == 0 && !r[1].value.data && r[1].header_count == 0);
    CHECK(r[2].value.data && r[2].value.size == 0);
    CLOSE(c);
}

// More appends than librdkafka's queue takes at once.
TEST(keeps_order_and_bounds_each_poll) {
    enum { COUNT = 120000 };
    client *writer = OPEN(RF_LOG_INIT);
    for (int i = 0; i < COUNT; i++)
        put(writer, RF_TOPIC_EVENTS, i % PARTITIONS, rf_format(arena, "%d", i));
    flush(writer);
    for (int i = 0; i < COUNT; i++)
        CHECK_INT(writer->offsets[i], 1 + i / PARTITIONS);
    CLOSE(writer);
    client *c = OPEN(RF_LOG_READ);
    read_journal(c, 1);
    catch_up(c);
    CHECK_INT(c->records_at_barrier, COUNT);
    CHECK(c->most_in_a_poll < COUNT / 10);
    int64_t seen[PARTITIONS] = {0};
    for (const rf_record *r = c->records; r < c->records + COUNT; r++) {
        CHECK_INT(strtol(r->value.data, NULL, 10), seen[r->partition] * PARTITIONS + r->partition);
        CHECK_INT(r->offset, ++seen[r->partition]);
    }
    CLOSE(c);
}

TEST(wakes_for_anothers_append) {
    client *writer = OPEN(RF_LOG_INIT), *c = OPEN(RF_LOG_READ);
    read_journal(c, 1);
    catch_up(c);
    put(writer, RF_TOPIC_EVENTS, 2, "news");
    CHECK_INT(poll(&(struct pollfd){writer->log->fd, POLLIN, 0}, 1, 0), 1);
    flush(writer);
    CHECK_INT(poll(&(struct pollfd){c->log->fd, POLLIN, 0}, 1, PATIENCE), 1);
    UNTIL(c, c->record_count == 1);
    CHECK_STR(c->records[0].value.data, "news");
    CLOSE(writer), CLOSE(c);
}

TEST(barriers_cover_what_was_durable) {
    client *writer = OPEN(RF_LOG_INIT), *c = OPEN(RF_LOG_READ);
    read_journal(c, 1);
    for (int round = 1; round <= 30; round++) {
        DO(c, barrier, (uint64_t)(2 * round - 1));
        if (round % 2)
            poll_once(c, NULL,
                      now() + PATIENCE); // so that the next one comes while this is under way
        put(writer, RF_TOPIC_EVENTS, round % PARTITIONS, "x");
        flush(writer);
        DO(c, barrier, (uint64_t)(2 * round));
        UNTIL(c, c->barrier == 2 * round);
        CHECK_INT(c->records_at_barrier, round);
    }
    CLOSE(writer), CLOSE(c);
}

TEST(a_failed_append_stops_its_partition_until_recovery) {
    client *c = OPEN(RF_LOG_INIT);
    char *large = memset(rf_alloc(arena, RF_LARGEST_RECORD + 1), 'x', RF_LARGEST_RECORD);
    put(c, RF_TOPIC_EVENTS, 1, large + 1);
    put(c, RF_TOPIC_EVENTS, 1, large);
    put(c, RF_TOPIC_EVENTS, 1, "behind");
    flush(c);
    put(c, RF_TOPIC_EVENTS, 1, "later");
    flush(c);
    CHECK(c->offsets[0] == 1 && c->failures == 3);
    CHECK_HAS(c->failure.text, "too large");
    c->log->ops->recover(c->log);
    put(c, RF_TOPIC_EVENTS, 1, "recovered");
    flush(c);
    CHECK_INT(c->offsets[4], 2);
    CLOSE(c);
}

static void rewind_once(client *c, const rf_record *record) {
    int64_t first = 0, next = 0;
    rf_error err;
    if (c->record_count == 3)
        DO(c, read, RF_TOPIC_DESIRED, 0, 1);
    if (record->offset == 3) {
        CHECK(DO(c, ends, RF_TOPIC_DESIRED, 0, &first, &next, &err) && first == 0 && next == 6);
        DO(c, read, RF_TOPIC_DESIRED, 0, RF_NONE);
        put(c, RF_TOPIC_REJECTED, 0, "from a callback");
    }
}

TEST(callbacks_may_restart_stop_and_append) {
    client *c = OPEN(RF_LOG_INIT);
    for (int i = 0; i < 6; i++)
        put(c, RF_TOPIC_DESIRED, 0, "x");
    flush(c);
    c->on_record = rewind_once;
    DO(c, read, RF_TOPIC_DESIRED, 0, 0);
    DO(c, read, RF_TOPIC_REJECTED, 0, 0);
    UNTIL(c, c->record_count >= 7);
    const int64_t offsets[] = {0, 1, 2, 1, 2, 3, 0};
    for (size_t i = 0; i < RF_COUNT(offsets); i++)
        CHECK_INT(c->records[i].offset, offsets[i]);
    CHECK_INT(c->records[6].topic, RF_TOPIC_REJECTED);
    CLOSE(c);
}

TEST(a_missing_offset_is_fatal_for_the_journal_and_requests) {
    for (rf_topic topic = RF_TOPIC_DESIRED; topic <= RF_TOPIC_EVENTS; topic++) {
        client *c = OPEN(RF_LOG_INIT);
        DO(c, read, topic, 0, 5);
        UNTIL(c, c->fatal.code);
        CHECK_INT(c->fatal.code, RF_FATAL);
        CHECK_HAS(c->fatal.text, "truncated");
        CLOSE(c);
    }
    client *c = OPEN(RF_LOG_WRITE);
    put(c, RF_TOPIC_STATUS, 3, "kept");
    DO(c, read, RF_TOPIC_STATUS, 3, 5);
    UNTIL(c, c->record_count == 1);
    CLOSE(c);
}

TEST(a_reader_cannot_append) {
    client *maker = OPEN(RF_LOG_INIT), *c = OPEN(RF_LOG_READ);
    put(c, RF_TOPIC_DESIRED, 0, "x");
    flush(c);
    CHECK_HAS(c->failure.text, "only for reading");
    CLOSE(maker), CLOSE(c);
}

TEST(members_share_the_partitions_and_take_over) {
    client *a = OPEN(RF_LOG_INIT), *b = OPEN(RF_LOG_WRITE);
    DO(a, join, true);
    UNTIL(a, a->owned == PARTITIONS);
    DO(b, join, true);
    read_journal(b, 1);
    DO(b, barrier, 1);
    int64_t share = b->log->embedded ? 0 : PARTITIONS / 2;
    BOTH_UNTIL(a, b, b->barrier == 1 && b->owned == share && a->owned == PARTITIONS - share);
    for (int p = 0; p < PARTITIONS; p++)
        CHECK(a->owns[p] != b->owns[p]);
    DO(a, join, false);
    BOTH_UNTIL(a, b, a->owned == 0 && b->owned == PARTITIONS);
    DO(a, join, true);
    CLOSE(b);
    UNTIL(a, a->owned == PARTITIONS);
    CHECK_INT(a->record_count, 0);
    CLOSE(a);
}
