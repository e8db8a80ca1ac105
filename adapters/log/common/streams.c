// Tracks each partition's read position and pending appends, and the pending barriers.
#include "adapters/log/common/streams.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/eventfd.h>
#include <unistd.h>

const char *rf_topic_name(rf_topic topic) {
    static const char *const names[RF_TOPICS] = {"desired", "events", "status", "rejected"};
    return names[topic];
}

size_t rf_record_size(const rf_record *record) {
    size_t size = record->key.size + record->value.size;
    for (size_t i = 0; i < record->header_count; i++)
        size += strlen(record->headers[i].name) + record->headers[i].value.size;
    return size;
}

static int32_t partitions_of(const rf_streams *streams, rf_topic topic) {
    return topic == RF_TOPIC_EVENTS || topic == RF_TOPIC_STATUS ? streams->partitions : 1;
}

bool rf_streams_init(rf_streams *streams, int32_t partitions, rf_error *err) {
    *streams = (rf_streams){.partitions = partitions};
    streams->wake_fd = eventfd(0, EFD_NONBLOCK | EFD_CLOEXEC);
    if (streams->wake_fd < 0)
        return rf_fail(err, RF_UNAVAILABLE, "cannot open the log: %s", strerror(errno));
    streams->all = rf_heap_alloc((2 + 2 * (size_t)partitions) * sizeof *streams->all);
    for (rf_topic topic = 0; topic < RF_TOPICS; topic++)
        for (int32_t p = 0; p < partitions_of(streams, topic); p++)
            streams->all[streams->count++] =
                (rf_stream){.topic = topic, .partition = p, .position = RF_NONE};
    streams->journal = rf_streams_find(streams, RF_TOPIC_EVENTS, 0, err);
    streams->targets = rf_heap_alloc((size_t)partitions * sizeof *streams->targets);
    return true;
}

static void drop_first(rf_stream *stream) {
    rf_pending_append *append = stream->first;
    stream->first = append->next;
    if (stream->unsent == append)
        stream->unsent = append->next;
    free(append->failure);
    free(append);
}

void rf_streams_free(rf_streams *streams) {
    if (!streams->all)
        return;
    for (size_t i = 0; i < streams->count; i++)
        while (streams->all[i].first)
            drop_first(&streams->all[i]);
    rf_streams_recover(streams);
    close(streams->wake_fd);
    free(streams->all);
    free(streams->barriers);
    free(streams->targets);
}

rf_stream *rf_streams_find(rf_streams *streams, rf_topic topic, int32_t partition, rf_error *err) {
    if (partition < 0 || partition >= partitions_of(streams, topic)) {
        rf_fail(err, RF_FATAL, "the log's %s topic has no partition %d", rf_topic_name(topic),
                partition);
        rf_streams_wake(streams);
        return NULL;
    }
    rf_stream *stream = streams->all + partition;
    for (rf_topic earlier = 0; earlier < topic; earlier++)
        stream += partitions_of(streams, earlier);
    return stream;
}

void rf_streams_wake(rf_streams *streams) {
    if (!streams->wake_pending)
        (void)eventfd_write(streams->wake_fd, 1);
    streams->wake_pending = true;
}

void rf_streams_clear_wake(rf_streams *streams) {
    eventfd_t signals = 0;
    (void)eventfd_read(streams->wake_fd, &signals);
    streams->wake_pending = false;
}

static rf_bytes copy_to(char **space, rf_bytes bytes) {
    if (!bytes.data)
        return (rf_bytes){0};
    rf_bytes copy = {memcpy(*space, bytes.data, bytes.size), bytes.size};
    *space += bytes.size;
    return copy;
}

static rf_pending_append *copy_record(const rf_record *record, size_t size) {
    size_t count = record->header_count;
    rf_pending_append *append =
        rf_heap_alloc(sizeof *append + count * (sizeof(rf_header) + 1) + size);
    rf_header *headers = (rf_header *)(append + 1);
    char *space = (char *)(headers + count);
    append->record = *record;
    append->record.headers = headers;
    append->record.key = copy_to(&space, record->key);
    append->record.value = copy_to(&space, record->value);
    for (size_t i = 0; i < count; i++) {
        const char *name = record->headers[i].name;
        headers[i].name = copy_to(&space, (rf_bytes){name, strlen(name) + 1}).data;
        headers[i].value = copy_to(&space, record->headers[i].value);
    }
    return append;
}

static rf_error *copy_error(const rf_error *err) {
    return memcpy(rf_heap_alloc(sizeof *err), err, sizeof *err);
}

static void fail_one(rf_pending_append *append, const rf_error *err) {
    append->done = true;
    if (!append->failure)
        append->failure = copy_error(err);
}

void rf_streams_append(rf_streams *streams, const rf_record *record, void *cookie) {
    rf_stream *stream = rf_streams_find(streams, record->topic, record->partition, &streams->fatal);
    if (!stream)
        return;
    size_t size = rf_record_size(record);
    if (size > RF_LARGEST_RECORD && !stream->failure) {
        stream->failure = rf_heap_alloc(sizeof *stream->failure);
        rf_fail(stream->failure, RF_BAD_INPUT,
                "a record of %zu bytes is too large for the log; the limit is %d", size,
                RF_LARGEST_RECORD);
    }
    rf_pending_append *append =
        stream->failure ? rf_heap_alloc(sizeof *append) : copy_record(record, size);
    append->cookie = cookie;
    if (stream->failure)
        fail_one(append, stream->failure);
    else if (!stream->unsent)
        stream->unsent = append;
    *(stream->first ? &stream->last->next : &stream->first) = append;
    stream->last = append;
    streams->unanswered++;
    rf_streams_wake(streams);
}

rf_pending_append *rf_stream_take(rf_stream *stream) {
    rf_pending_append *append = stream->unsent;
    if (append)
        stream->unsent = append->next && !append->next->done ? append->next : NULL;
    return append;
}

void rf_stream_fail(rf_stream *stream, rf_pending_append *append, const rf_error *err) {
    if (!stream->failure)
        stream->failure = copy_error(err);
    fail_one(append, err);
    while ((append = rf_stream_take(stream)))
        fail_one(append, err);
}

void rf_streams_answer(rf_streams *streams, const rf_log_sink *sink) {
    for (size_t i = 0; streams->unanswered && i < streams->count; i++) {
        rf_stream *stream = &streams->all[i];
        // An append that a callback makes is answered in the next poll, even if it has failed
        // already.
        const rf_pending_append *last = stream->last;
        for (bool more = true; more && stream->first && stream->first->done;) {
            const rf_pending_append *append = stream->first;
            more = append != last;
            streams->unanswered--;
            if (sink->appended)
                sink->appended(sink->context, append->cookie,
                               append->failure ? RF_NONE : append->record.offset, append->failure);
            drop_first(stream);
        }
    }
}

void rf_streams_recover(rf_streams *streams) {
    for (size_t i = 0; i < streams->count; i++) {
        free(streams->all[i].failure);
        streams->all[i].failure = NULL;
    }
}

void rf_streams_barrier(rf_streams *streams, uint64_t barrier) {
    if (streams->barrier_count == streams->barrier_capacity) {
        streams->barrier_capacity = 2 * streams->barrier_capacity + 16;
        streams->barriers =
            rf_heap_resize(streams->barriers, streams->barrier_capacity * sizeof barrier);
    }
    streams->barriers[streams->barrier_count++] = barrier;
    rf_streams_wake(streams);
}

bool rf_streams_measure(rf_streams *streams) {
    if (streams->measured)
        return false;
    streams->measured = streams->barrier_count;
    return streams->measured > 0;
}

void rf_streams_pass_barriers(rf_streams *streams, const rf_log_sink *sink) {
    if (!streams->has_targets)
        return;
    for (int32_t p = 0; p < streams->partitions; p++)
        if (streams->journal[p].position >= 0 && streams->journal[p].position < streams->targets[p])
            return;
    for (size_t i = 0; sink->barrier_passed && i < streams->measured; i++)
        sink->barrier_passed(sink->context, streams->barriers[i]);
    streams->barrier_count -= streams->measured;
    memmove(streams->barriers, streams->barriers + streams->measured,
            streams->barrier_count * sizeof *streams->barriers);
    streams->measured = 0;
    streams->has_targets = false;
    if (streams->barrier_count)
        rf_streams_wake(streams);
}
