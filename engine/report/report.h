// `replay --html`: the journal as one self-contained page. Each event is stored with the state that
// the fold gave its resource, so the page's script never has to fold.
#ifndef ENGINE_REPORT_REPORT_H
#define ENGINE_REPORT_REPORT_H

#include "refold/worker.h"

// Set the catalog and zero the rest.
typedef struct {
    const rf_catalog *catalog;

    rf_arena arena;
    rf_map lanes, texts;
    rf_buf lanes_json, texts_json,
        frames_json; // each holds a JSON list's items, without the brackets
} rf_report;

// The hooks that collect the events. They must see the journal from its start, so use no snapshot.
rf_worker_hooks rf_report_hooks(rf_report *report);
// What the page's script reads, as JSON. model.js describes it.
const char *rf_report_data(rf_arena *arena, const rf_report *report, rf_state *state);
// Replaces the file at `path` with the page.
RF_MUST_CHECK bool rf_report_write(const rf_report *report, rf_state *state, const char *path,
                                   rf_error *err);
void rf_report_free(rf_report *report);

#endif
