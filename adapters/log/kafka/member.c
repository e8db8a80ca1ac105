// Membership of the workers' consumer group. The group only shares out partitions: a member tells
// librdkafka that each assignment is empty, so it fetches nothing and commits nothing.
#include "adapters/log/kafka/kafka.h"

#include <string.h>

enum { HEARTBEAT = 1000, LEAVE_TIMEOUT = 2000, LEAVE_CHECK = 10 };

static void rebalance(rd_kafka_t *handle, rd_kafka_resp_err_t change,
                      rd_kafka_topic_partition_list_t *partitions, void *context) {
    rf_kafka_member *m = context;
    bool gained = change == RD_KAFKA_RESP_ERR__ASSIGN_PARTITIONS;
    for (int i = 0; i < partitions->cnt; i++)
        if (partitions->elems[i].partition < RF_MOST_PARTITIONS)
            m->owned[partitions->elems[i].partition] = gained && !m->leaving;
    if (gained)
        m->trouble.until = 0;
    else if (rd_kafka_assignment_lost(handle))
        memset(m->owned, 0, sizeof m->owned);
    rd_kafka_topic_partition_list_t *none = rd_kafka_topic_partition_list_new(0);
    rd_kafka_error_destroy(gained ? rd_kafka_incremental_assign(handle, none)
                                  : rd_kafka_incremental_unassign(handle, none));
    rd_kafka_topic_partition_list_destroy(none);
}

static bool enter(rf_kafka *k, rf_error *err) {
    rf_kafka_member *m = &k->member;
    if (k->read_only)
        return rf_fail(err, RF_FATAL, "the log %s is open only for reading", k->log.name);
    rd_kafka_conf_t *conf = rd_kafka_conf_new();
    rd_kafka_conf_set_rebalance_cb(conf, rebalance);
    rd_kafka_conf_set_opaque(conf, m);
    rd_kafka_conf_set(conf, "client.id", m->name, NULL, 0);
    if (!rf_kafka_client_open(&m->client, &k->settings, RF_KAFKA_MEMBER, conf, err))
        return false;
    m->queue = rd_kafka_queue_get_consumer(m->client.handle);
    rf_kafka_wake_on(m->queue, k->streams.wake_fd);
    rd_kafka_topic_partition_list_t *topics = rd_kafka_topic_partition_list_new(1);
    rd_kafka_topic_partition_list_add(topics, k->settings.topics[RF_TOPIC_EVENTS],
                                      RD_KAFKA_PARTITION_UA);
    rd_kafka_resp_err_t code = rd_kafka_subscribe(m->client.handle, topics);
    rd_kafka_topic_partition_list_destroy(topics);
    return !code ||
           rf_fail(err, RF_FATAL, "cannot join the workers' group: %s", rd_kafka_err2str(code));
}

static void start_leaving(rf_kafka_member *m, int64_t now) {
    m->leaving = true;
    m->leave_by = now + LEAVE_TIMEOUT;
    memset(m->owned, 0, sizeof m->owned);
    // rd_kafka_consumer_close_queue forwards the consumer's events to a queue, so make a new queue.
    rf_kafka_queue_close(m->queue);
    m->queue = rd_kafka_queue_new(m->client.handle);
    rd_kafka_error_destroy(rd_kafka_consumer_close_queue(m->client.handle, m->queue));
}

// If the coordinator doesn't answer in time, close anyway: the session's time-out removes the
// member.
static void finish_leaving(rf_kafka_member *m, int64_t now) {
    if (!rd_kafka_consumer_closed(m->client.handle) && now < m->leave_by)
        return;
    rf_kafka_queue_close(m->queue);
    rf_kafka_client_close(&m->client);
    m->leaving = false;
}

static void serve(rf_kafka *k, int timeout, int64_t now) {
    rf_kafka_member *m = &k->member;
    rf_error err = {0};
    bool troubled = rf_kafka_client_error(&m->client, &err);
    // Serving a rebalance returns no message even if more are queued, so test the queue's length.
    do {
        rd_kafka_message_t *message = rd_kafka_consume_queue(m->queue, timeout);
        if (message && message->err)
            troubled = !rf_kafka_fail(&k->settings, &err, RF_UNAVAILABLE,
                                      rd_kafka_message_errstr(message));
        if (message)
            rd_kafka_message_destroy(message);
    } while (rd_kafka_queue_length(m->queue));
    if (troubled && !m->leaving) {
        rf_fail(
            &err, RF_UNAVAILABLE,
            "cannot work in the group %s.workers (%s); check its Read ACL and the Kafka properties",
            k->settings.prefix, err.text);
        rf_kafka_note(&m->trouble, &err, now);
    }
}

void rf_kafka_member_poll(rf_kafka *k, const rf_log_sink *sink, int64_t now, int64_t *wake) {
    rf_kafka_member *m = &k->member;
    if (m->client.handle && !m->leaving &&
        (!m->wanted || rd_kafka_fatal_error(m->client.handle, NULL, 0)))
        start_leaving(m, now);
    if (m->client.handle)
        serve(k, 0, now);
    if (m->leaving)
        finish_leaving(m, now);
    if (m->wanted && !m->client.handle && !enter(k, &k->streams.fatal))
        return;
    if (m->client.handle) // a member that is not polled is dropped from the group
        rf_wake_by(wake, now + (m->leaving ? LEAVE_CHECK : HEARTBEAT));
    size_t size = (size_t)k->log.partitions * sizeof *m->owned;
    if (memcmp(m->owned, m->told, size) == 0)
        return;
    memcpy(m->told, m->owned, size);
    if (sink->assigned)
        sink->assigned(sink->context, m->told);
}

void rf_kafka_member_close(rf_kafka *k) {
    rf_kafka_member *m = &k->member;
    if (!m->client.handle)
        return;
    if (!m->leaving)
        start_leaving(m, 0);
    m->leave_by = rf_kafka_clock() + LEAVE_TIMEOUT;
    while (m->leaving) {
        serve(k, LEAVE_CHECK, 0);
        finish_leaving(m, rf_kafka_clock());
    }
}
