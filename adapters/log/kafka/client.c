// Configures, opens and closes librdkafka clients, and collects their errors.
#include "adapters/log/kafka/client.h"

#include "adapters/log/kafka/advice.h"

#include <pthread.h>
#include <string.h>
#include <time.h>

enum { DESTROY_SECONDS = 2 };

#define ROLE(role) (1U << RF_KAFKA_##role)
#define CONSUMERS (ROLE(PROBE) | ROLE(READER) | ROLE(MEMBER) | ROLE(TEAM_READER))
#define ALL (CONSUMERS | ROLE(PRODUCER))

typedef struct {
    unsigned roles;
    const char *name, *value;
} setting;

// Users may override these.
static const setting tuning[] = {
    {ALL & ~ROLE(MEMBER), "client.id", "refold"}, // a group member's id is its worker's name
    {ALL, "socket.nagle.disable", "true"},
    {ALL, "socket.keepalive.enable", "true"},
    {ALL, "reconnect.backoff.ms", "20"},
    {ALL, "reconnect.backoff.max.ms", "1000"},
    {ALL, "topic.metadata.refresh.fast.interval.ms", "50"},
    {ROLE(PRODUCER), "linger.ms", "0"},
    // A partition that starts being read may wait this long for the fetch that is under way.
    {ROLE(READER), "fetch.wait.max.ms", "40"},
    {CONSUMERS, "fetch.error.backoff.ms", "100"},
    {ROLE(READER), "queued.min.messages", "200000"},
    {ROLE(TEAM_READER), "fetch.wait.max.ms", "100"},
    {ROLE(TEAM_READER), "queued.max.messages.kbytes", "8192"},
    // A team's topic may be made, or deleted, while the worker runs.
    {ROLE(TEAM_READER), "topic.metadata.refresh.interval.ms", "2000"},
    {ROLE(TEAM_READER), "topic.metadata.propagation.max.ms", "1000"},
    {ROLE(MEMBER), "session.timeout.ms", "6000"}, // the least that brokers allow by default
    {ROLE(MEMBER), "heartbeat.interval.ms", "250"},
};

// Users can't override these, because the log's guarantees depend on them.
static const setting fixed[] = {
    {ALL, "allow.auto.create.topics", "false"},
    {ROLE(PRODUCER), "enable.idempotence", "true"},
    {ROLE(PRODUCER), "enable.gapless.guarantee", "true"},
    {ROLE(PRODUCER), "acks", "all"},
    // The gapless guarantee doesn't cover a record that times out, so time-outs are turned off.
    {ROLE(PRODUCER), "message.timeout.ms", "0"},
    {CONSUMERS, "enable.auto.commit", "false"},
    {CONSUMERS, "enable.auto.offset.store", "false"},
    {CONSUMERS, "auto.offset.reset", "error"},
    {CONSUMERS, "check.crcs", "true"},
    {ROLE(READER) | ROLE(TEAM_READER), "enable.partition.eof", "true"},
    // read_committed would end a partition at another producer's open transaction. A barrier must
    // wait for the records after that point too.
    {ROLE(PROBE), "isolation.level", "read_uncommitted"},
    // The probe fetches one record, and its other requests queue behind that fetch.
    {ROLE(PROBE), "fetch.wait.max.ms", "0"},
    {ROLE(PROBE), "fetch.message.max.bytes", "1024"},
    // librdkafka's internal messages count towards this limit, and a full queue stops its fetching
    // for a second.
    {ROLE(PROBE), "queued.min.messages", "4"},
    {ROLE(MEMBER), "partition.assignment.strategy", "cooperative-sticky"},
};

static const char *without(rf_arena *arena, const char *text, const char *secret) {
    rf_buf clean = {.arena = arena};
    for (const char *found; (found = strstr(text, secret)); text = found + strlen(secret))
        rf_buf_format(&clean, "%.*s[redacted]", (int)(found - text), text);
    rf_buf_str(&clean, text);
    return rf_buf_text(&clean);
}

// A broker may quote only the start of a token, and librdkafka may cut its words short. So the
// text ends wherever the token begins.
static const char *before_token(rf_arena *arena, const char *text, const char *token) {
    enum { TELLING = 12 };
    const char *found = token ? memmem(text, strlen(text), token, strnlen(token, TELLING)) : NULL;
    return found ? rf_format(arena, "%.*s[redacted]", (int)(found - text), text) : text;
}

bool rf_kafka_fail(const rf_kafka_settings *settings, rf_error *err, rf_code code,
                   const char *text) {
    RF_SCRATCH(arena);
    text = before_token(&arena, text, rf_kafka_tokens_text(settings->tokens, &arena));
    RF_EACH(secret, settings->secrets)
        text = without(&arena, text, rf_str(secret->value));
    return rf_fail(err, code, "%s", rf_one_line(&arena, text, 400));
}

static bool set(const rf_kafka_settings *settings, rd_kafka_conf_t *conf, const char *name,
                const char *value, rf_error *err) {
    char why[512];
    rd_kafka_conf_res_t result = rd_kafka_conf_set(conf, name, value, why, sizeof why);
    if (result == RD_KAFKA_CONF_OK)
        return true;
    // librdkafka may quote just a part of the value, which redaction would miss.
    bool hidden = result == RD_KAFKA_CONF_INVALID && rf_get(settings->secrets, name);
    rf_kafka_fail(settings, err, RF_BAD_INPUT, hidden ? "librdkafka refuses its value" : why);
    return rf_fail(err, RF_BAD_INPUT, "Kafka property %s: %s; correct -X or --kafka-config", name,
                   err->text);
}

static bool set_all(const rf_kafka_settings *settings, rd_kafka_conf_t *conf, rf_kafka_role role,
                    const setting *list, size_t count, rf_error *err) {
    for (const setting *s = list; s < list + count; s++)
        if (s->roles & 1U << role && !set(settings, conf, s->name, s->value, err))
            return false;
    return true;
}

static bool configure(const rf_kafka_settings *settings, rd_kafka_conf_t *conf, rf_kafka_role role,
                      rf_error *err) {
    RF_SCRATCH(arena);
    rd_kafka_conf_set_log_cb(conf, NULL);
    rd_kafka_conf_set_events(conf, RD_KAFKA_EVENT_ERROR |
                                       (role == RF_KAFKA_PRODUCER ? RD_KAFKA_EVENT_DR : 0));
    if (!set_all(settings, conf, role, tuning, RF_COUNT(tuning), err))
        return false;
    RF_EACH(property, settings->properties)
        if (!set(settings, conf, property->key, rf_str(property->value), err))
            return false;
    return set_all(settings, conf, role, fixed, RF_COUNT(fixed), err) &&
           set(settings, conf, "bootstrap.servers", settings->brokers, err) &&
           (role != RF_KAFKA_MEMBER || set(settings, conf, "group.id",
                                           rf_format(&arena, "%s.workers", settings->prefix), err));
}

// When rd_kafka_new fails, librdkafka 2.0.2 frees the interceptors of the caller's configuration,
// so destroying the configuration would free them twice. The failure ends the process anyway, so
// the configuration is just kept here.
static rd_kafka_conf_t *volatile abandoned;

bool rf_kafka_client_open(rf_kafka_client *client, const rf_kafka_settings *settings,
                          rf_kafka_role role, rd_kafka_conf_t *conf, rf_error *err) {
    *client = (rf_kafka_client){.settings = settings};
    conf = conf ? conf : rd_kafka_conf_new();
    if (!configure(settings, conf, role, err)) {
        rd_kafka_conf_destroy(conf);
        return false;
    }
    char why[512];
    rd_kafka_type_t type = role == RF_KAFKA_PRODUCER ? RD_KAFKA_PRODUCER : RD_KAFKA_CONSUMER;
    client->handle = rd_kafka_new(type, conf, why, sizeof why);
    if (client->handle) {
        client->events = rd_kafka_queue_get_main(client->handle);
        rf_kafka_tokens_add(settings->tokens, client->handle);
        return true;
    }
    abandoned = conf;
    rf_kafka_fail(settings, err, RF_BAD_INPUT, why);
    return rf_fail(err, RF_BAD_INPUT,
                   "cannot start a Kafka client: %s; correct -X or --kafka-config", err->text);
}

static void *destroy(void *handle) {
    rd_kafka_destroy_flags(handle, RD_KAFKA_DESTROY_F_NO_CONSUMER_CLOSE);
    return NULL;
}

// Destroys a client, waiting at most DESTROY_SECONDS. librdkafka 2.0.2 can hang here, for example
// after a topic that it has read is deleted, and a process that has lost its journal must still
// exit.
static void destroy_or_abandon(rd_kafka_t *handle) {
    pthread_t thread;
    if (pthread_create(&thread, NULL, destroy, handle)) {
        destroy(handle);
        return;
    }
    struct timespec deadline;
    clock_gettime(CLOCK_REALTIME, &deadline);
    deadline.tv_sec += DESTROY_SECONDS;
    if (pthread_timedjoin_np(thread, NULL, &deadline))
        pthread_detach(thread);
}

void rf_kafka_client_close(rf_kafka_client *client) {
    if (!client->handle)
        return;
    for (size_t i = 0; i < RF_TOPICS; i++)
        if (client->topics[i])
            rd_kafka_topic_destroy(client->topics[i]);
    rf_kafka_queue_close(client->events);
    rf_kafka_tokens_remove(client->settings->tokens, client->handle);
    destroy_or_abandon(client->handle);
    *client = (rf_kafka_client){0};
}

rd_kafka_topic_t *rf_kafka_topic(rf_kafka_client *client, rf_topic topic) {
    if (client->topics[topic])
        return client->topics[topic];
    rd_kafka_topic_conf_t *conf = rd_kafka_default_topic_conf_dup(client->handle);
    if (topic != RF_TOPIC_EVENTS)
        rd_kafka_topic_conf_set(conf, "auto.offset.reset", "earliest", NULL, 0);
    client->topics[topic] =
        rd_kafka_topic_new(client->handle, client->settings->topics[topic], conf);
    return client->topics[topic];
}

void rf_kafka_wake_on(rd_kafka_queue_t *queue, int wake_fd) {
    const uint64_t one = 1;
    rd_kafka_queue_io_event_enable(queue, wake_fd, &one, sizeof one);
}

void rf_kafka_queue_close(rd_kafka_queue_t *queue) {
    rd_kafka_queue_io_event_enable(queue, -1, NULL, 0);
    rd_kafka_queue_destroy(queue);
}

rd_kafka_resp_err_t rf_kafka_client_error(rf_kafka_client *client, rf_error *err) {
    rd_kafka_resp_err_t serious = RD_KAFKA_RESP_ERR_NO_ERROR;
    for (rd_kafka_event_t *event; (event = rd_kafka_queue_poll(client->events, 0));) {
        rd_kafka_resp_err_t code = rd_kafka_event_error(event);
        bool passing = code == RD_KAFKA_RESP_ERR__TRANSPORT || code == RD_KAFKA_RESP_ERR__RESOLVE ||
                       code == RD_KAFKA_RESP_ERR__TIMED_OUT;
        const char *message = rd_kafka_event_error_string(event);
        bool says_less = passing && (serious || rf_kafka_says_less(message, err->text));
        if (code && code != RD_KAFKA_RESP_ERR__ALL_BROKERS_DOWN && !says_less) {
            rf_kafka_fail(client->settings, err, RF_UNAVAILABLE, message);
            serious = passing ? RD_KAFKA_RESP_ERR_NO_ERROR : code;
        }
        rd_kafka_event_destroy(event);
    }
    return serious;
}
