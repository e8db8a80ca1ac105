// What the two halves of a store share. database.c opens the file and knows its layouts; store.c
// reads and writes its records.
#ifndef ADAPTERS_LOG_EMBEDDED_DATABASE_H
#define ADAPTERS_LOG_EMBEDDED_DATABASE_H

#include "adapters/log/embedded/store.h"

#include <sqlite3.h>
#include <sys/types.h>

// A record's id is its topic, partition and offset in one number, so a partition is one range of
// the table's own b-tree.
enum { RF_OFFSET_BITS = 48, RF_PARTITION_BITS = 10 };
#define RF_LAST_OFFSET ((INT64_C(1) << RF_OFFSET_BITS) - 1)

typedef enum {
    RF_SQL_HEADS,
    RF_SQL_HEAD,
    RF_SQL_SET_HEAD,
    RF_SQL_INSERT,
    RF_SQL_REPLACE,
    RF_SQL_SCAN,
    RF_SQL_FIRST,
    RF_SQL_BACKWARDS,
    RF_SQL_TRIM,
    RF_SQL_QUERIES
} rf_sql_query;

struct rf_store {
    rf_arena arena;
    const char *name, *path;
    sqlite3 *db;
    sqlite3_stmt *statements[RF_SQL_QUERIES];
    bool has_checksums;
    int32_t partitions;
    ino_t inode;
    int cause; // errno after the last call to SQLite, which forgets it when it rolls back
};

// database.c
bool rf_db_damaged(const rf_store *store, const char *how, rf_error *err);
bool rf_db_run(rf_store *store, const char *sql, rf_error *err);
int rf_db_step(rf_store *store, sqlite3_stmt *statement);
// Ends a statement, and tells whether its steps went well.
bool rf_db_finish(rf_store *store, sqlite3_stmt *statement, rf_error *err);
// Starts a write transaction. Rechecks an old file's layout, since another process may upgrade it.
bool rf_db_begin(rf_store *store, rf_error *err);
// Commits the transaction if `written` is true, and otherwise rolls it back.
bool rf_db_end(rf_store *store, bool written, rf_error *err);

// store.c
// Makes the record the last of its partition.
bool rf_store_put(rf_store *store, const rf_record *record, rf_error *err);

#endif
