#include "engine/runtime/snapshot_cache.h"

#include "engine/cli/flags.h"
#include "engine/cli/output.h"
#include "engine/runtime/runtime.h"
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
    RESOURCES_PER_EVENT = 10,  // a tail must also be long beside the state that would be written
    WORK_FOR_EACH_WRITE = 100, // a worker does nothing else while it writes
};

static const char *cache_home(rf_arena *arena) {
    const char *cache = getenv("XDG_CACHE_HOME"), *home = getenv("HOME");
    if (rf_starts(cache, "/"))
        return rf_format(arena, "%s/refold/snapshots", cache);
    return rf_blank(home) ? NULL : rf_format(arena, "%s/.cache/refold/snapshots", home);
}

// Named after the location and not the log id, so that a new log's replaces the old one's.
static const char *path_of(const cli_args *args, const rf_log *log) {
    const char *location = cli_text(args, FLAG_LOG), *folder = cli_text(args, FLAG_SNAPSHOT_DIR);
    if (!cli_on(args, FLAG_SNAPSHOTS) || !log->ops->holds)
        return NULL;
    if (log->embedded && !folder)
        return rf_format(args->arena, "%s/snapshot", location);
    folder = folder ? folder : cache_home(args->arena);
    char *absolute = log->embedded ? realpath(location, NULL) : NULL;
    uint64_t name = rf_hash(absolute ? absolute : location);
    free(absolute);
    return folder ? rf_format(args->arena, "%s/%016" PRIx64 ".snapshot", folder, name) : NULL;
}

// Zero until every partition has begun.
static int64_t events_in(const rf_mark *marks, int32_t partitions) {
    int64_t events = 0;
    for (int32_t i = 0; i < partitions; i++) {
        if (!marks[i].next)
            return 0;
        events += marks[i].next;
    }
    return events;
}

static bool read_bytes(void *fd, uint64_t at, void *data, size_t size) {
    return pread(*(const int *)fd, data, size, (off_t)at) == (ssize_t)size;
}

static bool write_bytes(void *file, const void *data, size_t size) {
    return fwrite(data, 1, size, file) == size;
}

static void discard(const char *path, const char *why) {
    cli_say("warning: discarding the snapshot %s: %s; reading the journal from its start", path,
            why);
    unlink(path);
}

static rf_state *read_file(const char *path, int32_t partitions, const rf_value *keys,
                           rf_mark *marks) {
    struct stat about;
    int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (fd < 0)
        return NULL;
    // Another user's file could hold any state, and a worker would act on it.
    bool own = !fstat(fd, &about) && S_ISREG(about.st_mode) && about.st_uid == geteuid();
    rf_error err;
    rf_state *state =
        own ? rf_snapshot_read((rf_snapshot_source){read_bytes, &fd, (uint64_t)about.st_size},
                               partitions, keys, marks, &err)
            : NULL;
    close(fd);
    if (own && !state)
        discard(path, err.text);
    return state;
}

static bool is_borne_out(const char *path, rf_log *log, const rf_mark *marks) {
    bool held = false;
    rf_error err;
    if (!log->ops->holds(log, marks, &held, &err))
        return false; // the worker will meet the same trouble, and report it
    if (!held)
        discard(path, "the journal no longer holds the events that it was made from, so it was "
                      "truncated, restored or made again");
    return held;
}

static rf_state *load(const cli_cache *cache, rf_log *log, const rf_value *keys, rf_mark *marks) {
    rf_state *state = cache->path ? read_file(cache->path, log->partitions, keys, marks) : NULL;
    if (state && (cache->serving || events_in(marks, log->partitions) >= CLI_LONG_TAIL) &&
        is_borne_out(cache->path, log, marks))
        return state;
    rf_state_free(state);
    return NULL;
}

cli_cache cli_cache_load(const cli_args *args, bool serving, rf_worker_options *options) {
    rf_log *log = options->log;
    cli_cache cache = {.path = path_of(args, log), .serving = serving};
    rf_mark *marks = RF_NEW(args->arena, rf_mark, (size_t)log->partitions);
    options->state = load(&cache, log, NULL, marks);
    if (options->state) {
        options->marks = marks;
        cache.resumed = cache.saved = events_in(marks, log->partitions);
    }
    return cache;
}

rf_state *cli_cache_peek(const cli_args *args, rf_log *log, const rf_value *keys) {
    return load(&(cli_cache){.path = path_of(args, log)}, log, keys,
                RF_NEW(args->arena, rf_mark, (size_t)log->partitions));
}

static void make_folders_above(rf_arena *arena, const char *path) {
    for (const char *slash = path; (slash = strchr(slash + 1, '/'));)
        mkdir(rf_strndup(arena, path, (size_t)(slash - path)), 0700);
}

// Not synced: what a power cut leaves fails its checksums. A failure leaves errno set.
static bool replace_file(const char *path, const char *draft, const rf_worker *worker) {
    unlink(draft);
    int fd = open(draft, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    FILE *file = fd >= 0 ? fdopen(fd, "w") : NULL;
    if (!file)
        return false;
    bool written = rf_snapshot_write((rf_snapshot_sink){write_bytes, file}, rf_worker_state(worker),
                                     rf_worker_marks(worker));
    return fclose(file) == 0 && written && rename(draft, path) == 0;
}

// The lock lets every writer use one draft's name, so a crash leaves at most one behind.
static void save(cli_cache *cache, const rf_worker *worker) {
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
    if (failure && cache->serving && !cache->complained)
        cli_say("warning: cannot write the snapshot %s: %s; restarts will be slower until "
                "--snapshot-dir names a folder that can take it",
                cache->path, strerror(failure));
    cache->complained |= failure != 0;
}

// The events that a new snapshot would add.
static int64_t tail_of(const cli_cache *cache, const rf_worker *worker) {
    if (!rf_worker_resumable(worker))
        return 0;
    return events_in(rf_worker_marks(worker), rf_worker_state(worker)->partition_count) -
           cache->saved;
}

static bool has_long_tail(const cli_cache *cache, const rf_worker *worker) {
    int64_t tail = tail_of(cache, worker);
    return tail >= CLI_LONG_TAIL &&
           (size_t)tail >= rf_worker_state(worker)->resource_count / RESOURCES_PER_EVENT;
}

void cli_cache_tick(cli_cache *cache, const rf_worker *worker, int64_t now, int64_t *wake) {
    if (!cache->path || !cache->serving || !rf_worker_caught_up(worker) ||
        !has_long_tail(cache, worker))
        return;
    if (now < cache->earliest_save) {
        *wake = cache->earliest_save < *wake ? cache->earliest_save : *wake;
        return;
    }
    int64_t began = cli_now();
    save(cache, worker);
    cache->saved += tail_of(cache, worker);
    cache->earliest_save = began + RF_MINUTE + WORK_FOR_EACH_WRITE * (cli_now() - began);
}

void cli_cache_close(cli_cache *cache, const rf_worker *worker) {
    if (cache->path && (cache->serving ? tail_of(cache, worker) > 0 : has_long_tail(cache, worker)))
        save(cache, worker);
}
