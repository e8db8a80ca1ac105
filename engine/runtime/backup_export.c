// Writes the journal to an export file.
#include "engine/runtime/backup.h"

#include "engine/runtime/scan.h"
#include "refold/export.h"

enum { MOST_ROUNDS = 20 };

typedef struct {
    rf_codec *codec;
    rf_state *state;
    rf_export_writer *writer;
    int64_t *needed; // by partition: the furthest offset that any copied event refers to
    size_t events;
    void (*warn)(const char *line);
} exporter;

static bool copy(void *context, const rf_record *record, rf_error *err) {
    RF_SCRATCH(scratch);
    exporter *e = context;
    rf_event event;
    if (!rf_record_fold(e->codec, &scratch, e->state, record, &event, err))
        return false;
    size_t count = 0;
    const rf_position *positions = rf_event_positions(&event, &count);
    for (size_t i = 0; i < count; i++) {
        const rf_position *at = &positions[i];
        if (at->partition >= 0 && at->partition < e->state->partition_count &&
            at->offset > e->needed[at->partition])
            e->needed[at->partition] = at->offset;
    }
    e->events++;
    return rf_export_add(e->writer, record, &event, err);
}

// A partition whose copy ends before an offset that some copied event refers to; or -1.
static int32_t short_partition(const exporter *e) {
    for (int32_t i = 0; i < e->state->partition_count; i++)
        if (e->state->partitions[i].next < e->needed[i])
            return i;
    return -1;
}

// Workers may be appending, so an `Admitted` event can be copied before the requests that it covers
// in other partitions. Further rounds copy those.
static bool copy_all(exporter *e, rf_log *log, rf_error *err) {
    RF_SCRATCH(scratch);
    if (!rf_scan(log, copy, e, err))
        return false;
    for (int round = 0; round < MOST_ROUNDS && short_partition(e) >= 0; round++)
        if (!rf_scan_more(log, copy, e, err))
            return false;
    if (short_partition(e) >= 0)
        e->warn(rf_format(&scratch,
                          "partition %d ends before events that others refer to; "
                          "`refold replay --verify` tells whether the journal has lost them",
                          short_partition(e)));
    return true;
}

bool rf_export_journal(rf_arena *arena, rf_log *log, const char *path,
                       void (*warn)(const char *line), rf_backup_summary *summary, rf_error *err) {
    exporter e = {.warn = warn,
                  .codec = rf_codec_new(err),
                  .state = rf_state_new(log->partitions),
                  .needed = RF_NEW(arena, int64_t, (size_t)log->partitions)};
    e.writer = e.codec ? rf_export_begin(path, log->partitions, err) : NULL;
    const char *digest =
        e.writer && copy_all(&e, log, err) ? rf_state_digest(arena, e.state) : NULL;
    bool written = digest && rf_export_finish(e.writer, digest, err);
    *summary = (rf_backup_summary){path, e.events, digest};
    rf_export_free(e.writer);
    rf_state_free(e.state);
    rf_codec_free(e.codec);
    return written;
}
