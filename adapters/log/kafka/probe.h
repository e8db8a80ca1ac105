// Blocking queries to the cluster. They go through a client of their own, the probe, because a
// broker answers each connection in order and the reader's connection is busy with long fetches.
#ifndef ADAPTERS_LOG_KAFKA_PROBE_H
#define ADAPTERS_LOG_KAFKA_PROBE_H

#include "adapters/log/kafka/client.h"

enum { RF_KAFKA_TIMEOUT = 4500 }; // how long to wait for one answer, in milliseconds

typedef struct {
    int32_t brokers;
    int32_t partitions; // 0 if the topic is missing or denied
    int32_t replicas;   // the fewest that any partition has
    bool denied;
} rf_kafka_layout;

// Waits for the first broker to answer, and gives up early if TLS or SASL fails.
RF_MUST_CHECK bool rf_kafka_connect(rf_kafka_client *probe, rf_error *err);
RF_MUST_CHECK bool rf_kafka_layout_of(rf_kafka_client *probe, rf_topic topic,
                                      rf_kafka_layout *layout, rf_error *err);
// Finds the start or end offsets of `count` partitions from `first`, in one round trip. `which` is
// RD_KAFKA_OFFSET_BEGINNING or RD_KAFKA_OFFSET_END.
RF_MUST_CHECK bool rf_kafka_offsets(rf_kafka_client *client, rf_topic topic, int32_t first,
                                    int32_t count, int64_t which, int64_t *offsets, rf_error *err);
// The value at offset 0 of the journal's partition 0.
RF_MUST_CHECK bool rf_kafka_first_record(rf_kafka_client *probe, rf_arena *arena, rf_bytes *value,
                                         rf_error *err);
// Whether P.desired has a different record at the anchor's offset, which means that the topic was
// recreated. The offset must be before the topic's end.
RF_MUST_CHECK bool rf_kafka_anchor_differs(rf_kafka_client *probe, rf_anchor anchor, bool *differs,
                                           rf_error *err);
// Whether that partition of the journal still has the anchor's record.
RF_MUST_CHECK bool rf_kafka_journal_has(rf_kafka_client *probe, int32_t partition, rf_anchor anchor,
                                        bool *has, rf_error *err);
// RF_FATAL if some partition of the journal no longer starts at offset 0.
RF_MUST_CHECK bool rf_kafka_check_start(rf_kafka_client *probe, int32_t partitions, rf_error *err);
// Fails with RF_FATAL if the journal's topic is configured so that it could lose records. Being
// denied DescribeConfigs is an error only for a process that `writes` the journal.
RF_MUST_CHECK bool rf_kafka_check_settings(rf_kafka_client *probe, bool writes, rf_error *err);
// Explains a failed request in `err`, using the probe's own error event if there is one. Returns
// false.
bool rf_kafka_unanswered(rf_kafka_client *probe, rd_kafka_resp_err_t code, rf_error *err);
// Says which ACL is missing. Returns false.
bool rf_kafka_denied(const rf_kafka_settings *settings, rf_topic topic, rf_error *err);

// Checks the topics and counts the journal's partitions. For RF_LOG_INIT, it first creates the
// topics that are missing.
RF_MUST_CHECK bool rf_kafka_topics_open(rf_kafka_client *probe, const rf_log_options *options,
                                        int32_t *partitions, rf_error *err);
// As rf_log_ops.check_team. A new topic gets as many replicas as the journal has.
RF_MUST_CHECK bool rf_kafka_team_topic(rf_kafka_client *probe, const char *team, bool make,
                                       rf_error *err);
// As rf_log_ops.review.
RF_MUST_CHECK bool rf_kafka_topics_review(rf_kafka_client *probe, rf_arena *arena, rf_value *doubts,
                                          rf_error *err);

int64_t rf_kafka_clock(void); // monotonic milliseconds, for time-outs

#endif
