// Copies the journal to an Avro file, and makes a new log from such a file.
#ifndef ENGINE_RUNTIME_BACKUP_H
#define ENGINE_RUNTIME_BACKUP_H

#include "refold/log.h"

// The strings are in the caller's arena.
typedef struct {
    const char *destination; // the file's path, or the new log's name
    size_t events;
    const char *digest;
} rf_backup_summary;

// Workers may keep appending meanwhile. `warn` is told if the copy lacks events that others refer
// to.
RF_MUST_CHECK bool rf_export_journal(rf_arena *arena, rf_log *log, const char *path,
                                     void (*warn)(const char *line), rf_backup_summary *summary,
                                     rf_error *err);
// Makes the log that `target` describes, with the file's number of partitions. Nothing is made
// until the file has folded to its recorded digest, and an import that was cut short continues
// where it stopped. The `Moved` events name `actor`.
RF_MUST_CHECK bool rf_import_journal(rf_arena *arena, const char *path,
                                     const rf_log_options *target, const char *actor,
                                     rf_backup_summary *summary, rf_error *err);

#endif
