#include "refold/export.h"

#include "engine/cli/output.h"
#include "engine/runtime/runtime.h"
#include "engine/runtime/scan.h"

enum { MOST_ROUNDS = 20 };

typedef struct {
    rf_codec *codec;
    rf_state *state;
    rf_export_writer *writer;
    int64_t *needed; // how far each partition must reach, for what the others say of it
    size_t events;
} exporter;

static bool copy(void *context, const rf_record *record, rf_error *err) {
    RF_SCRATCH(scratch);
    exporter *e = context;
    rf_event event;
    if (!cli_fold(e->codec, &scratch, e->state, record, &event, err))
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

static int32_t short_partition(const exporter *e) {
    for (int32_t i = 0; i < e->state->partition_count; i++)
        if (e->state->partitions[i].next < e->needed[i])
            return i;
    return -1;
}

// Workers may be appending, and a marker is no use without the requests that it covers.
static bool copy_all(exporter *e, rf_log *log, rf_error *err) {
    if (!cli_scan(log, copy, e, err))
        return false;
    for (int round = 0; round < MOST_ROUNDS && short_partition(e) >= 0; round++)
        if (!cli_scan_more(log, copy, e, err))
            return false;
    if (short_partition(e) >= 0)
        cli_say("warning: partition %d ends before events that others refer to; "
                "`refold replay --verify` tells whether the journal has lost them",
                short_partition(e));
    return true;
}

static bool write_export(rf_arena *arena, rf_log *log, const char *path, rf_error *err) {
    exporter e = {.codec = rf_codec_new(err),
                  .state = rf_state_new(log->partitions),
                  .needed = RF_NEW(arena, int64_t, (size_t)log->partitions)};
    e.writer = e.codec ? rf_export_begin(path, log->partitions, err) : NULL;
    const char *digest =
        e.writer && copy_all(&e, log, err) ? rf_state_digest(arena, e.state) : NULL;
    bool written = digest && rf_export_finish(e.writer, digest, err);
    if (written)
        cli_result("%s: %s, digest %s", path, cli_counted(arena, e.events, "event"), digest);
    rf_export_free(e.writer);
    rf_state_free(e.state);
    rf_codec_free(e.codec);
    return written;
}

cli_status cli_export(const cli_args *args) {
    const char *path = rf_str(rf_item(args->operands, 0));
    if (rf_count(args->operands) != 1 || !rf_ends(path, RF_EXPORT_SUFFIX))
        return cli_misuse(args, "name one file, ending in " RF_EXPORT_SUFFIX);
    rf_error err;
    rf_log *log = cli_log_open(args, RF_LOG_READ, &err);
    if (!log)
        return cli_report(&err);
    bool written = write_export(args->arena, log, path, &err);
    log->ops->close(log);
    return written ? CLI_DONE : cli_report(&err);
}
