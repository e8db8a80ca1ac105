// Reads, appends and trims the records of log.db.
#include "adapters/log/embedded/database.h"
#include "adapters/log/embedded/headers.h"
#include "refold/codec.h"

#include <errno.h>
#include <inttypes.h>
#include <sys/stat.h>

enum { TRIM_BATCH = 2000 };
enum { ID, KEY, HEADERS, VALUE, SOUND }; // the columns of a scan

static int64_t stream_number(rf_topic topic, int32_t partition) {
    return (int64_t)topic << RF_PARTITION_BITS | partition;
}

static int64_t record_id(rf_topic topic, int32_t partition, int64_t offset) {
    return stream_number(topic, partition) << RF_OFFSET_BITS | offset;
}

// Binds the first two parameters, where the query has them.
static sqlite3_stmt *start(rf_store *store, rf_sql_query which, int64_t a, int64_t b) {
    sqlite3_stmt *statement = store->statements[which];
    for (int i = 1; i <= 2 && i <= sqlite3_bind_parameter_count(statement); i++)
        sqlite3_bind_int64(statement, i, i == 1 ? a : b);
    return statement;
}

static bool execute(rf_store *store, sqlite3_stmt *statement, rf_error *err) {
    rf_db_step(store, statement);
    return rf_db_finish(store, statement, err);
}

static rf_bytes column(sqlite3_stmt *statement, int index) {
    if (sqlite3_column_type(statement, index) == SQLITE_NULL)
        return (rf_bytes){0};
    const char *data = sqlite3_column_blob(statement, index);
    return (rf_bytes){data ? data : "", (size_t)sqlite3_column_bytes(statement, index)};
}

static bool head_of(rf_store *store, const rf_stream *stream, int64_t *next, rf_error *err) {
    sqlite3_stmt *head =
        start(store, RF_SQL_HEAD, stream_number(stream->topic, stream->partition), 0);
    *next = rf_db_step(store, head) == SQLITE_ROW ? sqlite3_column_int64(head, 0) : 0;
    return rf_db_finish(store, head, err);
}

// Fails if log.db was deleted or replaced. SQLite would go on writing to the unlinked file.
static bool still_there(const rf_store *store, rf_error *err) {
    struct stat file;
    if (stat(store->path, &file) == 0 ? file.st_ino == store->inode : errno != ENOENT)
        return true;
    return rf_fail(err, RF_FATAL, "the log %s was deleted or replaced while in use; put it back",
                   store->name);
}

bool rf_store_heads(rf_store *store, rf_streams *streams, int64_t *heads, rf_error *err) {
    if (!still_there(store, err))
        return false;
    sqlite3_stmt *rows = start(store, RF_SQL_HEADS, 0, 0);
    while (rf_db_step(store, rows) == SQLITE_ROW) {
        int64_t number = sqlite3_column_int64(rows, 0);
        rf_topic topic = (rf_topic)((number >> RF_PARTITION_BITS) & (RF_TOPICS - 1));
        const rf_stream *stream = rf_streams_find(
            streams, topic, (int32_t)(number & ((1 << RF_PARTITION_BITS) - 1)), err);
        if (stream)
            heads[stream - streams->all] = sqlite3_column_int64(rows, 1) & RF_LAST_OFFSET;
    }
    return rf_db_finish(store, rows, err);
}

static sqlite3_stmt *start_range(rf_store *store, rf_sql_query which, const rf_stream *stream,
                                 int64_t from, int64_t to) {
    return start(store, which, record_id(stream->topic, stream->partition, from),
                 record_id(stream->topic, stream->partition, to));
}

// Leaves *offset and *time alone if the stream is empty.
static bool oldest(rf_store *store, const rf_stream *stream, int64_t *offset, int64_t *time,
                   rf_error *err) {
    sqlite3_stmt *first = start_range(store, RF_SQL_FIRST, stream, 0, RF_LAST_OFFSET);
    if (rf_db_step(store, first) == SQLITE_ROW) {
        *offset = sqlite3_column_int64(first, 0) & RF_LAST_OFFSET;
        *time = sqlite3_column_int64(first, 1);
    }
    return rf_db_finish(store, first, err);
}

bool rf_store_ends(rf_store *store, const rf_stream *stream, int64_t *first, int64_t *next,
                   rf_error *err) {
    int64_t offset = RF_NEVER, time = 0;
    if (!head_of(store, stream, next, err) || !oldest(store, stream, &offset, &time, err))
        return false;
    *first = offset < *next ? offset : *next;
    return true;
}

// The lowest offset of P.desired that admission may still read. Earlier records may be trimmed.
static int64_t admitted_end(rf_store *store) {
    rf_error ignored;
    rf_event event = {.type = RF_CREATED};
    rf_codec *codec = rf_codec_new(&ignored);
    sqlite3_stmt *rows = start_range(store, RF_SQL_BACKWARDS,
                                     &(rf_stream){.topic = RF_TOPIC_EVENTS}, 0, RF_LAST_OFFSET);
    bool sound = codec != NULL;
    while (sound && event.type != RF_ADMITTED && event.type != RF_MOVED &&
           rf_db_step(store, rows) == SQLITE_ROW) {
        RF_SCRATCH(arena);
        sound = sqlite3_column_int(rows, SOUND) &&
                rf_event_decode(codec, &arena, column(rows, VALUE), &event, &ignored);
    }
    sqlite3_reset(rows);
    rf_codec_free(codec);
    bool marked = sound && event.type == RF_ADMITTED && event.source < RF_LAST_OFFSET;
    return marked && event.admitted.reread >= 0 && event.admitted.reread <= event.source
               ? event.source + 1 - event.admitted.reread
               : 0;
}

// Reports a damaged record. An export holds only the journal, so exporting and importing gets rid
// of damage in any other topic.
static bool bad_record(const rf_store *store, const rf_stream *stream, int64_t offset,
                       const char *how, rf_error *err) {
    return rf_fail(err, RF_FATAL,
                   "the log %s is damaged (offset %" PRId64 " of %s partition %d %s); %s",
                   store->name, offset, rf_topic_name(stream->topic), stream->partition, how,
                   stream->topic == RF_TOPIC_EVENTS
                       ? "restore it from a backup, or import an export into a new folder"
                       : "run `refold export`, import that into a new folder, and send any "
                         "unanswered request again");
}

// Whether the records in this range may be missing. Only compaction and trimming leave gaps, so any
// other gap means that a record's id is damaged.
static bool may_skip(rf_store *store, const rf_stream *stream, int64_t from, int64_t to,
                     rf_error *err) {
    return from >= to || stream->topic > RF_TOPIC_EVENTS ||
           (stream->topic == RF_TOPIC_DESIRED && to <= admitted_end(store)) ||
           bad_record(store, stream, from, "is missing", err);
}

bool rf_store_scan(rf_store *store, const rf_stream *stream, int64_t end, rf_store_visitor *visit,
                   void *context, rf_error *err) {
    RF_SCRATCH(arena);
    int64_t next = stream->position;
    sqlite3_stmt *rows = start_range(store, RF_SQL_SCAN, stream, next, end);
    bool sound = true, more = true;
    while (sound && more && rf_db_step(store, rows) == SQLITE_ROW) {
        rf_record record = {.topic = stream->topic,
                            .partition = stream->partition,
                            .offset = sqlite3_column_int64(rows, ID) & RF_LAST_OFFSET,
                            .key = column(rows, KEY),
                            .value = column(rows, VALUE)};
        if (sqlite3_column_int(rows, SOUND) &&
            rf_headers_unpack(&arena, column(rows, HEADERS), &record))
            sound = may_skip(store, stream, next, record.offset, err);
        else
            sound = bad_record(store, stream, record.offset, "fails its checksum", err);
        next = record.offset + 1;
        more = sound && visit(context, &record);
    }
    return rf_db_finish(store, rows, err) && sound &&
           (!more || may_skip(store, stream, next, end, err));
}

static bool insert(rf_store *store, const rf_record *record, int64_t now, rf_error *err) {
    RF_SCRATCH(arena);
    sqlite3_stmt *row =
        start(store, record->topic == RF_TOPIC_STATUS ? RF_SQL_REPLACE : RF_SQL_INSERT,
              record_id(record->topic, record->partition, record->offset), now);
    const rf_bytes blobs[] = {record->key, rf_headers_pack(&arena, record), record->value};
    for (size_t i = 0; i < RF_COUNT(blobs); i++)
        sqlite3_bind_blob(row, 3 + (int)i, blobs[i].data, (int)blobs[i].size, SQLITE_STATIC);
    return execute(store, row, err);
}

static bool set_head(rf_store *store, rf_topic topic, int32_t partition, int64_t next,
                     rf_error *err) {
    return execute(store, start(store, RF_SQL_SET_HEAD, stream_number(topic, partition), next),
                   err);
}

static bool write_stream(rf_store *store, rf_stream *stream, int64_t now, rf_error *err) {
    int64_t next = 0;
    if (!head_of(store, stream, &next, err))
        return false;
    for (rf_pending_append *append; (append = rf_stream_take(stream));) {
        append->record.offset = next++;
        if (!insert(store, &append->record, now, err))
            return false;
    }
    return set_head(store, stream->topic, stream->partition, next, err);
}

bool rf_store_put(rf_store *store, const rf_record *record, rf_error *err) {
    return insert(store, record, 0, err) &&
           set_head(store, record->topic, record->partition, record->offset + 1, err);
}

bool rf_store_commit(rf_store *store, rf_streams *streams, int64_t now, rf_error *err) {
    bool written = still_there(store, err) && rf_db_begin(store, err);
    for (size_t i = 0; written && i < streams->count; i++)
        written = !streams->all[i].unsent || write_stream(store, &streams->all[i], now, err);
    return rf_db_end(store, written, err);
}

bool rf_store_has_space(rf_store *store, size_t size) {
    RF_SCRATCH(arena);
    rf_error ignored;
    return rf_db_run(
        store,
        rf_format(&arena, "UPDATE log SET ballast = zeroblob(%zu); UPDATE log SET ballast = NULL",
                  size),
        &ignored);
}

// Deletes one batch of old records, and returns whether more may be due. A failure only delays
// trimming.
static bool trim_set(rf_store *store, rf_topic topic, int64_t before) {
    rf_error ignored;
    const rf_stream stream = {.topic = topic};
    int64_t first = 0, time = RF_NEVER;
    if (!oldest(store, &stream, &first, &time, &ignored) || time >= before)
        return false;
    int64_t end = topic == RF_TOPIC_DESIRED ? admitted_end(store) : RF_LAST_OFFSET;
    if (end <= first)
        return false;
    sqlite3_stmt *trim = start_range(store, RF_SQL_TRIM, &stream, first,
                                     end - first > TRIM_BATCH ? first + TRIM_BATCH : end);
    sqlite3_bind_int64(trim, 3, before);
    return execute(store, trim, &ignored) && sqlite3_changes(store->db) == TRIM_BATCH;
}

bool rf_store_trim(rf_store *store, int64_t before) {
    bool more = trim_set(store, RF_TOPIC_DESIRED, before);
    return trim_set(store, RF_TOPIC_REJECTED, before) || more;
}
