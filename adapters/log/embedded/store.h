// The embedded log's SQLite database. The caller holds the folder's write lock around every call
// that writes, and around opening and closing a store that may write.
#ifndef ADAPTERS_LOG_EMBEDDED_STORE_H
#define ADAPTERS_LOG_EMBEDDED_STORE_H

#include "adapters/log/common/streams.h"

typedef struct rf_store rf_store;

// Unless the mode is RF_LOG_READ, makes the database if there is none. Borrows `name`.
rf_store *rf_store_open(const rf_log_options *options, const char *name, rf_error *err);
void rf_store_close(rf_store *store);
int32_t rf_store_partitions(const rf_store *store);

// Fills `heads` with the end offset of each stream in streams->all.
RF_MUST_CHECK bool rf_store_heads(rf_store *store, rf_streams *streams, int64_t *heads,
                                  rf_error *err);
RF_MUST_CHECK bool rf_store_ends(rf_store *store, const rf_stream *stream, int64_t *first,
                                 int64_t *next, rf_error *err);

// Visits the records from the stream's position up to `end`, while the visitor returns true. A
// damaged or missing record is RF_FATAL.
typedef bool rf_store_visitor(void *context, const rf_record *record);
RF_MUST_CHECK bool rf_store_scan(rf_store *store, const rf_stream *stream, int64_t end,
                                 rf_store_visitor *visit, void *context, rf_error *err);

// Adds checksums to a database that release 0.1 made, in one transaction. That release can't write
// to the database afterwards, so its worker must have stopped.
RF_MUST_CHECK bool rf_store_upgrade(rf_store *store, rf_error *err);
// Takes every unsent append, gives it its offset, and makes them all durable at once.
RF_MUST_CHECK bool rf_store_commit(rf_store *store, rf_streams *streams, int64_t now,
                                   rf_error *err);
// Whether this many bytes could be written now.
bool rf_store_has_space(rf_store *store, size_t size);
// Deletes a batch of the rejections and admitted requests that are older than `before`. True if
// more may be left.
bool rf_store_trim(rf_store *store, int64_t before);

#endif
