// Opens or creates log.db, and upgrades a database that release 0.1 made.
#include "adapters/log/embedded/database.h"

#include "adapters/log/common/open.h"
#include "adapters/log/embedded/checksum.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { UNCHECKED_LAYOUT = 1, LAYOUT = 2 }; // layout 2 added the column `checksum`
_Static_assert(RF_MOST_PARTITIONS <= 1 << RF_PARTITION_BITS && RF_TOPIC_STATUS == 2,
               "see `tables`");

// The unique index compacts P.status: a new record replaces the partition's older record for its
// key.
static const char tables[] =
    "CREATE TABLE log (partitions INTEGER NOT NULL, ballast BLOB);"
    "CREATE TABLE heads (stream INTEGER PRIMARY KEY, next INTEGER NOT NULL);"
    "CREATE TABLE records (id INTEGER PRIMARY KEY, time INTEGER, key BLOB, headers BLOB, value "
    "BLOB, checksum INTEGER);"
    "CREATE UNIQUE INDEX latest_status ON records (id >> 48, key) WHERE id >> 58 = 2;";

#define CHECKSUM "checksum(id, time, key, headers, value)"
#define ROW "?1, ?2, ?3, ?4, ?5"
#define SELECT(sound) "SELECT id, key, headers, value, " sound " FROM records "
#define RANGE "WHERE id >= ? AND id < ? "

static const struct {
    const char *sql, *unchecked; // `unchecked` is the query for UNCHECKED_LAYOUT, if that differs
} queries[RF_SQL_QUERIES] = {
    [RF_SQL_HEADS] = {"SELECT stream, next FROM heads", NULL},
    [RF_SQL_HEAD] = {"SELECT next FROM heads WHERE stream = ?", NULL},
    [RF_SQL_SET_HEAD] = {"REPLACE INTO heads VALUES (?, ?)", NULL},
    [RF_SQL_INSERT] = {"INSERT INTO records VALUES (" ROW ", checksum(" ROW "))",
                       "INSERT INTO records VALUES (" ROW ")"},
    [RF_SQL_REPLACE] = {"REPLACE INTO records VALUES (" ROW ", checksum(" ROW "))",
                        "REPLACE INTO records VALUES (" ROW ")"},
    [RF_SQL_SCAN] = {SELECT("checksum IS " CHECKSUM) RANGE "ORDER BY id",
                     SELECT("1") RANGE "ORDER BY id"},
    [RF_SQL_FIRST] = {"SELECT id, time FROM records " RANGE "ORDER BY id LIMIT 1", NULL},
    [RF_SQL_BACKWARDS] = {SELECT("checksum IS " CHECKSUM) RANGE "ORDER BY id DESC",
                          SELECT("1") RANGE "ORDER BY id DESC"},
    [RF_SQL_TRIM] = {"DELETE FROM records " RANGE "AND time < ?", NULL},
};

bool rf_db_damaged(const rf_store *store, const char *how, rf_error *err) {
    return rf_fail(err, RF_FATAL, "the log %s is damaged (%s); restore it from a backup",
                   store->name, how);
}

static bool failed(const rf_store *store, rf_error *err) {
    int code = sqlite3_errcode(store->db) & 0xFF;
    int cause = code == SQLITE_IOERR || code == SQLITE_CANTOPEN ? store->cause : 0;
    const char *message = sqlite3_errmsg(store->db);
    if (code == SQLITE_FULL || cause == ENOSPC || cause == EDQUOT || cause == EFBIG)
        return rf_fail(err, RF_UNAVAILABLE,
                       "cannot write to the log %s: the disk is full%s; make room, nothing is lost",
                       store->name, cause == EFBIG ? " (file size limit reached)" : "");
    if (code == SQLITE_CORRUPT || code == SQLITE_NOTADB || code == SQLITE_ERROR ||
        code == SQLITE_CONSTRAINT)
        return rf_db_damaged(store, message, err);
    return rf_fail(err, RF_UNAVAILABLE, "cannot use the log %s: %s; check its disk and permissions",
                   store->name, cause ? strerror(cause) : message);
}

bool rf_db_run(rf_store *store, const char *sql, rf_error *err) {
    errno = 0;
    int result = sqlite3_exec(store->db, sql, NULL, NULL, NULL);
    store->cause = errno;
    return result == SQLITE_OK || failed(store, err);
}

int rf_db_step(rf_store *store, sqlite3_stmt *statement) {
    int result = sqlite3_step(statement);
    if (result != SQLITE_ROW)
        store->cause = errno;
    return result;
}

bool rf_db_finish(rf_store *store, sqlite3_stmt *statement, rf_error *err) {
    return sqlite3_reset(statement) == SQLITE_OK || failed(store, err);
}

static bool prepare(rf_store *store, const char *sql, sqlite3_stmt **statement, rf_error *err) {
    int result = sqlite3_prepare_v2(store->db, sql, -1, statement, NULL);
    store->cause = errno;
    return result == SQLITE_OK || failed(store, err);
}

static bool ask(rf_store *store, const char *sql, int64_t *answer, rf_error *err) {
    sqlite3_stmt *statement = NULL;
    if (!prepare(store, sql, &statement, err))
        return false;
    *answer = rf_db_step(store, statement) == SQLITE_ROW ? sqlite3_column_int64(statement, 0) : 0;
    bool asked = rf_db_finish(store, statement, err);
    sqlite3_finalize(statement);
    return asked;
}

static bool prepare_all(rf_store *store, int64_t layout, rf_error *err) {
    store->has_checksums = layout != UNCHECKED_LAYOUT;
    for (size_t i = 0; i < RF_SQL_QUERIES; i++) {
        bool differs = !store->has_checksums && queries[i].unchecked;
        sqlite3_finalize(store->statements[i]);
        if (!prepare(store, differs ? queries[i].unchecked : queries[i].sql, &store->statements[i],
                     err))
            return false;
    }
    return true;
}

bool rf_db_begin(rf_store *store, rf_error *err) {
    int64_t layout = 0;
    return rf_db_run(store, "BEGIN IMMEDIATE", err) &&
           (store->has_checksums ||
            (ask(store, "PRAGMA user_version", &layout, err) && prepare_all(store, layout, err)));
}

bool rf_db_end(rf_store *store, bool written, rf_error *err) {
    if (written && rf_db_run(store, "COMMIT", err))
        return true;
    // A checkpoint lets the write-ahead log start over in the space that it already has.
    sqlite3_exec(store->db, "ROLLBACK", NULL, NULL, NULL);
    sqlite3_wal_checkpoint(store->db, NULL);
    return false;
}

bool rf_store_upgrade(rf_store *store, rf_error *err) {
    if (store->has_checksums)
        return true;
    RF_SCRATCH(arena);
    const char *upgrade = rf_format(&arena,
                                    "ALTER TABLE records ADD COLUMN checksum INTEGER;"
                                    "UPDATE records SET checksum = " CHECKSUM ";"
                                    "PRAGMA user_version = %d",
                                    LAYOUT);
    bool written =
        rf_db_begin(store, err) && (store->has_checksums || rf_db_run(store, upgrade, err));
    return rf_db_end(store, written, err) && prepare_all(store, LAYOUT, err);
}

// Creates the log in one transaction, so that it is either complete or absent.
static bool create(rf_store *store, int32_t partitions, rf_bytes first, rf_error *err) {
    rf_record created = {.topic = RF_TOPIC_EVENTS, .key = rf_bytes_of(""), .value = first};
    // Switching to WAL by way of MEMORY avoids creating and syncing a rollback journal.
    const char *begin = rf_format(&store->arena,
                                  "PRAGMA journal_mode = MEMORY; PRAGMA journal_mode = WAL;"
                                  "BEGIN IMMEDIATE; %s PRAGMA user_version = %d;"
                                  "INSERT INTO log (partitions) VALUES (%d)",
                                  tables, LAYOUT, partitions);
    if (!rf_created_make(&store->arena, partitions, &created.value, err) ||
        !rf_db_run(store, begin, err) || !prepare_all(store, LAYOUT, err))
        return false;
    for (; created.partition < partitions; created.partition++)
        if (!rf_store_put(store, &created, err))
            return false;
    store->partitions = partitions;
    return rf_db_run(store, "COMMIT", err);
}

// Scans stop at the end offset in `heads`, and would silently miss later records. So a record past
// that offset counts as damage. Also checks that each journal partition starts at offset 0.
static bool check_ends(rf_store *store, rf_error *err) {
    int64_t overruns = 0;
    if (!ask(store,
             "SELECT count(*) FROM heads WHERE EXISTS (SELECT 1 FROM records "
             "WHERE id >= stream << 48 | next AND id < (stream + 1) << 48)",
             &overruns, err))
        return false;
    if (overruns)
        return rf_db_damaged(store, "a partition has records past its end", err);
    for (rf_stream stream = {.topic = RF_TOPIC_EVENTS}; stream.partition < store->partitions;
         stream.partition++) {
        int64_t first = 0, next = 0;
        if (!rf_store_ends(store, &stream, &first, &next, err))
            return false;
        if (first != 0 || next == 0)
            return rf_db_damaged(store, "the journal has lost its start", err);
    }
    return true;
}

static bool load(rf_store *store, int64_t layout, rf_error *err) {
    int64_t partitions = 0;
    if (!ask(store, "SELECT partitions FROM log", &partitions, err) ||
        !prepare_all(store, layout, err))
        return false;
    if (partitions < 1 || partitions > RF_MOST_PARTITIONS)
        return rf_db_damaged(store, "a bad partition count", err);
    store->partitions = (int32_t)partitions;
    return check_ends(store, err);
}

static bool missing(const rf_store *store, rf_error *err) {
    return rf_fail(err, RF_BAD_INPUT,
                   "there is no log in %s; `refold apply` makes one, or name another with --log",
                   store->name);
}

// Even a reader of a WAL database needs the -wal and -shm files. If those are gone and can't be
// created, nobody is writing and the database is complete, so it is opened as immutable.
static const char *uri_of(rf_store *store, const char *folder, bool reading) {
    bool frozen = reading && access(folder, W_OK) != 0 &&
                  access(rf_format(&store->arena, "%s-wal", store->path), F_OK) != 0;
    return rf_format(&store->arena, "file:%s%s", rf_url_encode(&store->arena, store->path, ""),
                     frozen ? "?immutable=1" : "");
}

static bool connect_to(rf_store *store, const rf_log_options *options, rf_error *err) {
    bool reading = options->mode == RF_LOG_READ;
    struct stat file;
    if (!reading) // create the file first, since SQLite would make it readable by all
        (void)mknod(store->path, S_IFREG | 0600, 0);
    if (stat(store->path, &file))
        return reading && errno == ENOENT
                   ? missing(store, err)
                   : rf_fail(err, RF_UNAVAILABLE,
                             "cannot open the log %s: %s; check its disk and permissions",
                             store->name, strerror(errno));
    store->inode = file.st_ino;
    int flags = (reading ? SQLITE_OPEN_READONLY : SQLITE_OPEN_READWRITE) | SQLITE_OPEN_URI |
                SQLITE_OPEN_NOMUTEX;
    if (sqlite3_open_v2(uri_of(store, options->location, reading), &store->db, flags, NULL)) {
        store->cause = sqlite3_system_errno(store->db);
        return failed(store, err);
    }
    if (!rf_checksum_install(store->db))
        return failed(store, err);
    int keep_side_files = 1;
    sqlite3_file_control(store->db, NULL, SQLITE_FCNTL_PERSIST_WAL, &keep_side_files);
    sqlite3_busy_timeout(store->db, 10000);
    return rf_db_run(store, "PRAGMA synchronous = FULL; PRAGMA journal_size_limit = 8388608", err);
}

static bool load_or_create(rf_store *store, const rf_log_options *options, rf_error *err) {
    int64_t layout = 0;
    if (!ask(store, "PRAGMA user_version", &layout, err))
        return false;
    if (layout == LAYOUT || layout == UNCHECKED_LAYOUT)
        return load(store, layout, err);
    if (layout != 0)
        return rf_fail(err, RF_FATAL,
                       "the log %s has format %d, and this refold reads %d; upgrade refold",
                       store->name, (int)layout, LAYOUT);
    if (options->mode == RF_LOG_READ)
        return missing(store, err);
    return create(store, options->partitions ? options->partitions : RF_DEFAULT_PARTITIONS,
                  options->created, err);
}

rf_store *rf_store_open(const rf_log_options *options, const char *name, rf_error *err) {
    rf_store *store = rf_heap_alloc(sizeof *store);
    store->name = name;
    store->path = rf_format(&store->arena, "%s/log.db", options->location);
    if (connect_to(store, options, err) && load_or_create(store, options, err))
        return store;
    rf_store_close(store);
    return NULL;
}

void rf_store_close(rf_store *store) {
    for (size_t i = 0; i < RF_SQL_QUERIES; i++)
        sqlite3_finalize(store->statements[i]);
    sqlite3_close(store->db);
    rf_arena_free(&store->arena);
    free(store);
}

int32_t rf_store_partitions(const rf_store *store) {
    return store->partitions;
}
