// Finds, checks and replaces the snapshot file. engine/state/snapshot.c has its format.
#include "engine/runtime/snapshot_cache.h"

#include "engine/runtime/system.h"
#include "engine/state/snapshot.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    // A snapshot holds every resource, so writing one pays off only after one new event for each
    // ten resources.
    RESOURCES_PER_EVENT = 10,
    // A worker does nothing else while it writes a snapshot. So the time until its next snapshot
    // grows by 100 times as long as the write took.
    PAUSE_PER_WRITE = 100,
};

static const char *cache_home(rf_arena *arena) {
    const char *cache = getenv("XDG_CACHE_HOME"), *home = getenv("HOME");
    if (rf_starts(cache, "/"))
        return rf_format(arena, "%s/refold/snapshots", cache);
    return rf_blank(home) ? NULL : rf_format(arena, "%s/.cache/refold/snapshots", home);
}

// The file is named after the log's location and not its id. So if the log is deleted and made
// again, the new log's snapshot replaces the old one.
static const char *path_of(rf_arena *arena, const rf_snapshot_options *options, const rf_log *log) {
    const char *location = options->log_location;
    if (!options->enabled || !log->ops->holds)
        return NULL;
    if (log->embedded && !options->folder)
        return rf_format(arena, "%s/snapshot", location);
    const char *folder = options->folder ? options->folder : cache_home(arena);
    char *absolute = log->embedded ? realpath(location, NULL) : NULL;
    uint64_t name = rf_hash(absolute ? absolute : location);
    free(absolute);
    return folder ? rf_format(arena, "%s/%016" PRIx64 ".snapshot", folder, name) : NULL;
}

rf_snapshot_cache rf_snapshot_cache_for(rf_arena *arena, const rf_snapshot_options *options,
                                        const rf_log *log) {
    return (rf_snapshot_cache){.path = path_of(arena, options, log), .warn = options->warn};
}

// How many events the bookmarks cover; 0 while any partition is still unread.
static int64_t events_in(const rf_bookmark *bookmarks, int32_t partitions) {
    int64_t events = 0;
    for (int32_t i = 0; i < partitions; i++) {
        if (!bookmarks[i].next)
            return 0;
        events += bookmarks[i].next;
    }
    return events;
}

static bool read_bytes(void *fd, uint64_t at, void *data, size_t size) {
    return pread(*(const int *)fd, data, size, (off_t)at) == (ssize_t)size;
}

static bool write_bytes(void *file, const void *data, size_t size) {
    return fwrite(data, 1, size, file) == size;
}

static void discard(const rf_snapshot_cache *cache, const char *why) {
    RF_SCRATCH(scratch);
    cache->warn(rf_format(&scratch,
                          "discarding the snapshot %s: %s; reading the journal from its start",
                          cache->path, why));
    unlink(cache->path);
}

static rf_state *read_file(const rf_snapshot_cache *cache, int32_t partitions, const rf_value *keys,
                           rf_bookmark *bookmarks) {
    struct stat about;
    int fd = open(cache->path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (fd < 0)
        return NULL;
    // Another user's file could hold any state, and a worker would act on it.
    bool own = !fstat(fd, &about) && S_ISREG(about.st_mode) && about.st_uid == geteuid();
    rf_error err;
    rf_state *state =
        own ? rf_snapshot_read((rf_snapshot_source){read_bytes, &fd, (uint64_t)about.st_size},
                               partitions, keys, bookmarks, &err)
            : NULL;
    close(fd);
    if (own && !state)
        discard(cache, err.text);
    return state;
}

// Discards the snapshot if the journal no longer has its events.
static bool check_against_log(const rf_snapshot_cache *cache, rf_log *log,
                              const rf_bookmark *bookmarks) {
    bool held = false;
    rf_error err;
    if (!log->ops->holds(log, bookmarks, &held, &err))
        return false; // the worker will meet the same error, and report it
    if (!held)
        discard(cache, "the journal no longer holds the events that it was made from, so it was "
                       "truncated, restored or made again");
    return held;
}

static rf_state *load(const rf_snapshot_cache *cache, rf_log *log, const rf_value *keys,
                      rf_bookmark *bookmarks) {
    rf_state *state = cache->path ? read_file(cache, log->partitions, keys, bookmarks) : NULL;
    if (state && (cache->for_server || events_in(bookmarks, log->partitions) >= RF_MANY_EVENTS) &&
        check_against_log(cache, log, bookmarks))
        return state;
    rf_state_free(state);
    return NULL;
}

void rf_snapshot_cache_load(rf_snapshot_cache *cache, rf_arena *arena, rf_worker_options *worker) {
    rf_log *log = worker->log;
    rf_bookmark *bookmarks = RF_NEW(arena, rf_bookmark, (size_t)log->partitions);
    worker->state = load(cache, log, NULL, bookmarks);
    if (worker->state) {
        worker->bookmarks = bookmarks;
        cache->loaded_events = cache->saved_events = events_in(bookmarks, log->partitions);
    }
}

rf_state *rf_snapshot_cache_peek(const rf_snapshot_cache *cache, rf_log *log,
                                 const rf_value *keys) {
    RF_SCRATCH(scratch);
    return load(cache, log, keys, RF_NEW(&scratch, rf_bookmark, (size_t)log->partitions));
}

static void make_folders_above(rf_arena *arena, const char *path) {
    for (const char *slash = path; (slash = strchr(slash + 1, '/'));)
        mkdir(rf_strndup(arena, path, (size_t)(slash - path)), 0700);
}

// There is no fsync: a file that a power cut damaged fails its checksums, and is discarded. A
// failure leaves errno set.
static bool replace_file(const char *path, const char *draft, const rf_worker *worker) {
    unlink(draft);
    int fd = open(draft, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    FILE *file = fd >= 0 ? fdopen(fd, "w") : NULL;
    if (!file)
        return false;
    bool written = rf_snapshot_write((rf_snapshot_sink){write_bytes, file}, rf_worker_state(worker),
                                     rf_worker_bookmarks(worker));
    return fclose(file) == 0 && written && rename(draft, path) == 0;
}

// Under the lock, every process can use the same name for its temporary file. So crashes leave at
// most one such file behind.
static void save(rf_snapshot_cache *cache, const rf_worker *worker) {
    RF_SCRATCH(scratch);
    const char *draft = rf_format(&scratch, "%s.new", cache->path);
    make_folders_above(&scratch, cache->path);
    int lock = open(rf_format(&scratch, "%s.lock", cache->path),
                    O_RDWR | O_CREAT | O_NOFOLLOW | O_CLOEXEC, 0600);
    int failure = lock < 0 ? errno : 0;
    if (lock >= 0 && !flock(lock, LOCK_EX | LOCK_NB) && !replace_file(cache->path, draft, worker)) {
        failure = errno;
        unlink(draft);
    }
    if (lock >= 0)
        close(lock);
    if (failure && cache->for_server && !cache->has_warned)
        cache->warn(rf_format(&scratch,
                              "cannot write the snapshot %s: %s; restarts will be slower until "
                              "--snapshot-dir names a folder that can take it",
                              cache->path, strerror(failure)));
    cache->has_warned |= failure != 0;
}

// The events that a new snapshot would add to the last one.
static int64_t unsaved_events(const rf_snapshot_cache *cache, const rf_worker *worker) {
    if (!rf_worker_resumable(worker))
        return 0;
    return events_in(rf_worker_bookmarks(worker), rf_worker_state(worker)->partition_count) -
           cache->saved_events;
}

static bool is_worth_saving(const rf_snapshot_cache *cache, const rf_worker *worker) {
    int64_t unsaved = unsaved_events(cache, worker);
    return unsaved >= RF_MANY_EVENTS &&
           (size_t)unsaved >= rf_worker_state(worker)->resource_count / RESOURCES_PER_EVENT;
}

void rf_snapshot_cache_tick(rf_snapshot_cache *cache, const rf_worker *worker, rf_turn *turn) {
    if (!cache->path || !cache->for_server || !rf_worker_caught_up(worker) ||
        !is_worth_saving(cache, worker) || !rf_turn_reached(turn, cache->earliest_save))
        return;
    int64_t began = rf_clock_now();
    save(cache, worker);
    cache->saved_events += unsaved_events(cache, worker);
    cache->earliest_save = began + RF_MINUTE + PAUSE_PER_WRITE * (rf_clock_now() - began);
}

void rf_snapshot_cache_close(rf_snapshot_cache *cache, const rf_worker *worker) {
    if (cache->path &&
        (cache->for_server ? unsaved_events(cache, worker) > 0 : is_worth_saving(cache, worker)))
        save(cache, worker);
}
