// Opens the Kafka log, and implements rf_log_ops on top of its parts.
#include "adapters/log/kafka/kafka.h"

#include "adapters/log/common/open.h"
#include "adapters/log/kafka/inflation.h"
#include "adapters/log/kafka/open.h"

#include <assert.h>
#include <poll.h>
#include <stdlib.h>
#include <unistd.h>

enum { SEED_TIMEOUT = 30000 };

static void append(rf_log *log, const rf_record *record, void *cookie) {
    rf_streams_append(&((rf_kafka *)log)->streams, record, cookie);
}

static void recover(rf_log *log) {
    rf_kafka_producer_recover((rf_kafka *)log);
}

static void read_from(rf_log *log, rf_topic topic, int32_t partition, int64_t offset) {
    rf_kafka *k = (rf_kafka *)log;
    rf_stream *stream = rf_streams_find(&k->streams, topic, partition, &k->streams.fatal);
    if (stream)
        rf_kafka_reader_seek(k, stream, offset);
}

static void barrier(rf_log *log, uint64_t number) {
    rf_streams_barrier(&((rf_kafka *)log)->streams, number);
}

static bool ends(rf_log *log, rf_topic topic, int32_t partition, int64_t *first, int64_t *next,
                 rf_error *err) {
    rf_kafka *k = (rf_kafka *)log;
    return rf_streams_find(&k->streams, topic, partition, err) &&
           rf_kafka_offsets(&k->probe, topic, partition, 1, RD_KAFKA_OFFSET_BEGINNING, first,
                            err) &&
           rf_kafka_offsets(&k->probe, topic, partition, 1, RD_KAFKA_OFFSET_END, next, err);
}

static int64_t known_end(rf_log *log, rf_topic topic, int32_t partition) {
    const rf_kafka *k = (rf_kafka *)log;
    int64_t first = RF_NONE, next = RF_NONE;
    const rf_kafka_client *client =
        topic == RF_TOPIC_DESIRED ? &k->requests.client : &k->reader.client;
    if (client->topics[topic])
        rd_kafka_get_watermark_offsets(client->handle, k->settings.topics[topic], partition, &first,
                                       &next);
    return next;
}

static void admitted(rf_log *log, int64_t offset, rf_anchor anchor) {
    rf_kafka_watch_expect(((rf_kafka *)log)->watch, offset + 1, anchor);
}

static bool review(rf_log *log, rf_arena *arena, rf_value *doubts, rf_error *err) {
    return rf_kafka_topics_review(&((rf_kafka *)log)->probe, arena, doubts, err);
}

static bool check_team(rf_log *log, const char *team, bool create, rf_error *err) {
    return rf_kafka_team_topic(&((rf_kafka *)log)->probe, team, create, err);
}

static void join(rf_log *log, bool member) {
    rf_kafka *k = (rf_kafka *)log;
    assert(!member || !k->settings.team);
    k->member.wanted = member;
    rf_streams_wake(&k->streams);
}

static void poll_trouble(rf_kafka *k, const rf_log_sink *sink, int64_t now, int64_t *wake) {
    const rf_error *trouble = k->unreachable.code ? &k->unreachable : NULL;
    rf_kafka_trouble *parts[] = {&k->producer.trouble, &k->reader.trouble, &k->requests.trouble,
                                 &k->member.trouble};
    for (size_t i = 0; i < RF_COUNT(parts); i++) {
        if (k->unreachable.code) // an unreachable cluster explains every part's trouble
            parts[i]->until = 0;
        if (parts[i]->until <= now)
            continue;
        trouble = trouble ? trouble : &parts[i]->error;
        rf_wake_by(wake, parts[i]->until);
    }
    rf_error renewal;
    if (rf_kafka_tokens_take_failure(k->settings.tokens, &renewal) && k->warn)
        k->warn(renewal.text);
    if (trouble && rf_kafka_tokens_lapsed(k->settings.tokens, &renewal))
        trouble = &renewal;
    if (k->told_trouble != (trouble != NULL) && sink->trouble)
        sink->trouble(sink->context, trouble);
    k->told_trouble = trouble != NULL;
}

static bool poll_log(rf_log *log, const rf_log_sink *sink, int64_t now, int64_t *wake,
                     rf_error *err) {
    rf_kafka *k = (rf_kafka *)log;
    const rf_error *fatal = &k->streams.fatal;
    rf_streams_clear_wake(&k->streams);
    rf_kafka_watch_poll(k);
    if (!fatal->code) {
        rf_kafka_producer_poll(k, now, wake);
        rf_streams_answer(&k->streams, sink);
        rf_kafka_member_poll(k, sink, now, wake);
        rf_kafka_reader_poll(k, sink, now);
    }
    if (fatal->code)
        return rf_fail(err, RF_FATAL, "%s", fatal->text);
    rf_streams_pass_barriers(&k->streams, sink);
    poll_trouble(k, sink, now, wake);
    if (k->streams.wake_pending)
        rf_wake_by(wake, now);
    return true;
}

static void close_log(rf_log *log) {
    rf_kafka *k = (rf_kafka *)log;
    rf_kafka_member_close(k);
    rf_kafka_client_close(&k->producer.client);
    rf_kafka_watch_stop(k->watch);
    rf_kafka_teams_close(k);
    rf_kafka_reader_close(k);
    rf_kafka_client_close(&k->probe);
    rf_kafka_tokens_stop(k->settings.tokens);
    rf_streams_free(&k->streams);
    rf_arena_free(&k->arena);
    free(k);
}

static void keep_failure(void *context, void *cookie, int64_t offset, const rf_error *err) {
    (void)cookie, (void)offset;
    if (err)
        *(rf_error *)context = *err;
}

// Appends the event to each of the first `count` partitions that is empty, and waits for the acks.
static bool seed(rf_kafka *k, rf_bytes event, const int64_t *heads, int32_t count, rf_error *err) {
    rf_record record = {.topic = RF_TOPIC_EVENTS, .key = rf_bytes_of(""), .value = event};
    for (; record.partition < count; record.partition++)
        if (heads[record.partition] == 0)
            rf_streams_append(&k->streams, &record, NULL);
    const rf_log_sink sink = {.context = err, .appended = keep_failure};
    err->code = RF_OK;
    for (int64_t deadline = rf_kafka_clock() + SEED_TIMEOUT; k->streams.unanswered && !err->code;) {
        int64_t wake = RF_NEVER;
        if (rf_kafka_clock() > deadline)
            return rf_fail(err, RF_UNAVAILABLE,
                           "Kafka at %s is not acknowledging appends; check its in-sync replicas "
                           "and run `refold init` again",
                           k->settings.brokers);
        poll(&(struct pollfd){.fd = k->streams.wake_fd, .events = POLLIN}, 1, 100);
        rf_streams_clear_wake(&k->streams);
        rf_kafka_producer_poll(k, 1, &wake); // a dummy time, as the caller's clock is not known yet
        rf_streams_answer(&k->streams, &sink);
    }
    return !err->code;
}

// Whichever `Created` event is first in partition 0 defines the log, and is copied to the other
// partitions. So two runs of `refold init` can safely race, and a run that died can be repeated.
static bool open_journal(rf_kafka *k, const rf_log_options *options, rf_error *err) {
    rf_log_mode mode = options->mode;
    const char *name = k->settings.topics[RF_TOPIC_EVENTS];
    int32_t partitions = k->log.partitions;
    int64_t heads[RF_MOST_PARTITIONS];
    if (!rf_kafka_check_start(&k->probe, partitions, err) ||
        !rf_kafka_offsets(&k->probe, RF_TOPIC_EVENTS, 0, partitions, RD_KAFKA_OFFSET_END, heads,
                          err))
        return false;
    if (heads[0] == 0 && mode == RF_LOG_INIT) {
        rf_bytes candidate = options->created;
        if (!rf_created_make(&k->arena, partitions, &candidate, err) ||
            !seed(k, candidate, heads, 1, err))
            return false;
        heads[0] = 1;
    }
    if (heads[0] > 0 && !rf_kafka_first_record(&k->probe, &k->arena, &k->created, err))
        return false;
    if (heads[0] > 0 && !rf_created_check(k->created, partitions, err))
        return rf_wrap(err, "the journal %s", name);
    if (mode == RF_LOG_INIT)
        return seed(k, k->created, heads, partitions, err);
    for (int32_t p = 0; p < partitions; p++)
        if (heads[p] == 0)
            return rf_fail(err, RF_FATAL,
                           "partition %d of the journal %s is empty; if `refold init` did not "
                           "finish, run it again",
                           p, name);
    return true;
}

static bool get_token(rf_kafka_settings *settings, rf_error *err) {
    if (settings->token_source)
        settings->tokens = rf_kafka_tokens_start(settings->token_source, err);
    return !settings->token_source || settings->tokens;
}

static bool open_parts(rf_kafka *k, const rf_log_options *options, rf_error *err) {
    if (!rf_kafka_settings_read(&k->arena, options, &k->settings, err))
        return false;
    if (options->team)
        k->settings = rf_kafka_settings_for(&k->arena, &k->settings, options->team);
    k->log.team = k->settings.team;
    if (!get_token(&k->settings, err) ||
        !rf_kafka_client_open(&k->probe, &k->settings, RF_KAFKA_PROBE,
                              rf_kafka_conf_with_inflation_limit(), err) ||
        !rf_kafka_connect(&k->probe, err) ||
        !rf_kafka_topics_open(&k->probe, options, &k->log.partitions, err) ||
        !rf_streams_init(&k->streams, k->log.partitions, err))
        return false;
    k->log.fd = k->streams.wake_fd;
    k->producer.send_states = RF_NEW(&k->arena, rf_kafka_send_state, k->streams.count);
    return rf_kafka_reader_open(k, err) && open_journal(k, options, err) &&
           (k->watch = rf_kafka_watch_start(k, err));
}

static rf_log *try_open(const rf_log_options *options, bool *lapsed, rf_error *err) {
    static const rf_log_ops ops = {.append = append,
                                   .recover = recover,
                                   .read = read_from,
                                   .barrier = barrier,
                                   .ends = ends,
                                   .known_end = known_end,
                                   .admitted = admitted,
                                   .join = join,
                                   .poll = poll_log,
                                   .close = close_log,
                                   .holds = rf_kafka_holds,
                                   .group = rf_kafka_group,
                                   .review = review,
                                   .read_team = rf_kafka_read_team,
                                   .take_team = rf_kafka_take_team,
                                   .check_team = check_team,
                                   .team_ends = rf_kafka_team_ends};
    rf_kafka *k = rf_heap_alloc(sizeof *k);
    k->log = (rf_log){.ops = &ops, .name = rf_strdup(&k->arena, options->location)};
    k->member.name = rf_strdup(&k->arena, options->member_name ? options->member_name : "refold");
    k->read_only = options->mode == RF_LOG_READ;
    k->warn = options->warn;
    if (!open_parts(k, options, err)) {
        *lapsed = k->probe.lapsed;
        close_log(&k->log);
        return NULL;
    }
    rf_log_warn_of_partitions(options, k->log.partitions);
    return &k->log;
}

// Retries for a while, because a cluster that has just lost a broker goes on naming that broker as
// a leader for some seconds.
rf_log *rf_kafka_open(const rf_log_options *options, rf_error *err) {
    enum { FAILOVER = 20000, PAUSE_US = 250000 };
    for (int64_t deadline = rf_kafka_clock() + FAILOVER;; usleep(PAUSE_US)) {
        bool lapsed = false;
        rf_log *log = try_open(options, &lapsed, err);
        if (log || !lapsed || rf_kafka_clock() > deadline)
            return log;
    }
}
