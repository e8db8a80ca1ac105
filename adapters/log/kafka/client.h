// Makes librdkafka clients from a log's location, the user's properties and refold's own.
#ifndef ADAPTERS_LOG_KAFKA_CLIENT_H
#define ADAPTERS_LOG_KAFKA_CLIENT_H

#include "adapters/log/common/streams.h"

#include <librdkafka/rdkafka.h>

// Never changes once it is made, so threads may share it.
typedef struct {
    const char *brokers, *prefix;
    const char *topics[RF_TOPICS];
    const rf_value *properties; // the user's
    const rf_value *secrets;    // the values among them that no message may show
} rf_kafka_settings;

typedef enum { RF_KAFKA_PROBE, RF_KAFKA_READER, RF_KAFKA_PRODUCER, RF_KAFKA_MEMBER } rf_kafka_role;

typedef struct {
    const rf_kafka_settings *settings;
    rd_kafka_t *handle;       // NULL when closed
    rd_kafka_queue_t *events; // errors and delivery reports
    rd_kafka_topic_t *topics[RF_TOPICS];
    bool lapsed; // a request went unanswered, and nobody refused it
} rf_kafka_client;

RF_MUST_CHECK bool rf_kafka_settings_read(rf_arena *arena, const rf_log_options *options,
                                          rf_kafka_settings *settings, rf_error *err);
// Adds the lines of a kcat-style file to an object of properties.
RF_MUST_CHECK bool rf_kafka_properties_parse(rf_arena *arena, const char *file, rf_bytes text,
                                             rf_value *properties, rf_error *err);

// Takes `conf`, which may be NULL, and holds what only code can set, such as callbacks.
RF_MUST_CHECK bool rf_kafka_client_open(rf_kafka_client *client, const rf_kafka_settings *settings,
                                        rf_kafka_role role, rd_kafka_conf_t *conf, rf_error *err);
void rf_kafka_client_close(rf_kafka_client *client);
// Made on first use, so that a client asks for no topic that it has no need of.
rd_kafka_topic_t *rf_kafka_topic(rf_kafka_client *client, rf_topic topic);
// Has an eventfd rung when the queue stops being empty.
void rf_kafka_ring_for(rd_kafka_queue_t *queue, int bell);
// Stops the ringing first: librdkafka may keep the queue for longer than the eventfd lives.
void rf_kafka_queue_close(rd_kafka_queue_t *queue);
// Takes all of a client's error events, and leaves the most telling in `err`, which comes in
// zeroed or with an earlier complaint. Returns its code if it is more than a lost connection, and
// otherwise 0.
rd_kafka_resp_err_t rf_kafka_client_complaint(rf_kafka_client *client, rf_error *err);

// Fails with librdkafka's words on one line and without secrets. Follow it with rf_wrap.
bool rf_kafka_fail(const rf_kafka_settings *settings, rf_error *err, rf_code code,
                   const char *text);

#endif
