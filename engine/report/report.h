// The replay page, for `replay --html` and `refold ui`. Each event is stored with the state that
// the fold gave its resource, so the page's script never has to fold.
#ifndef ENGINE_REPORT_REPORT_H
#define ENGINE_REPORT_REPORT_H

#include "refold/worker.h"

// Set the catalog and zero the rest.
typedef struct {
    const rf_catalog *catalog;

    rf_arena arena;
    rf_map lanes, texts;
    struct rf_graph *graph; // made only once an approval on a log with teams needs it
    // The page's data, as JSON values that page/model.js describes. A record refers only to earlier
    // ones and never changes, so a live page asks only for those that it lacks.
    const char **records;
    size_t count, capacity;
} rf_report;

// The hooks that collect the events. They must see the journal from its start, so use no snapshot.
rf_worker_hooks rf_report_hooks(rf_report *report);
// Appends a JSON list of the records from number `first` on. It ends with the record that takes
// `out` past `most` bytes. Returns the number of the next record.
size_t rf_report_records(rf_buf *out, const rf_report *report, size_t first, size_t most);
// A JSON list of [key, the last flags of its `refold approve`], for each resource that awaits
// approval on a log with teams. It is no record, since a later edit of a Team changes it.
const char *rf_report_team_flags(rf_arena *arena, rf_report *report, const rf_state *state);
void rf_report_free(rf_report *report);

// Replaces the file at `path` with a page that holds all its data.
RF_MUST_CHECK bool rf_report_write(rf_report *report, rf_state *state, const char *path,
                                   rf_error *err);
// The page without data, which it asks its server for, and its Content-Security-Policy.
const char *rf_report_live_page(rf_arena *arena, const char **policy);

#endif
