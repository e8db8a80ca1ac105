// The journal as one Avro container file. docs/reference/log.md gives the format. rf_log_open reads
// it.
#ifndef REFOLD_EXPORT_H
#define REFOLD_EXPORT_H

#include "refold/event.h"
#include "refold/log.h"

#define RF_EXPORT_SUFFIX ".avro"

typedef struct rf_export_writer rf_export_writer;

// Writes beside `path`, which appears only once the export is whole and durable.
rf_export_writer *rf_export_begin(const char *path, int32_t partitions, rf_error *err);
// The record must be one that rf_event_decode accepts, and gives as `event`.
RF_MUST_CHECK bool rf_export_add(rf_export_writer *writer, const rf_record *record,
                                 const rf_event *event, rf_error *err);
// `digest` is rf_state_digest after all the records.
RF_MUST_CHECK bool rf_export_finish(rf_export_writer *writer, const char *digest, rf_error *err);
void rf_export_free(rf_export_writer *writer); // removes an unfinished file; accepts NULL

typedef struct {
    const char *digest, *checksum;
} rf_export_seal;

// What an export says of itself, for as long as it is open. NULL for any other log.
const rf_export_seal *rf_export_seal_of(const rf_log *log);
// Another reader of an open export, for another thread. Close it first.
rf_log *rf_export_share(const rf_log *log, rf_error *err);

#endif
