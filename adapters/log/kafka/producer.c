// Sends appends to Kafka. They go to librdkafka only during poll, just after its delivery reports
// have been read, so that no append is sent after an earlier one has failed.
#include "adapters/log/kafka/kafka.h"

#include <string.h>

enum { STALL = 5000, RECHECK = 100, FRESH = 60000 };

static rf_kafka_send_state *send_state_of(rf_kafka *k, const rf_stream *stream) {
    return &k->producer.send_states[stream - k->streams.all];
}

// Whether an ACL denied the append. A fatal error fails every append with a generic code, so the
// original cause is found only in the error's text.
static bool is_denial(const rf_kafka *k, const char *why, rf_topic *topic) {
    if (!strstr(why, rd_kafka_err2str(RD_KAFKA_RESP_ERR_TOPIC_AUTHORIZATION_FAILED)))
        return false;
    for (rf_topic each = 0; each < RF_TOPICS; each++)
        if (strstr(why, k->settings.topics[each]))
            *topic = each;
    return true;
}

static void break_down(rf_kafka *k, rf_topic topic, rd_kafka_resp_err_t code, int64_t now) {
    rf_kafka_producer *p = &k->producer;
    if (p->broken.code)
        return;
    char fatal[512];
    const char *why = rd_kafka_fatal_error(p->client.handle, fatal, sizeof fatal)
                          ? fatal
                          : rd_kafka_err2str(code);
    const char *advice =
        is_denial(k, why, &topic) ? "grant Write on it" : "check the topic and its ACLs";
    rf_kafka_fail(&k->settings, &p->broken, RF_UNAVAILABLE, why);
    rf_fail(&p->broken, RF_UNAVAILABLE, "cannot append to %s (%s); %s", k->settings.topics[topic],
            p->broken.text, advice);
    rf_kafka_note(&p->trouble, &p->broken, now);
}

static void take_report(rf_kafka *k, const rd_kafka_message_t *report, int64_t now) {
    rf_kafka_producer *p = &k->producer;
    rf_pending_append *append = report->_private;
    rf_stream *stream = rf_streams_find(&k->streams, append->record.topic, append->record.partition,
                                        &k->streams.fatal);
    rf_kafka_send_state *sending = send_state_of(k, stream);
    sending->in_flight--;
    p->in_flight--;
    p->waiting_since = now;
    // If the broker recognises a retry as a duplicate, it may acknowledge the record without an
    // offset. That counts as a failure.
    if (report->err || report->offset < 0) {
        break_down(k, stream->topic,
                   report->err ? report->err : RD_KAFKA_RESP_ERR_DUPLICATE_SEQUENCE_NUMBER, now);
        rf_stream_fail(stream, append, &p->broken);
        return;
    }
    append->record.offset = report->offset;
    append->done = true;
    sending->last_ack = now;
    if (!p->broken.code)
        p->trouble.until = 0;
}

static void take_reports(rf_kafka *k, int64_t now) {
    for (rd_kafka_event_t *event; (event = rd_kafka_queue_poll(k->producer.client.events, 0));) {
        if (rd_kafka_event_type(event) == RD_KAFKA_EVENT_DR)
            for (const rd_kafka_message_t *report; (report = rd_kafka_event_message_next(event));)
                take_report(k, report, now);
        rd_kafka_event_destroy(event);
    }
}

// librdkafka borrows the record's value until the delivery report.
static rd_kafka_resp_err_t produce(rf_kafka_client *client, rf_pending_append *append) {
    const rf_record *record = &append->record;
    rd_kafka_headers_t *headers =
        record->header_count ? rd_kafka_headers_new(record->header_count) : NULL;
    for (const rf_header *h = record->headers; h < record->headers + record->header_count; h++)
        rd_kafka_header_add(headers, h->name, -1, h->value.data, (ssize_t)h->value.size);
    rd_kafka_resp_err_t code = rd_kafka_producev(
        client->handle, RD_KAFKA_V_RKT(rf_kafka_topic(client, record->topic)),
        RD_KAFKA_V_PARTITION(record->partition), RD_KAFKA_V_KEY(record->key.data, record->key.size),
        RD_KAFKA_V_VALUE((void *)record->value.data, record->value.size),
        RD_KAFKA_V_HEADERS(headers), RD_KAFKA_V_OPAQUE(append), RD_KAFKA_V_END);
    if (code && headers)
        rd_kafka_headers_destroy(headers);
    return code;
}

// A broker that doesn't remember this producer in a partition accepts any sequence number there, so
// a second batch could overtake a first one that was refused. So only one record is in flight at a
// time, unless the partition has acknowledged a record recently.
static bool may_send(const rf_kafka_send_state *sending, int64_t now) {
    return !sending->in_flight || (sending->last_ack && now - sending->last_ack < FRESH);
}

static void send_stream(rf_kafka *k, rf_stream *stream, int64_t now) {
    rf_kafka_producer *p = &k->producer;
    rf_kafka_send_state *sending = send_state_of(k, stream);
    // Append to the journal only if the log has just passed its checks. Every cloud write waits for
    // its intent, so this holds back cloud writes too. `refold init` has no watch thread.
    if (stream->unsent && !p->broken.code && stream->topic == RF_TOPIC_EVENTS && k->watch &&
        !rf_kafka_watch_allows_appends(k->watch))
        return;
    while (stream->unsent && !p->broken.code && may_send(sending, now)) {
        rd_kafka_resp_err_t code = produce(&p->client, stream->unsent);
        if (code == RD_KAFKA_RESP_ERR__QUEUE_FULL && p->in_flight)
            return; // the next delivery report frees space, and wakes the loop
        if (code) {
            break_down(k, stream->topic, code, now);
            rf_streams_wake(&k->streams); // poll again, to fail the streams already visited
            break;
        }
        rf_stream_take(stream);
        sending->in_flight++;
        if (!p->in_flight++)
            p->waiting_since = now;
    }
    if (stream->unsent && p->broken.code)
        rf_stream_fail(stream, stream->unsent, &p->broken);
}

static void start(rf_kafka *k) {
    rf_kafka_producer *p = &k->producer;
    if (k->read_only)
        rf_fail(&p->broken, RF_BAD_INPUT, "the log %s is open only for reading", k->log.name);
    else if (rf_kafka_client_open(&p->client, &k->settings, RF_KAFKA_PRODUCER, NULL, &p->broken))
        rf_kafka_wake_on(p->client.events, k->streams.wake_fd);
}

void rf_kafka_producer_poll(rf_kafka *k, int64_t now, int64_t *wake) {
    rf_kafka_producer *p = &k->producer;
    if (p->client.handle)
        take_reports(k, now);
    if (!k->streams.unanswered)
        return;
    if (!p->client.handle && !p->broken.code)
        start(k);
    for (size_t i = 0; i < k->streams.count; i++)
        send_stream(k, &k->streams.all[i], now);
    if (!p->in_flight)
        return;
    if (p->broken.code) {
        // Purge only what is queued. Requests on the wire are left to be answered, so that the next
        // producer can't overtake them.
        rd_kafka_purge(p->client.handle, RD_KAFKA_PURGE_F_QUEUE | RD_KAFKA_PURGE_F_NON_BLOCKING);
        rf_wake_by(wake, now + RECHECK);
    } else if (now - p->waiting_since >= STALL) {
        rf_error stalled;
        rf_fail(&stalled, RF_UNAVAILABLE,
                "Kafka at %s is not acknowledging appends; check its brokers and in-sync replicas",
                k->settings.brokers);
        rf_kafka_note(&p->trouble, &stalled, now);
    } else {
        rf_wake_by(wake, p->waiting_since + STALL);
    }
}

void rf_kafka_producer_recover(rf_kafka *k) {
    rf_kafka_producer *p = &k->producer;
    if (p->in_flight && p->broken.code)
        return;
    if (p->broken.code) {
        rf_kafka_client_close(&p->client);
        memset(p->send_states, 0, k->streams.count * sizeof *p->send_states);
        p->broken.code = RF_OK;
    }
    rf_streams_recover(&k->streams);
}
