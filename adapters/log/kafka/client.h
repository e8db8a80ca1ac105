// Makes librdkafka clients from a log's location, the user's properties and refold's own.
#ifndef ADAPTERS_LOG_KAFKA_CLIENT_H
#define ADAPTERS_LOG_KAFKA_CLIENT_H

#include "adapters/log/common/streams.h"
#include "adapters/log/kafka/tokens.h"

#include <librdkafka/rdkafka.h>

// Settings never change once they are read, so threads may share them.
typedef struct {
    const char *brokers, *prefix;
    const char *team; // or NULL; its topic takes the place of P.desired
    const char *topics[RF_TOPICS];
    const rf_value *properties; // the user's librdkafka properties
    const rf_value *secrets;    // the properties whose values no message may show
    // Both are NULL unless the clients log in with a token that refold fetches.
    const rf_token_source *token_source;
    rf_kafka_tokens *tokens;
} rf_kafka_settings;

typedef enum {
    RF_KAFKA_PROBE,
    RF_KAFKA_READER,
    RF_KAFKA_PRODUCER,
    RF_KAFKA_MEMBER,
    RF_KAFKA_TEAM_READER
} rf_kafka_role;

typedef struct {
    const rf_kafka_settings *settings;
    rd_kafka_t *handle;       // NULL when closed
    rd_kafka_queue_t *events; // errors and delivery reports
    rd_kafka_topic_t *topics[RF_TOPICS];
    bool lapsed; // a request got no answer, and the cause wasn't a refusal such as a failed login
} rf_kafka_client;

RF_MUST_CHECK bool rf_kafka_settings_read(rf_arena *arena, const rf_log_options *options,
                                          rf_kafka_settings *settings, rf_error *err);
// The same settings, with the team's topic in the place of P.desired.
rf_kafka_settings rf_kafka_settings_for(rf_arena *arena, const rf_kafka_settings *settings,
                                        const char *team);
// Adds the lines of a kcat-style file to an object of properties.
RF_MUST_CHECK bool rf_kafka_properties_parse(rf_arena *arena, const char *file, rf_bytes text,
                                             rf_value *properties, rf_error *err);

// Takes ownership of `conf`, which may be NULL. Pass a `conf` for settings that aren't properties,
// such as callbacks.
RF_MUST_CHECK bool rf_kafka_client_open(rf_kafka_client *client, const rf_kafka_settings *settings,
                                        rf_kafka_role role, rd_kafka_conf_t *conf, rf_error *err);
void rf_kafka_client_close(rf_kafka_client *client);
// The topic's handle. It is made on first use, so that a client never asks about a topic that it
// doesn't need.
rd_kafka_topic_t *rf_kafka_topic(rf_kafka_client *client, rf_topic topic);
// Makes librdkafka signal an eventfd whenever the queue stops being empty.
void rf_kafka_wake_on(rd_kafka_queue_t *queue, int wake_fd);
// Undoes rf_kafka_wake_on, and releases the queue. librdkafka may keep the queue alive, and must
// not signal an eventfd that has been closed.
void rf_kafka_queue_close(rd_kafka_queue_t *queue);
// Drains the client's error events, and leaves the most informative one in `err`. On entry, `err`
// is zeroed or holds an earlier error. Returns the error's code, or 0 if it is only a lost
// connection.
rd_kafka_resp_err_t rf_kafka_client_error(rf_kafka_client *client, rf_error *err);

// Fills `err` with librdkafka's text, on one line and with secrets redacted, and returns false. Add
// context with rf_wrap.
bool rf_kafka_fail(const rf_kafka_settings *settings, rf_error *err, rf_code code,
                   const char *text);

#endif
