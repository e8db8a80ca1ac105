// An export as a log that can only be read. It has a journal, and its other topics are empty.
#include "adapters/log/export/reader.h"
#include "adapters/log/common/open.h"
#include "adapters/log/common/streams.h"
#include "adapters/log/export/container.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct {
    rf_log log;
    rf_arena arena;
    rf_streams streams;
    rf_bytes file;
    rf_container container;
    rf_container_cursor cursor;
    rf_export_hashes hashes;
    int64_t *ends;
    rf_buf value;
} exported;

static void read_from(rf_log *log, rf_topic topic, int32_t partition, int64_t offset) {
    exported *e = (exported *)log;
    rf_stream *stream = rf_streams_find(&e->streams, topic, partition, &e->streams.fatal);
    if (stream)
        stream->position = offset;
    if (offset >= 0)
        e->cursor = (rf_container_cursor){.rest = e->container.blocks};
    rf_streams_wake(&e->streams);
}

static void barrier(rf_log *log, uint64_t number) {
    rf_streams_barrier(&((exported *)log)->streams, number);
}

static bool ends(rf_log *log, rf_topic topic, int32_t partition, int64_t *first, int64_t *next,
                 rf_error *err) {
    exported *e = (exported *)log;
    if (!rf_streams_find(&e->streams, topic, partition, err))
        return false;
    *first = 0;
    *next = topic == RF_TOPIC_EVENTS ? e->ends[partition] : 0;
    return true;
}

static void deliver(exported *e, const rf_container_entry *entry, const rf_log_sink *sink) {
    rf_stream *stream = &e->streams.journal[entry->partition];
    if (stream->position < 0 || entry->offset < stream->position)
        return;
    stream->position = entry->offset + 1;
    e->value.size = 0;
    rf_buf_str(&e->value, "\xC3\x01");
    rf_buf_add(&e->value, entry->fingerprint, RF_FINGERPRINT_SIZE);
    rf_buf_add(&e->value, entry->body.data, entry->body.size);
    if (sink->record)
        sink->record(sink->context, &(rf_record){.topic = RF_TOPIC_EVENTS,
                                                 .partition = entry->partition,
                                                 .offset = entry->offset,
                                                 .value = {e->value.data, e->value.size}});
}

static bool poll_log(rf_log *log, const rf_log_sink *sink, int64_t now, int64_t *wake,
                     rf_error *err) {
    exported *e = (exported *)log;
    rf_streams_clear_wake(&e->streams);
    rf_container_entry entry;
    size_t count = 0;
    for (; count < RF_POLL_RECORDS && rf_container_next(&e->container, &e->cursor, &entry); count++)
        deliver(e, &entry, sink);
    if (e->cursor.damaged)
        return rf_fail(err, RF_FATAL, "%s changed while it was being read; try again", log->name);
    if (e->streams.fatal.code)
        return rf_fail(err, RF_FATAL, "%s", e->streams.fatal.text);
    if (rf_streams_measure(&e->streams)) {
        memcpy(e->streams.targets, e->ends, (size_t)log->partitions * sizeof *e->ends);
        e->streams.has_targets = true;
    }
    rf_streams_pass_barriers(&e->streams, sink);
    if (count || e->streams.wake_pending)
        rf_wake_by(wake, now);
    return true;
}

static void close_log(rf_log *log) {
    exported *e = (exported *)log;
    if (e->file.size)
        munmap((void *)e->file.data, e->file.size);
    rf_streams_free(&e->streams);
    rf_arena_free(&e->arena);
    free(e);
}

static const rf_log_ops ops = {
    .read = read_from, .barrier = barrier, .ends = ends, .poll = poll_log, .close = close_log};

static bool map_file(exported *e, const char *path, rf_error *err) {
    struct stat file;
    int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (fd < 0)
        return rf_fail(err, RF_BAD_INPUT, "%s", strerror(errno));
    bool mapped = (fstat(fd, &file) == 0 && S_ISREG(file.st_mode) && file.st_size) ||
                  rf_fail(err, RF_BAD_INPUT, "it is empty, or not a file");
    char *data = mapped ? mmap(NULL, (size_t)file.st_size, PROT_READ, MAP_PRIVATE, fd, 0) : NULL;
    if (data == MAP_FAILED)
        mapped = rf_fail(err, RF_UNAVAILABLE, "%s", strerror(errno));
    else if (data)
        e->file = (rf_bytes){data, (size_t)file.st_size};
    close(fd);
    return mapped;
}

static bool check_checksum(exported *e, rf_error *err) {
    const rf_container *container = &e->container;
    e->hashes.digest = rf_strndup(&e->arena, container->digest.data, RF_HASH_DIGITS);
    e->hashes.checksum = rf_container_checksum(&e->arena, e->file,
                                               (size_t)(container->checksum.data - e->file.data));
    return (e->hashes.checksum &&
            memcmp(e->hashes.checksum, container->checksum.data, RF_HASH_DIGITS) == 0) ||
           rf_fail(err, RF_BAD_INPUT, "it is torn or altered, as its checksum doesn't match");
}

static bool find_ends(exported *e, rf_error *err) {
    rf_container_cursor cursor = {.rest = e->container.blocks};
    e->ends = RF_NEW(&e->arena, int64_t, (size_t)e->container.partitions);
    for (rf_container_entry entry; rf_container_next(&e->container, &cursor, &entry);) {
        int64_t *end = &e->ends[entry.partition];
        if (entry.offset < *end || (!*end && entry.offset))
            return rf_fail(err, RF_BAD_INPUT, "its partition %d is out of order", entry.partition);
        *end = entry.offset + 1;
    }
    for (int32_t i = 0; i < e->container.partitions; i++)
        cursor.damaged |= !e->ends[i];
    return !cursor.damaged || rf_fail(err, RF_BAD_INPUT, "its entries are damaged");
}

rf_log *rf_export_open(const rf_log_options *options, rf_error *err) {
    exported *e = rf_heap_alloc(sizeof *e);
    e->log = (rf_log){.ops = &ops, .name = rf_one_line(&e->arena, options->location, 300)};
    e->value.arena = &e->arena;
    if (options->mode != RF_LOG_READ) {
        rf_fail(err, RF_BAD_INPUT, "%s is an export, so it is read-only; `refold import` it first",
                e->log.name);
    } else if (!map_file(e, options->location, err) ||
               !rf_container_parse(&e->arena, e->file, &e->container, err) ||
               !check_checksum(e, err) || !find_ends(e, err)) {
        rf_fail(err, err->code, "cannot read the export %s: %s; use another copy, or export again",
                e->log.name, err->text);
    } else if (rf_streams_init(&e->streams, e->container.partitions, err)) {
        e->log.partitions = e->container.partitions;
        e->log.fd = e->streams.wake_fd;
        return &e->log;
    }
    close_log(&e->log);
    return NULL;
}

rf_log *rf_export_share(const rf_log *log, rf_error *err) {
    const exported *owner = (const exported *)log;
    exported *e = rf_heap_alloc(sizeof *e);
    *e = (exported){.log = *log,
                    .container = owner->container,
                    .hashes = owner->hashes,
                    .ends = owner->ends,
                    .value.arena = &e->arena};
    if (!rf_streams_init(&e->streams, log->partitions, err)) {
        close_log(&e->log);
        return NULL;
    }
    e->log.fd = e->streams.wake_fd;
    return &e->log;
}

const rf_export_hashes *rf_export_hashes_of(const rf_log *log) {
    return log->ops == &ops ? &((const exported *)log)->hashes : NULL;
}
