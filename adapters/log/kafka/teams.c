// Reads the teams' topics. Each has a client of its own, so that one team's backlog, missing ACL or
// batch that won't inflate can't touch the fetches of another.
#include "adapters/log/kafka/kafka.h"

#include "adapters/log/kafka/inflation.h"

#include <stdlib.h>

typedef struct {
    rf_arena arena;
    rf_kafka_settings settings; // P.desired stands for the team's topic
    rf_kafka_client client;
    rd_kafka_queue_t *records;
    int64_t position; // the next offset to give
    int64_t began;    // when the fetch did
    bool fetching, at_end;
    bool fresh;      // nothing has come since the fetch began
    bool needs_find; // no record has come since read_team, which asked for an offset above 0
    rf_kafka_search search;
} team_reader;

// Drops what has been fetched. Then fetches from the offset, unless it is RF_NONE.
static void fetch_from(team_reader *r, int64_t offset) {
    rd_kafka_topic_t *topic = rf_kafka_topic(&r->client, RF_TOPIC_DESIRED);
    if (r->fetching)
        rd_kafka_consume_stop(topic, 0);
    r->began = rf_kafka_clock();
    r->fresh = true;
    r->at_end = false;
    r->fetching = offset != RF_NONE && !rd_kafka_consume_start_queue(topic, 0, offset, r->records);
}

static void seek(team_reader *r, int64_t offset) {
    r->position = offset;
    r->search = (rf_kafka_search){0};
    fetch_from(r, offset ? offset : RD_KAFKA_OFFSET_BEGINNING);
}

static team_reader *open_reader(rf_kafka *k, const char *team) {
    team_reader *r = rf_heap_alloc(sizeof *r);
    r->settings = rf_kafka_settings_for(&r->arena, &k->settings, team);
    rf_map_put(&k->teams, r->settings.team, r);
    return r;
}

void rf_kafka_read_team(rf_log *log, const char *team, int64_t offset) {
    rf_kafka *k = (rf_kafka *)log;
    team_reader *r = rf_map_get(&k->teams, team);
    r = r ? r : open_reader(k, team);
    rf_error ignored; // rf_kafka_take_team reports that nothing is being fetched
    if (!r->client.handle) {
        if (offset < 0 || !rf_kafka_client_open(&r->client, &r->settings, RF_KAFKA_TEAM_READER,
                                                rf_kafka_conf_with_inflation_limit(), &ignored))
            return;
        r->records = rd_kafka_queue_new(r->client.handle);
        rf_kafka_wake_on(r->records, k->streams.wake_fd);
    }
    r->needs_find = offset > 0;
    seek(r, offset < 0 ? RF_NONE : offset);
}

// Finds the end of a batch that can't be inflated, and gives its last offset as one record.
static rf_team_news pass_unreadable(team_reader *r, const rd_kafka_message_t *message,
                                    rf_record *record) {
    if (!r->search.beyond && !r->fresh) { // earlier batches may have used up the inflation limit
        seek(r, r->position);
        return RF_TEAM_FETCHING;
    }
    if (!r->search.beyond)
        r->search = rf_kafka_search_begin(&r->client, message->offset, r->position);
    bool inside =
        message->err == RD_KAFKA_RESP_ERR__BAD_COMPRESSION && message->offset == r->search.base;
    if (rf_kafka_search_on(&r->search, inside)) {
        fetch_from(r, r->search.probe);
        return RF_TEAM_FETCHING;
    }
    *record = (rf_record){.offset = r->search.beyond - 1, .unreadable = true};
    r->needs_find = false;
    seek(r, r->search.beyond);
    return RF_TEAM_RECORD;
}

static rf_bytes copy_bytes(rf_arena *arena, rf_bytes bytes) {
    return bytes.data ? (rf_bytes){rf_strndup(arena, bytes.data, bytes.size), bytes.size} : bytes;
}

static rf_record copy_record(rf_arena *arena, const rd_kafka_message_t *message) {
    rf_record record = {.offset = message->offset,
                        .value = copy_bytes(arena, (rf_bytes){message->payload, message->len}),
                        .time = rd_kafka_message_timestamp(message, NULL)};
    rf_header *headers = rf_kafka_headers(arena, message, &record.header_count);
    for (size_t i = 0; i < record.header_count; i++)
        headers[i] =
            (rf_header){rf_strdup(arena, headers[i].name), copy_bytes(arena, headers[i].value)};
    record.headers = headers;
    return record;
}

static rf_team_news fail(const team_reader *r, const char *why, rf_error *err) {
    rf_kafka_fail(&r->settings, err, RF_UNAVAILABLE, why);
    rf_fail(err, RF_UNAVAILABLE,
            "cannot read %s (%s); run `refold init --team %s`, and grant the workers Read on it",
            r->settings.topics[RF_TOPIC_DESIRED], err->text, r->settings.team);
    return RF_TEAM_FAILED;
}

// RF_TEAM_FETCHING if the message has nothing for the caller.
static rf_team_news take(team_reader *r, const rd_kafka_message_t *message, rf_arena *arena,
                         rf_record *record, rf_error *err) {
    bool at_end = message->err == RD_KAFKA_RESP_ERR__PARTITION_EOF;
    if (message->err == RD_KAFKA_RESP_ERR__BAD_COMPRESSION ||
        (r->search.beyond && (at_end || !message->err)))
        return pass_unreadable(r, message, record);
    if (message->err && !at_end)
        return fail(r, rd_kafka_err2str(message->err), err);
    bool missed = at_end && r->needs_find;
    r->fresh = r->needs_find = false;
    r->at_end = at_end;
    if (missed)
        seek(r, 0);
    if (at_end)
        return RF_TEAM_FETCHING;
    r->position = message->offset + 1;
    *record = copy_record(arena, message);
    return RF_TEAM_RECORD;
}

rf_team_news rf_kafka_take_team(rf_log *log, const char *team, rf_arena *arena, rf_record *record,
                                rf_error *err) {
    team_reader *r = rf_map_get(&((rf_kafka *)log)->teams, team);
    if (!r->fetching)
        return fail(r, "its client did not start", err);
    rf_error outage = {0}; // the log's other clients report trouble with the cluster
    rf_kafka_client_error(&r->client, &outage);
    rf_team_news news = RF_TEAM_FETCHING;
    for (rd_kafka_message_t *message;
         news == RF_TEAM_FETCHING && (message = rd_kafka_consume_queue(r->records, 0));) {
        news = take(r, message, arena, record, err);
        rd_kafka_message_destroy(message);
    }
    // Any other topic gives a record or its end at once. librdkafka just waits for a missing one.
    if (news == RF_TEAM_FETCHING && r->fresh && rf_kafka_clock() > r->began + RF_KAFKA_TIMEOUT)
        return fail(r, "no answer", err);
    return news == RF_TEAM_FETCHING && r->at_end ? RF_TEAM_AT_END : news;
}

static bool ask_ends(rf_kafka *k, const char *team, int64_t *first, int64_t *next) {
    RF_SCRATCH(scratch);
    rf_error ignored; // the workers and `doctor` report a topic that is missing or denied
    rf_kafka_settings settings = rf_kafka_settings_for(&scratch, &k->settings, team);
    rf_kafka_client probe = {&settings, k->probe.handle, .events = k->probe.events};
    return rf_kafka_team_topic(&k->probe, team, false, &ignored) &&
           rf_kafka_offsets(&probe, RF_TOPIC_DESIRED, 0, 1, RD_KAFKA_OFFSET_BEGINNING, first,
                            &ignored) &&
           rf_kafka_offsets(&probe, RF_TOPIC_DESIRED, 0, 1, RD_KAFKA_OFFSET_END, next, &ignored);
}

bool rf_kafka_team_ends(rf_log *log, const char *team, bool ask, int64_t *first, int64_t *next) {
    rf_kafka *k = (rf_kafka *)log;
    if (ask)
        return ask_ends(k, team, first, next);
    const team_reader *r = rf_map_get(&k->teams, team);
    return r && r->fetching &&
           !rd_kafka_get_watermark_offsets(r->client.handle, r->settings.topics[RF_TOPIC_DESIRED],
                                           0, first, next);
}

void rf_kafka_teams_close(rf_kafka *k) {
    size_t cursor = 0;
    for (team_reader *r; (r = rf_map_next(&k->teams, &cursor));) {
        if (r->client.handle) {
            fetch_from(r, RF_NONE);
            rf_kafka_queue_close(r->records);
            rf_kafka_client_close(&r->client);
        }
        rf_arena_free(&r->arena);
        free(r);
    }
    rf_map_free(&k->teams);
}
