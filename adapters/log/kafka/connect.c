// Makes the first connection, and explains why the brokers can't be reached.
#include "adapters/log/kafka/probe.h"

#include "adapters/log/kafka/advice.h"

#include <string.h>

// Once one broker has refused the connection, the others have until REFUSAL_GRACE (ms) to answer.
enum { REFUSAL_GRACE = 750, STEP = 20 };

// Shortens librdkafka's error text by dropping the connection's name, the guesses and the timings.
static const char *shorten(rf_arena *arena, const char *message) {
    static const char *const tails[] = {" (after ", ": broker certificate could not",
                                        ": might be caused by", ": verify that security.protocol"};
    const char *name_end = strstr(message, "/bootstrap: ");
    char *text = rf_strdup(arena, name_end ? name_end + strlen("/bootstrap: ") : message);
    for (size_t i = 0; i < RF_COUNT(tails); i++) {
        char *tail = strstr(text, tails[i]);
        if (tail)
            *tail = '\0';
    }
    return text;
}

static bool explain(const rf_kafka_settings *settings, rd_kafka_resp_err_t refusal, rf_error *err) {
    RF_SCRATCH(arena);
    if (rf_kafka_tokens_lapsed(settings->tokens, err))
        return false;
    return rf_fail(err, RF_UNAVAILABLE, "cannot %s Kafka at %s (%s); %s",
                   refusal == RD_KAFKA_RESP_ERR__AUTHENTICATION ? "log in to" : "reach",
                   settings->brokers, shorten(&arena, err->text),
                   rf_kafka_advice(&arena, settings, refusal, err->text));
}

bool rf_kafka_connect(rf_kafka_client *probe, rf_error *err) {
    rd_kafka_resp_err_t refusal = RD_KAFKA_RESP_ERR_NO_ERROR;
    rf_error client_error = {.text = "no answer"};
    rf_kafka_topic(probe, RF_TOPIC_EVENTS); // asking for a topic makes librdkafka connect
    for (int64_t start = rf_kafka_clock();
         rf_kafka_clock() - start < (refusal ? REFUSAL_GRACE : RF_KAFKA_TIMEOUT);) {
        char *cluster = rd_kafka_clusterid(probe->handle, STEP);
        if (cluster) {
            rd_kafka_mem_free(probe->handle, cluster);
            return true;
        }
        refusal = refusal ? refusal : rf_kafka_client_error(probe, &client_error);
    }
    *err = client_error;
    return explain(probe->settings, refusal, err);
}

bool rf_kafka_unanswered(rf_kafka_client *probe, rd_kafka_resp_err_t code, rf_error *err) {
    rf_fail(err, RF_UNAVAILABLE, "%s", rd_kafka_err2str(code));
    rd_kafka_resp_err_t refusal = rf_kafka_client_error(probe, err);
    probe->lapsed = !refusal;
    return explain(probe->settings, refusal, err);
}

bool rf_kafka_denied(const rf_kafka_settings *settings, rf_topic topic, rf_error *err) {
    if (topic == RF_TOPIC_DESIRED && settings->team)
        return rf_fail(err, RF_UNAVAILABLE,
                       "Kafka at %s denies access to the topic %s; check --team, and grant the "
                       "team Write on it",
                       settings->brokers, settings->topics[topic]);
    return rf_fail(err, RF_UNAVAILABLE,
                   "Kafka at %s denies access to the topic %s; grant %s on it%s", settings->brokers,
                   settings->topics[topic],
                   topic == RF_TOPIC_EVENTS    ? "Read"
                   : topic == RF_TOPIC_DESIRED ? "producers Write, and workers Read,"
                                               : "Describe",
                   topic == RF_TOPIC_DESIRED ? ", or as a team pass --team" : "");
}
