// Progress on standard error: a live view on a terminal, and elsewhere a line for each change.
#ifndef CLI_PROGRESS_H
#define CLI_PROGRESS_H

#include "engine/runtime/runtime.h"

// The last answer of rf_worker_progress.
typedef struct {
    rf_arena arena;
    rf_progress *items;
    size_t count;
    size_t in_phase[RF_PHASE_DONE + 1];
} cli_snapshot;

typedef struct {
    cli_session *session;
    bool live, colour;
    int64_t started, next_frame;
    int lines_drawn;
    rf_arena arena;
    rf_map last_lines; // by resource
    rf_map troubles;   // by message
} cli_progress;

cli_progress cli_progress_new(cli_session *session);
void cli_progress_free(cli_progress *progress); // also erases the live view

// Tells of an event, if it is a change that a waiting user cares about.
void cli_progress_event(cli_progress *progress, int64_t offset, const rf_event *event,
                        const rf_verdict *verdict);
// Call it after each tick.
void cli_progress_show(cli_progress *progress, const cli_snapshot *snapshot, int64_t *wake);
// Whether a line has given this trouble already.
bool cli_progress_has_told(const cli_progress *progress, const char *message);
// Call it before writing anything else.
void cli_progress_erase(cli_progress *progress);

#endif
