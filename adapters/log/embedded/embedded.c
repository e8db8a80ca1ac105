// The embedded log: a folder that several processes share. One file lock serialises writes,
// checkpoints and closes, which can corrupt a database when they race in SQLite before 3.51.3. A
// second lock stands in for the consumer group: the worker that holds it owns every partition.
#include "adapters/log/embedded/embedded.h"
#include "adapters/log/common/open.h"
#include "adapters/log/embedded/store.h"
#include "refold/map.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <libgen.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/file.h>
#include <sys/inotify.h>
#include <sys/stat.h>
#include <unistd.h>

#define MEMBER_LOCK "worker.lock"

enum {
    SLICE = 256, // how many records to read from one partition before moving to the next
    NAME_SIZE = 257,
    WRITE_RETRY = 5,
    JOIN_RETRY = 100,
    TROUBLE_RETRY = 1000,
    // A full disk counts as fixed once it can take the failed write and this many bytes more.
    HEADROOM = 256 << 10,
};

typedef struct {
    rf_log log;
    rf_arena arena;
    rf_streams streams;
    rf_store *store;
    const char *member_path;
    char member_name[NAME_SIZE];          // the worker that holds worker.lock writes its name there
    int write_lock, member_lock, changes; // the locks are -1 for a reader
    int64_t *heads;                       // each stream's end offset, as last seen
    bool stale;                           // the heads may have moved
    size_t last_read;
    bool member, owner, told_owner;
    bool *owned;
    rf_error trouble;
    bool told_trouble;
    size_t space_needed;
    int64_t next_probe, next_trim;
} embedded;

static void append(rf_log *log, const rf_record *record, void *cookie) {
    rf_streams_append(&((embedded *)log)->streams, record, cookie);
}

static void recover(rf_log *log) {
    rf_streams_recover(&((embedded *)log)->streams);
}

static void read_from(rf_log *log, rf_topic topic, int32_t partition, int64_t offset) {
    embedded *e = (embedded *)log;
    rf_stream *stream = rf_streams_find(&e->streams, topic, partition, &e->streams.fatal);
    if (stream)
        stream->position = offset;
    e->stale = true;
    rf_streams_wake(&e->streams);
}

static void barrier(rf_log *log, uint64_t number) {
    rf_streams_barrier(&((embedded *)log)->streams, number);
}

static bool ends(rf_log *log, rf_topic topic, int32_t partition, int64_t *first, int64_t *next,
                 rf_error *err) {
    embedded *e = (embedded *)log;
    const rf_stream *stream = rf_streams_find(&e->streams, topic, partition, err);
    return stream && rf_store_ends(e->store, stream, first, next, err);
}

static int64_t known_end(rf_log *log, rf_topic topic, int32_t partition) {
    int64_t first = 0, next = 0;
    rf_error ignored;
    return ends(log, topic, partition, &first, &next, &ignored) ? next : RF_NONE;
}

static void join(rf_log *log, bool member) {
    embedded *e = (embedded *)log;
    if (member && e->member_lock < 0)
        rf_fail(&e->streams.fatal, RF_FATAL, "the log %s is open only for reading", log->name);
    if (!member && e->owner)
        e->owner = flock(e->member_lock, LOCK_UN) != 0;
    e->member = member;
    rf_streams_wake(&e->streams);
}

static bool take_hash(void *hash, const rf_record *record) {
    *(uint64_t *)hash = rf_hash_bytes(record->value.data, record->value.size);
    return false;
}

static bool hash_at(embedded *e, int32_t partition, int64_t offset, uint64_t *hash, rf_error *err) {
    rf_stream stream = {.topic = RF_TOPIC_EVENTS, .partition = partition, .position = offset};
    return rf_store_scan(e->store, &stream, offset + 1, take_hash, hash, err);
}

static bool holds(rf_log *log, const rf_bookmark *bookmarks, bool *held, rf_error *err) {
    embedded *e = (embedded *)log;
    if (!rf_store_heads(e->store, &e->streams, e->heads, err))
        return false;
    const int64_t *heads = e->heads + (e->streams.journal - e->streams.all);
    *held = true;
    for (int32_t p = 0; p < log->partitions && *held; p++) {
        uint64_t first = ~bookmarks[p].first, last = ~bookmarks[p].last;
        if (bookmarks[p].next <= heads[p] &&
            (!hash_at(e, p, 0, &first, err) || !hash_at(e, p, bookmarks[p].next - 1, &last, err)))
            return false;
        *held = first == bookmarks[p].first && last == bookmarks[p].last;
    }
    return true;
}

static bool describe_group(rf_log *log, rf_arena *arena, rf_group *group, rf_error *err) {
    const char *path = ((embedded *)log)->member_path;
    *group = (rf_group){0};
    int lock = open(path, O_RDONLY | O_CLOEXEC);
    if (lock < 0)
        return errno == ENOENT ||
               rf_fail(err, RF_UNAVAILABLE, "cannot read %s: %s", path, strerror(errno));
    if (flock(lock, LOCK_SH | LOCK_NB) && errno == EWOULDBLOCK) {
        char *name = RF_NEW(arena, char, NAME_SIZE);
        size_t partitions = (size_t)log->partitions;
        *group = (rf_group){.members = RF_NEW(arena, rf_member, 1), .count = 1};
        *group->members =
            (rf_member){.name = read(lock, name, NAME_SIZE - 1) > 0 && *name ? name : "unknown",
                        .host = "localhost",
                        .owned = memset(RF_NEW(arena, bool, partitions), true, partitions)};
    }
    close(lock);
    return true;
}

static void poll_membership(embedded *e, const rf_log_sink *sink, int64_t now, int64_t *wake) {
    // A member that left and joined again is first told that it lost its partitions.
    if (e->member && !e->owner && !e->told_owner)
        e->owner = flock(e->member_lock, LOCK_EX | LOCK_NB) == 0;
    if (e->member && !e->owner)
        rf_wake_by(wake, now + JOIN_RETRY);
    if (e->owner == e->told_owner)
        return;
    if (e->owner) // if this fails, `refold status` just lacks the name
        (void)!pwrite(e->member_lock, e->member_name, NAME_SIZE, 0);
    e->told_owner = e->owner;
    e->stale = true;
    memset(e->owned, e->owner, (size_t)e->log.partitions);
    if (sink->assigned)
        sink->assigned(sink->context, e->owned);
}

// Marks every pending append as done, or as failed. Returns their total size.
static size_t settle_appends(embedded *e, const rf_error *failure) {
    size_t size = 0;
    for (rf_stream *stream = e->streams.all; stream < e->streams.all + e->streams.count; stream++)
        for (rf_pending_append *each = stream->first; each; each = each->next) {
            size += rf_record_size(&each->record);
            each->done = true;
            if (failure)
                rf_stream_fail(stream, each, failure);
        }
    return size;
}

static void commit(embedded *e, int64_t now) {
    rf_error err;
    if ((!e->owner || rf_store_upgrade(e->store, &err)) &&
        rf_store_commit(e->store, &e->streams, now, &err)) {
        settle_appends(e, NULL);
        e->stale = true;
        e->next_probe = now;
        if (now >= e->next_trim && !rf_store_trim(e->store, now - RF_REQUEST_RETENTION))
            e->next_trim = now + RF_HOUR;
        return;
    }
    e->space_needed = settle_appends(e, &err) + HEADROOM;
    e->next_probe = now + TROUBLE_RETRY;
    *(err.code == RF_FATAL ? &e->streams.fatal : &e->trouble) = err;
}

static bool has_unsent(const embedded *e) {
    for (size_t i = 0; e->streams.unanswered && i < e->streams.count; i++)
        if (e->streams.all[i].unsent)
            return true;
    return false;
}

static void poll_writes(embedded *e, int64_t now, int64_t *wake) {
    bool writing = has_unsent(e);
    if (!writing && !(e->trouble.code && now >= e->next_probe))
        return;
    if (e->write_lock < 0) {
        rf_error err;
        rf_fail(&err, RF_BAD_INPUT, "the log %s is open only for reading", e->log.name);
        settle_appends(e, &err);
        return;
    }
    // Waiting for the lock would let a suspended process freeze this one.
    if (flock(e->write_lock, LOCK_EX | LOCK_NB)) {
        e->next_probe = now + WRITE_RETRY;
        rf_wake_by(wake, now + WRITE_RETRY);
        return;
    }
    if (writing)
        commit(e, now);
    if (e->trouble.code && now >= e->next_probe) {
        e->next_probe = now + TROUBLE_RETRY;
        if (rf_store_has_space(e->store, e->space_needed))
            e->trouble.code = RF_OK;
    }
    flock(e->write_lock, LOCK_UN);
    // Wake the other processes, which watch this file's timestamp. They can't watch the database,
    // because SQLite writes to it before the commit is visible. If this process dies first, the
    // closing of its files wakes them.
    futimens(e->write_lock, NULL);
}

static void poll_trouble(embedded *e, const rf_log_sink *sink, int64_t *wake) {
    bool troubled = e->trouble.code != RF_OK;
    if (troubled)
        rf_wake_by(wake, e->next_probe);
    if (troubled != e->told_trouble && sink->trouble)
        sink->trouble(sink->context, troubled ? &e->trouble : NULL);
    e->told_trouble = troubled;
}

static bool refresh_heads(embedded *e, rf_error *err) {
    char events[4096];
    while (read(e->changes, events, sizeof events) > 0)
        e->stale = true;
    rf_streams *streams = &e->streams;
    bool measuring = rf_streams_measure(streams);
    if ((e->stale || measuring) && !rf_store_heads(e->store, streams, e->heads, err))
        return false;
    e->stale = false;
    if (measuring) {
        memcpy(streams->targets, e->heads + (streams->journal - streams->all),
               (size_t)streams->partitions * sizeof *e->heads);
        streams->has_targets = true;
    }
    return true;
}

typedef struct {
    const embedded *log;
    const rf_log_sink *sink;
    rf_stream *stream;
    size_t records, bytes, slice_end;
    bool stopped;
} delivery;

// If a callback changes a read position, `stale` is set, and this poll delivers no more records.
static bool may_deliver(const delivery *d) {
    return d->records < RF_POLL_RECORDS && d->bytes < RF_POLL_BYTES && !d->log->stale;
}

static bool deliver(void *context, const rf_record *record) {
    delivery *d = context;
    d->stream->position = record->offset + 1;
    d->records++;
    d->bytes += record->value.size;
    if (d->sink->record)
        d->sink->record(d->sink->context, record);
    d->stopped = d->records == d->slice_end || !may_deliver(d);
    return !d->stopped;
}

static bool read_slice(embedded *e, delivery *d, int64_t head, rf_error *err) {
    rf_stream *stream = d->stream;
    if (stream->position > head && stream->topic <= RF_TOPIC_EVENTS)
        return rf_fail(err, RF_FATAL,
                       "the log %s was truncated: %s partition %d ends at offset %" PRId64
                       ", before %" PRId64 "; restore it from a backup",
                       e->log.name, rf_topic_name(stream->topic), stream->partition, head,
                       stream->position);
    if (stream->position > head)
        stream->position = 0;
    d->slice_end = d->records + SLICE;
    d->stopped = false;
    if (!rf_store_scan(e->store, stream, head, deliver, d, err))
        return false;
    if (!d->stopped)
        stream->position = head;
    return true;
}

static bool poll_reads(embedded *e, const rf_log_sink *sink, rf_error *err) {
    if (!refresh_heads(e, err))
        return false;
    delivery d = {.log = e, .sink = sink};
    for (size_t idle = 0; idle < e->streams.count; idle++) {
        if (!may_deliver(&d)) {
            rf_streams_wake(&e->streams);
            break;
        }
        e->last_read = (e->last_read + 1) % e->streams.count;
        d.stream = &e->streams.all[e->last_read];
        if (d.stream->position < 0 || d.stream->position == e->heads[e->last_read])
            continue;
        if (!read_slice(e, &d, e->heads[e->last_read], err))
            return false;
        idle = SIZE_MAX; // start counting again
    }
    rf_streams_pass_barriers(&e->streams, sink);
    return true;
}

static bool poll_log(rf_log *log, const rf_log_sink *sink, int64_t now, int64_t *wake,
                     rf_error *err) {
    embedded *e = (embedded *)log;
    rf_error *fatal = &e->streams.fatal;
    rf_streams_clear_wake(&e->streams);
    if (!fatal->code)
        poll_writes(e, now, wake);
    if (!fatal->code) {
        poll_trouble(e, sink, wake);
        rf_streams_answer(&e->streams, sink);
        poll_membership(e, sink, now, wake);
        rf_error failure;
        if (!poll_reads(e, sink, &failure))
            rf_fail(fatal, RF_FATAL, "%s", failure.text);
    }
    if (e->streams.wake_pending)
        rf_wake_by(wake, now);
    return !fatal->code || rf_fail(err, RF_FATAL, "%s", fatal->text);
}

static bool lock_for_writing(const embedded *e) {
    while (e->write_lock >= 0 && flock(e->write_lock, LOCK_EX))
        if (errno != EINTR)
            return false;
    return true;
}

static void close_log(rf_log *log) {
    embedded *e = (embedded *)log;
    if (e->store) {
        lock_for_writing(e);
        rf_store_close(e->store);
    }
    const int files[] = {e->write_lock, e->member_lock, e->changes, log->fd};
    for (size_t i = 0; i < RF_COUNT(files); i++)
        if (files[i] >= 0)
            close(files[i]);
    rf_streams_free(&e->streams);
    rf_arena_free(&e->arena);
    free(e);
}

static bool cannot_open(const embedded *e, rf_error *err) {
    bool wrong_place = errno == EACCES || errno == ENOTDIR || errno == EROFS || errno == ENOENT;
    return rf_fail(err, wrong_place ? RF_BAD_INPUT : RF_UNAVAILABLE,
                   "cannot open the log %s: %s; mend that, or name another folder with --log",
                   e->log.name, strerror(errno));
}

// Like mkdir -p, and durable: a log must not vanish with its folder when the power fails.
static bool make_folder(rf_arena *arena, const char *path) {
    const char *parent = dirname(rf_strdup(arena, path));
    if (access(parent, F_OK) && errno == ENOENT && !rf_eq(parent, path) &&
        !make_folder(arena, parent))
        return false;
    if (mkdir(path, 0700))
        return errno == EEXIST;
    int folder = open(parent, O_RDONLY | O_CLOEXEC);
    if (folder >= 0) {
        fsync(folder);
        close(folder);
    }
    return true;
}

static bool open_lock(embedded *e, const char *folder, const char *name, int *lock) {
    *lock = open(rf_format(&e->arena, "%s/%s", folder, name), O_RDWR | O_CREAT | O_CLOEXEC, 0600);
    return *lock >= 0;
}

static bool open_store(embedded *e, const rf_log_options *options, rf_error *err) {
    const char *folder = options->location;
    if (options->mode != RF_LOG_READ) {
        (void)signal(SIGXFSZ, SIG_IGN); // so that a file size limit is an error like a full disk
        if (!make_folder(&e->arena, folder) ||
            !open_lock(e, folder, "write.lock", &e->write_lock) ||
            !open_lock(e, folder, MEMBER_LOCK, &e->member_lock) || !lock_for_writing(e))
            return cannot_open(e, err);
    }
    e->store = rf_store_open(options, e->log.name, err);
    if (e->write_lock >= 0)
        flock(e->write_lock, LOCK_UN);
    return e->store != NULL;
}

static bool watch(embedded *e, const char *folder, rf_error *err) {
    struct epoll_event readable = {.events = EPOLLIN};
    uint32_t changes = IN_ATTRIB | IN_CLOSE_WRITE | IN_DELETE | IN_MOVE | IN_MOVE_SELF;
    e->changes = inotify_init1(IN_NONBLOCK | IN_CLOEXEC);
    if (e->changes < 0 || inotify_add_watch(e->changes, folder, changes) < 0)
        return rf_fail(err, RF_UNAVAILABLE,
                       "cannot watch the log %s: %s; raise the fs.inotify limits with sysctl",
                       e->log.name, strerror(errno));
    e->log.fd = epoll_create1(EPOLL_CLOEXEC);
    if (e->log.fd < 0 || epoll_ctl(e->log.fd, EPOLL_CTL_ADD, e->changes, &readable) ||
        epoll_ctl(e->log.fd, EPOLL_CTL_ADD, e->streams.wake_fd, &readable))
        return cannot_open(e, err);
    return true;
}

rf_log *rf_embedded_open(const rf_log_options *options, rf_error *err) {
    static const rf_log_ops ops = {.append = append,
                                   .recover = recover,
                                   .read = read_from,
                                   .barrier = barrier,
                                   .ends = ends,
                                   .known_end = known_end,
                                   .join = join,
                                   .poll = poll_log,
                                   .close = close_log,
                                   .holds = holds,
                                   .group = describe_group};
    embedded *e = rf_heap_alloc(sizeof *e);
    e->log = (rf_log){.ops = &ops, .embedded = true, .fd = -1};
    e->log.name = rf_one_line(&e->arena, options->location, 300);
    e->log.team = options->team ? rf_strdup(&e->arena, options->team) : NULL;
    e->member_path = rf_format(&e->arena, "%s/" MEMBER_LOCK, options->location);
    (void)snprintf(e->member_name, NAME_SIZE, "%s",
                   options->member_name ? options->member_name : "");
    e->write_lock = e->member_lock = e->changes = -1;
    if (!open_store(e, options, err) ||
        !rf_streams_init(&e->streams, rf_store_partitions(e->store), err) ||
        !watch(e, options->location, err)) {
        close_log(&e->log);
        return NULL;
    }
    e->log.partitions = e->streams.partitions;
    e->heads = RF_NEW(&e->arena, int64_t, e->streams.count);
    e->owned = RF_NEW(&e->arena, bool, (size_t)e->log.partitions);
    rf_log_warn_of_partitions(options, e->log.partitions);
    return &e->log;
}
