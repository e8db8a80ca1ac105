// Exports: the journal as one Avro container file, in the format that docs/reference/log.md
// describes. To read an export, pass its path to rf_log_open.
#ifndef REFOLD_EXPORT_H
#define REFOLD_EXPORT_H

#include "refold/event.h"
#include "refold/log.h"

#define RF_EXPORT_SUFFIX ".avro"

typedef struct rf_export_writer rf_export_writer;

// Starts writing to a temporary file beside `path`. The file gets its real name only once the
// export is complete and durable.
rf_export_writer *rf_export_begin(const char *path, int32_t partitions, rf_error *err);
// `event` must be what rf_event_decode returned for the record.
RF_MUST_CHECK bool rf_export_add(rf_export_writer *writer, const rf_record *record,
                                 const rf_event *event, rf_error *err);
// `digest` is rf_state_digest after all the records.
RF_MUST_CHECK bool rf_export_finish(rf_export_writer *writer, const char *digest, rf_error *err);
void rf_export_free(rf_export_writer *writer); // removes an unfinished file; accepts NULL

typedef struct {
    const char *digest, *checksum;
} rf_export_hashes;

// The state digest and the file checksum in an open export's header. They are valid until the log
// is closed. NULL if the log is not an export.
const rf_export_hashes *rf_export_hashes_of(const rf_log *log);
// Opens a second reader of an open export, for another thread. Close it before the original.
rf_log *rf_export_share(const rf_log *log, rf_error *err);

#endif
