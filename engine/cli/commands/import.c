// Makes a log from an export. Nothing is made until the export has folded to its digest, and an
// import that was cut short goes on where it stopped.
#include "engine/cli/output.h"
#include "engine/cli/request.h"
#include "engine/runtime/runtime.h"
#include "engine/runtime/scan.h"
#include "refold/export.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { WINDOW_BYTES = 8 << 20, RECORD_OVERHEAD = 200, MOST_GAPS = 1000000 };
#define APPEND_PATIENCE RF_MINUTE

typedef struct {
    int64_t end;     // in the export
    int64_t visited; // the offset that this pass over the export gives next
    int64_t held;    // the new log's next offset, as acknowledged
    int64_t last;    // the last offset below `end` that it had at the start
    rf_buf last_value;
} share;

typedef struct importer {
    const cli_args *args;
    rf_log *source, *target;
    const rf_export_seal *seal;
    rf_codec *codec;
    rf_state *state; // during a fold
    share *shares;
    rf_bytes created;
    int64_t events;
    cli_visitor *each_offset;
    bool in_zero; // whether this pass is for partition 0, or for the others
    size_t unanswered, window;
    bool drained;
    rf_error failure;
} importer;

static bool fold_record(void *context, const rf_record *record, rf_error *err) {
    RF_SCRATCH(scratch);
    importer *it = context;
    rf_event event;
    return record->offset >= it->shares[record->partition].end ||
           cli_fold(it->codec, &scratch, it->state, record, &event, err);
}

static bool has_the_digest(importer *it, rf_log *log, cli_visitor *visit, rf_error *err) {
    it->state = rf_state_new(log->partitions);
    bool read = cli_scan(log, visit, it, err) || rf_wrap(err, "%s", log->name);
    const char *digest = rf_state_digest(it->args->arena, it->state);
    rf_state_free(it->state);
    return read && (rf_eq(digest, it->seal->digest) ||
                    rf_fail(err, RF_FATAL,
                            "%s folds to the digest %s, and the export records %s; use another "
                            "copy, and the release that wrote it",
                            log->name, digest, it->seal->digest));
}

static bool fold_source(void *context, const rf_record *record, rf_error *err) {
    importer *it = context;
    if (record->partition == 0 && record->offset == 0)
        it->created = (rf_bytes){rf_memdup(it->args->arena, record->value.data, record->value.size),
                                 record->value.size};
    it->events++;
    return fold_record(context, record, err);
}

static bool check_source(importer *it, rf_error *err) {
    int64_t first = 0, offsets = 0;
    for (int32_t i = 0; i < it->source->partitions; i++) {
        if (!it->source->ops->ends(it->source, RF_TOPIC_EVENTS, i, &first, &it->shares[i].end, err))
            return false;
        offsets += it->shares[i].end;
    }
    return has_the_digest(it, it->source, fold_source, err) &&
           (offsets - it->events <= it->events + MOST_GAPS ||
            rf_fail(err, RF_BAD_INPUT, "%s skips %" PRId64 " offsets, which is too many to fill",
                    it->source->name, offsets - it->events));
}

static bool is_taken(const importer *it, rf_error *err) {
    return rf_fail(err, RF_BAD_INPUT,
                   "%s holds a log already; name a new folder or prefix with --log, and don't run "
                   "`refold init` on it",
                   it->target->name);
}

static bool survey(void *context, const rf_record *record, rf_error *err) {
    RF_SCRATCH(scratch);
    importer *it = context;
    share *s = &it->shares[record->partition];
    s->held = record->offset + 1;
    if (record->offset < s->end) {
        s->last = record->offset;
        s->last_value.arena = it->args->arena;
        s->last_value.size = 0;
        rf_buf_add(&s->last_value, record->value.data, record->value.size);
        return true;
    }
    rf_event event;
    return (record->offset == s->end && cli_decode(it->codec, &scratch, record, &event, err) &&
            event.type == RF_MOVED && rf_eq(event.sent_from, it->seal->checksum)) ||
           is_taken(it, err);
}

// Kafka can't skip an offset, so a gap gets copies of `Created`, which the fold voids.
static bool fill_gap(void *context, const rf_record *record, rf_error *err) {
    importer *it = context;
    share *s = &it->shares[record->partition];
    rf_record filler = {.partition = record->partition, .value = it->created};
    while ((filler.offset = s->visited++) < record->offset)
        if (!it->each_offset(it, &filler, err))
            return false;
    return it->each_offset(it, record, err);
}

static bool visit_offsets(importer *it, cli_visitor *visit, rf_error *err) {
    for (int32_t i = 0; i < it->source->partitions; i++)
        it->shares[i].visited = 0;
    it->each_offset = visit;
    return cli_scan(it->source, fill_gap, it, err);
}

static bool compare_last(void *context, const rf_record *record, rf_error *err) {
    importer *it = context;
    const share *s = &it->shares[record->partition];
    return record->offset != s->last ||
           (record->value.size == s->last_value.size &&
            memcmp(record->value.data, s->last_value.data, record->value.size) == 0) ||
           is_taken(it, err);
}

// Requests that were left on P.desired would all be admitted again after `Moved`.
static bool check_target(importer *it, rf_error *err) {
    rf_log *log = it->target;
    int64_t first = 0, next = 0;
    if (!log->ops->ends(log, RF_TOPIC_DESIRED, 0, &first, &next, err))
        return false;
    if (next || log->partitions != it->source->partitions)
        return is_taken(it, err);
    if (!cli_scan(log, survey, it, err) || !visit_offsets(it, compare_last, err))
        return false;
    for (int32_t i = 0; i < log->partitions; i++)
        log->ops->read(log, RF_TOPIC_EVENTS, i, RF_NONE);
    return true;
}

static void on_appended(void *context, void *cookie, int64_t offset, const rf_error *err) {
    importer *it = context;
    share *s = cookie;
    if (err && !it->failure.code)
        rf_fail(&it->failure, RF_UNAVAILABLE, "%s; then import again", err->text);
    else if (offset != s->held++ && !it->failure.code)
        rf_fail(&it->failure, RF_FATAL,
                "something else is writing to %s; stop it, and import under a new name",
                it->target->name);
    it->drained = --it->unanswered == 0;
}

static bool drain(importer *it, rf_error *err) {
    const rf_log_sink sink = {.context = it, .appended = on_appended};
    int64_t deadline = cli_now() + APPEND_PATIENCE;
    it->window = 0;
    for (it->drained = !it->unanswered; !it->drained;) {
        if (cli_now() > deadline)
            return rf_fail(err, RF_UNAVAILABLE,
                           "%s is not acknowledging appends; check it, then import again",
                           it->target->name);
        if (!cli_scan_step(it->target, &sink, &it->drained, err))
            return false;
    }
    return !it->failure.code || rf_fail(err, it->failure.code, "%s", it->failure.text);
}

static bool append(importer *it, int32_t partition, const char *key, rf_bytes value,
                   rf_error *err) {
    rf_record record = {RF_TOPIC_EVENTS, partition, .key = rf_bytes_of(key), .value = value};
    it->target->ops->append(it->target, &record, &it->shares[partition]);
    it->unanswered++;
    it->window += value.size + RECORD_OVERHEAD;
    return it->window < WINDOW_BYTES || drain(it, err);
}

static bool copy(void *context, const rf_record *record, rf_error *err) {
    RF_SCRATCH(scratch);
    importer *it = context;
    rf_event event;
    if ((record->partition == 0) != it->in_zero ||
        record->offset <= it->shares[record->partition].last)
        return true;
    return cli_decode(it->codec, &scratch, record, &event, err) &&
           append(it, record->partition, rf_event_key(&event), record->value, err);
}

static bool mark_moved(importer *it, int32_t from, int32_t to, rf_error *err) {
    rf_event moved = {.type = RF_MOVED,
                      .time = cli_now(),
                      .actor = cli_actor(it->args),
                      .sent_from = it->seal->checksum};
    rf_bytes value;
    if (!rf_event_encode(it->codec, it->args->arena, &moved, &value, err))
        return false;
    for (int32_t i = from; i < to; i++)
        if (it->shares[i].held == it->shares[i].end && !append(it, i, "", value, err))
            return false;
    return drain(it, err);
}

// Partition 0 is copied first and marked last. In between, its markers speak of requests that
// P.desired lacks, which stops a worker that starts too soon.
static bool move(importer *it, rf_error *err) {
    it->in_zero = true;
    if (!visit_offsets(it, copy, err) || !drain(it, err))
        return false;
    it->in_zero = false;
    return visit_offsets(it, copy, err) && drain(it, err) &&
           has_the_digest(it, it->target, fold_record, err) &&
           mark_moved(it, 1, it->source->partitions, err) && mark_moved(it, 0, 1, err);
}

static bool import(importer *it, rf_error *err) {
    it->seal = rf_export_seal_of(it->source);
    it->shares = RF_NEW(it->args->arena, share, (size_t)it->source->partitions);
    it->codec = rf_codec_new(err);
    if (!it->codec || !check_source(it, err))
        return false;
    rf_log_options options = cli_log_options(it->args, RF_LOG_INIT);
    options.partitions = it->source->partitions;
    options.created = it->created;
    it->target = rf_log_open(&options, err);
    return it->target && check_target(it, err) && move(it, err);
}

cli_status cli_import(const cli_args *args) {
    const char *path = rf_str(rf_item(args->operands, 0));
    if (rf_count(args->operands) != 1 || !rf_ends(path, RF_EXPORT_SUFFIX) || strstr(path, "://"))
        return cli_misuse(args, "name one file, ending in " RF_EXPORT_SUFFIX);
    rf_error err;
    importer it = {.args = args, .source = rf_log_open(&(rf_log_options){.location = path}, &err)};
    if (!it.source)
        return cli_report(&err);
    bool imported = import(&it, &err);
    if (imported)
        cli_result("%s: %s, digest %s", it.target->name,
                   cli_counted(args->arena, (size_t)it.events, "event"), it.seal->digest);
    if (it.target)
        it.target->ops->close(it.target);
    it.source->ops->close(it.source);
    rf_codec_free(it.codec);
    return imported ? CLI_DONE : cli_report(&err);
}
