// Reads from Kafka. Partitions are assigned one by one through the API that needs no group id, so a
// reader never asks for a coordinator and needs no ACL on a group.
#include "adapters/log/kafka/kafka.h"

#include "adapters/log/kafka/inflation.h"

#include <inttypes.h>

enum { NUDGE_BYTES = 8 << 20, RECORD_OVERHEAD = 200, MOST_UNREADABLE_TOLD = 1000 };

static rf_kafka_reader *reader_for(rf_kafka *k, rf_topic topic) {
    return topic == RF_TOPIC_DESIRED ? &k->requests : &k->reader;
}

static bool open_reader(rf_kafka *k, rf_kafka_reader *r, rd_kafka_conf_t *conf, rf_error *err) {
    if (!rf_kafka_client_open(&r->client, &k->settings, RF_KAFKA_READER, conf, err))
        return false;
    r->records = rd_kafka_queue_new(r->client.handle);
    rf_kafka_wake_on(r->records, k->streams.wake_fd);
    return true;
}

bool rf_kafka_reader_open(rf_kafka *k, rf_error *err) {
    if (!open_reader(k, &k->reader, NULL, err))
        return false;
    rf_kafka_topic(&k->reader.client,
                   RF_TOPIC_EVENTS); // connects while the journal is being checked
    return true;
}

// Drops what has been fetched, and then fetches from `offset` unless that is negative.
static void fetch_from(rf_kafka *k, rf_stream *stream, int64_t offset) {
    rf_kafka_reader *r = reader_for(k, stream->topic);
    rd_kafka_topic_t *topic = rf_kafka_topic(&r->client, stream->topic);
    if (stream->position >= 0)
        rd_kafka_consume_stop(topic, stream->partition);
    r->seeks++;
    r->fresh = true;
    if (offset >= 0 && rd_kafka_consume_start_queue(topic, stream->partition, offset, r->records))
        rf_fail(&k->streams.fatal, RF_FATAL, "cannot read %s: %s",
                k->settings.topics[stream->topic], rd_kafka_err2str(rd_kafka_last_error()));
    rf_streams_wake(&k->streams);
}

void rf_kafka_reader_seek(rf_kafka *k, rf_stream *stream, int64_t offset) {
    rf_kafka_reader *r = reader_for(k, stream->topic);
    rf_error *fatal = &k->streams.fatal;
    if (!r->client.handle && !open_reader(k, r, rf_kafka_conf_with_inflation_limit(), fatal))
        return;
    r->search = (rf_kafka_search){0};
    fetch_from(k, stream, offset);
    stream->position = offset;
}

static void truncated(rf_kafka *k, const rf_stream *stream) {
    rf_fail(&k->streams.fatal, RF_FATAL,
            "the topic %s was truncated or recreated: partition %d has no offset %" PRId64 "; %s",
            k->settings.topics[stream->topic], stream->partition, stream->position,
            stream->topic == RF_TOPIC_DESIRED ? RF_KAFKA_MOVE_ADVICE : "restore it from a backup");
}

// Moves the stream to an offset. Only P.status and P.rejected may go backwards, since they are
// derived from the journal.
static bool advance(rf_kafka *k, rf_stream *stream, int64_t offset) {
    if (offset < stream->position && stream->topic <= RF_TOPIC_EVENTS) {
        truncated(k, stream);
        return false;
    }
    stream->position = offset;
    return true;
}

rf_header *rf_kafka_headers(rf_arena *arena, const rd_kafka_message_t *message, size_t *count) {
    rd_kafka_headers_t *found = NULL;
    *count = 0;
    if (rd_kafka_message_headers(message, &found))
        return NULL;
    *count = rd_kafka_header_cnt(found);
    rf_header *headers = RF_NEW(arena, rf_header, *count);
    for (size_t i = 0; i < *count; i++) {
        const void *value = NULL;
        rd_kafka_header_get_all(found, i, &headers[i].name, &value, &headers[i].value.size);
        headers[i].value.data = value;
    }
    return headers;
}

static void deliver(rf_kafka *k, rf_stream *stream, const rd_kafka_message_t *message,
                    const rf_log_sink *sink) {
    RF_SCRATCH(arena);
    rf_record record = {.topic = stream->topic,
                        .partition = stream->partition,
                        .offset = message->offset,
                        .key = {message->key, message->key_len},
                        .value = {message->payload, message->len},
                        .time = rd_kafka_message_timestamp(message, NULL)};
    record.headers = rf_kafka_headers(&arena, message, &record.header_count);
    stream->position = message->offset + 1;
    if (record.topic == RF_TOPIC_EVENTS && record.time >= k->newest.anchor.time)
        k->newest = (rf_kafka_landmark){record.partition, {record.offset, record.time}};
    if (sink->record)
        sink->record(sink->context, &record);
}

static void take_error(rf_kafka *k, const rf_stream *stream, const rd_kafka_message_t *message,
                       int64_t now) {
    rd_kafka_resp_err_t code = message->err;
    if (stream->topic == RF_TOPIC_EVENTS && (code == RD_KAFKA_RESP_ERR__AUTO_OFFSET_RESET ||
                                             code == RD_KAFKA_RESP_ERR_OFFSET_OUT_OF_RANGE)) {
        truncated(k, stream);
        return;
    }
    // librdkafka may skip a batch that it cannot read.
    bool skipped = code == RD_KAFKA_RESP_ERR__BAD_MSG ||
                   code == RD_KAFKA_RESP_ERR__BAD_COMPRESSION ||
                   code == RD_KAFKA_RESP_ERR__NOT_IMPLEMENTED;
    rf_error err;
    rf_kafka_fail(&k->settings, &err, RF_UNAVAILABLE, rd_kafka_message_errstr(message));
    rf_fail(&err, RF_UNAVAILABLE, "cannot read %s (%s); check the topic and %s",
            k->settings.topics[stream->topic], err.text,
            skipped ? "the broker's disk" : "the Read ACL on it");
    if (skipped && stream->topic == RF_TOPIC_EVENTS)
        rf_fail(&k->streams.fatal, RF_FATAL, "%s", err.text);
    else
        rf_kafka_note(&reader_for(k, stream->topic)->trouble, &err, now);
}

// Tells the sink that a batch's records are unreadable, and resumes after the batch. Of a very
// large batch, only the first MOST_UNREADABLE_TOLD records and the last record are reported.
static void pass_unreadable(rf_kafka *k, rf_stream *stream, const rf_log_sink *sink) {
    const rf_kafka_search found = k->requests.search;
    int64_t first = found.base > stream->position ? found.base : stream->position;
    rf_kafka_reader_seek(k, stream, found.beyond);
    uint64_t seeks = k->requests.seeks; // the sink may seek again
    for (int64_t offset = first;
         sink->record && offset < found.beyond && seeks == k->requests.seeks; offset++) {
        offset = offset - first < MOST_UNREADABLE_TOLD ? offset : found.beyond - 1;
        sink->record(sink->context,
                     &(rf_record){.topic = stream->topic, .offset = offset, .unreadable = true});
    }
}

rf_kafka_search rf_kafka_search_begin(const rf_kafka_client *client, int64_t base,
                                      int64_t position) {
    int64_t first = 0, end = 0, known = base > position ? base : position;
    rd_kafka_get_watermark_offsets(client->handle, client->settings->topics[RF_TOPIC_DESIRED], 0,
                                   &first, &end);
    return (rf_kafka_search){.base = base, .beyond = end > known ? end : known + 1, .probe = known};
}

// Skips a batch on P.desired that can't be inflated. Returns false if the message has nothing to do
// with such a batch, and should be handled as usual.
static bool work_round_unreadable(rf_kafka *k, rf_stream *stream, const rd_kafka_message_t *message,
                                  const rf_log_sink *sink) {
    rf_kafka_reader *r = &k->requests;
    bool failed = message->err == RD_KAFKA_RESP_ERR__BAD_COMPRESSION;
    bool read = !message->err || message->err == RD_KAFKA_RESP_ERR__PARTITION_EOF;
    bool searching = r->search.beyond > 0;
    if (!failed && !(searching && read)) {
        r->fresh &= !read;
        return false;
    }
    // Earlier batches in the same fetch may have used up the inflation limit, so fetch again with
    // this batch first.
    if (!searching && !r->fresh) {
        rf_kafka_reader_seek(k, stream, stream->position);
        return true;
    }
    if (!searching)
        r->search = rf_kafka_search_begin(&r->client, message->offset, stream->position);
    if (rf_kafka_search_on(&r->search, failed && message->offset == r->search.base))
        fetch_from(k, stream, r->search.probe);
    else
        pass_unreadable(k, stream, sink);
    return true;
}

static void take(rf_kafka *k, const rf_kafka_reader *r, const rd_kafka_message_t *message,
                 const rf_log_sink *sink, int64_t now) {
    rf_topic topic = 0;
    while (topic < RF_TOPICS && r->client.topics[topic] != message->rkt)
        topic++;
    if (topic == RF_TOPICS || message->partition < 0)
        return;
    rf_stream *stream = rf_streams_find(&k->streams, topic, message->partition, &k->streams.fatal);
    if (!stream || stream->position < 0 ||
        (topic == RF_TOPIC_DESIRED && work_round_unreadable(k, stream, message, sink)))
        return;
    // An end-of-partition message also advances the position. Otherwise a barrier would wait for
    // ever if the partition's last offsets hold no records, as with a transaction marker.
    if (message->err && message->err != RD_KAFKA_RESP_ERR__PARTITION_EOF)
        take_error(k, stream, message, now);
    else if (advance(k, stream, message->offset) && !message->err)
        deliver(k, stream, message, sink);
}

static void poll_reader(rf_kafka *k, rf_kafka_reader *r, const rf_log_sink *sink, int64_t now) {
    rf_error client_error = {0};
    if (rf_kafka_client_error(&r->client, &client_error)) {
        rf_wrap(&client_error, "cannot read from Kafka at %s", k->settings.brokers);
        rf_kafka_note(&r->trouble, &client_error, now);
    }
    size_t records = 0, bytes = 0;
    for (; records < RF_POLL_RECORDS && bytes < RF_POLL_BYTES && !k->streams.fatal.code;
         records++) {
        rd_kafka_message_t *message = rd_kafka_consume_queue(r->records, 0);
        if (!message)
            return;
        bytes += message->len;
        r->backlog += message->len + RECORD_OVERHEAD;
        take(k, r, message, sink, now);
        rd_kafka_message_destroy(message);
    }
    rf_streams_wake(&k->streams);
    if (r == &k->reader && r->backlog >= NUDGE_BYTES) {
        r->backlog = 0;
        rf_kafka_watch_nudge(k->watch);
    }
}

void rf_kafka_reader_poll(rf_kafka *k, const rf_log_sink *sink, int64_t now) {
    poll_reader(k, &k->reader, sink, now);
    if (k->requests.client.handle)
        poll_reader(k, &k->requests, sink, now);
}

static void close_reader(rf_kafka_reader *r) {
    if (!r->client.handle)
        return;
    rf_kafka_queue_close(r->records);
    rf_kafka_client_close(&r->client);
}

void rf_kafka_reader_close(rf_kafka *k) {
    if (!k->reader.client.handle)
        return;
    for (size_t i = 0; i < k->streams.count; i++)
        if (k->streams.all[i].position >= 0)
            rf_kafka_reader_seek(k, &k->streams.all[i], RF_NONE);
    close_reader(&k->requests);
    close_reader(&k->reader);
}
