// Makes a log from an export file. Each event keeps its offset, since events refer to each other by
// offset.
#include "engine/runtime/backup.h"

#include "engine/runtime/scan.h"
#include "engine/runtime/system.h"
#include "refold/export.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { WINDOW_BYTES = 8 << 20, RECORD_OVERHEAD = 200, MOST_GAPS = 1000000 };
#define APPEND_PATIENCE RF_MINUTE

typedef struct {
    int64_t end;     // the offset after the export's last record
    int64_t visited; // the next offset of the present pass over the export
    int64_t held;    // the offset after the new log's last acknowledged record
    int64_t last;    // the last offset below `end` that the new log had before this import
    rf_buf last_value;
} partition_copy;

typedef struct importer {
    rf_arena *arena;
    const char *actor;
    rf_log *source, *target;
    const rf_export_hashes *hashes;
    rf_codec *codec;
    rf_state *state; // during a fold
    partition_copy *copies;
    rf_value *teams;  // an object, whose keys are the names of the export's Teams
    rf_bytes created; // the export's first record
    int64_t events;
    rf_record_visitor *each_offset;
    bool in_zero;      // the present pass copies partition 0; otherwise all the others
    size_t unanswered; // appends
    size_t window;     // bytes appended since the last drain
    int64_t append_deadline;
    rf_error failure;
} importer;

static bool fold_record(void *context, const rf_record *record, rf_error *err) {
    RF_SCRATCH(scratch);
    importer *im = context;
    rf_event event;
    return record->offset >= im->copies[record->partition].end ||
           rf_record_fold(im->codec, &scratch, im->state, record, &event, err);
}

static bool check_digest(importer *im, rf_log *log, rf_record_visitor *visit, rf_error *err) {
    im->state = rf_state_new(log->partitions);
    bool read = rf_scan(log, visit, im, err) || rf_wrap(err, "%s", log->name);
    const char *digest = rf_state_digest(im->arena, im->state);
    size_t cursor = 0;
    for (const rf_resource *team; (team = rf_map_next(&im->state->teams, &cursor));)
        if (rf_exists(team))
            rf_set(im->arena, im->teams, rf_strdup(im->arena, strchr(team->key, '/') + 1),
                   rf_null());
    rf_state_free(im->state);
    return read && (rf_eq(digest, im->hashes->digest) ||
                    rf_fail(err, RF_FATAL,
                            "%s folds to the digest %s, and the export records %s; use another "
                            "copy, and the release that wrote it",
                            log->name, digest, im->hashes->digest));
}

static bool fold_source(void *context, const rf_record *record, rf_error *err) {
    importer *im = context;
    if (record->partition == 0 && record->offset == 0)
        im->created = (rf_bytes){rf_memdup(im->arena, record->value.data, record->value.size),
                                 record->value.size};
    im->events++;
    return fold_record(context, record, err);
}

static bool check_source(importer *im, rf_error *err) {
    int64_t first = 0, offsets = 0;
    for (int32_t i = 0; i < im->source->partitions; i++) {
        if (!im->source->ops->ends(im->source, RF_TOPIC_EVENTS, i, &first, &im->copies[i].end, err))
            return false;
        offsets += im->copies[i].end;
    }
    return check_digest(im, im->source, fold_source, err) &&
           (offsets - im->events <= im->events + MOST_GAPS ||
            rf_fail(err, RF_BAD_INPUT, "%s skips %" PRId64 " offsets, which is too many to fill",
                    im->source->name, offsets - im->events));
}

static bool fail_as_taken(const importer *im, rf_error *err) {
    return rf_fail(err, RF_BAD_INPUT,
                   "%s holds a log already; name a new folder or prefix with --log, and don't run "
                   "`refold init` on it",
                   im->target->name);
}

// Notes how far an earlier import got. Past the export's end, the new log may hold only this
// export's `Moved`.
static bool note_existing(void *context, const rf_record *record, rf_error *err) {
    RF_SCRATCH(scratch);
    importer *im = context;
    partition_copy *s = &im->copies[record->partition];
    s->held = record->offset + 1;
    if (record->offset < s->end) {
        s->last = record->offset;
        s->last_value.arena = im->arena;
        s->last_value.size = 0;
        rf_buf_add(&s->last_value, record->value.data, record->value.size);
        return true;
    }
    rf_event event;
    return (record->offset == s->end &&
            rf_record_decode(im->codec, &scratch, record, &event, err) && event.type == RF_MOVED &&
            rf_eq(event.sent_from, im->hashes->checksum)) ||
           fail_as_taken(im, err);
}

// An export's offsets may have gaps, but Kafka can't skip an offset. So a gap is filled with copies
// of `Created`, which the fold ignores.
static bool fill_gap(void *context, const rf_record *record, rf_error *err) {
    importer *im = context;
    partition_copy *s = &im->copies[record->partition];
    rf_record filler = {.partition = record->partition, .value = im->created};
    while ((filler.offset = s->visited++) < record->offset)
        if (!im->each_offset(im, &filler, err))
            return false;
    return im->each_offset(im, record, err);
}

static bool visit_offsets(importer *im, rf_record_visitor *visit, rf_error *err) {
    for (int32_t i = 0; i < im->source->partitions; i++)
        im->copies[i].visited = 0;
    im->each_offset = visit;
    return rf_scan(im->source, fill_gap, im, err);
}

// Checks that the new log's last record in each partition is the export's, so that it really is an
// unfinished import of this file.
static bool compare_last(void *context, const rf_record *record, rf_error *err) {
    importer *im = context;
    const partition_copy *s = &im->copies[record->partition];
    return record->offset != s->last ||
           (record->value.size == s->last_value.size &&
            memcmp(record->value.data, s->last_value.data, record->value.size) == 0) ||
           fail_as_taken(im, err);
}

// The new log must be empty, or an unfinished import of this export. Its P.desired must be empty in
// either case, since any requests there would be admitted after `Moved`.
static bool check_target(importer *im, rf_error *err) {
    rf_log *log = im->target;
    int64_t first = 0, next = 0;
    if (!log->ops->ends(log, RF_TOPIC_DESIRED, 0, &first, &next, err))
        return false;
    if (next || log->partitions != im->source->partitions)
        return fail_as_taken(im, err);
    if (!rf_scan(log, note_existing, im, err) || !visit_offsets(im, compare_last, err))
        return false;
    for (int32_t i = 0; i < log->partitions; i++)
        log->ops->read(log, RF_TOPIC_EVENTS, i, RF_NONE);
    return true;
}

static void on_appended(void *context, void *cookie, int64_t offset, const rf_error *err) {
    importer *im = context;
    partition_copy *s = cookie;
    if (err && !im->failure.code)
        rf_fail(&im->failure, RF_UNAVAILABLE, "%s; then import again", err->text);
    else if (offset != s->held++ && !im->failure.code)
        rf_fail(&im->failure, RF_FATAL,
                "something else is writing to %s; stop it, and import under a new name",
                im->target->name);
    im->unanswered--;
}

static bool is_drained(void *context, rf_turn *turn) {
    const importer *im = context;
    return !im->unanswered || rf_turn_reached(turn, im->append_deadline);
}

// Waits until every append has been acknowledged.
static bool drain(importer *im, rf_error *err) {
    const rf_log_sink sink = {.context = im, .appended = on_appended};
    im->append_deadline = rf_clock_now() + APPEND_PATIENCE;
    im->window = 0;
    if (im->unanswered && !rf_poll_log_until(im->target, &sink, is_drained, im, err))
        return false;
    if (im->unanswered)
        return rf_fail(err, RF_UNAVAILABLE,
                       "%s is not acknowledging appends; check it, then import again",
                       im->target->name);
    return !im->failure.code || rf_fail(err, im->failure.code, "%s", im->failure.text);
}

static bool append(importer *im, int32_t partition, const char *key, rf_bytes value,
                   rf_error *err) {
    rf_record record = {RF_TOPIC_EVENTS, partition, .key = rf_bytes_of(key), .value = value};
    im->target->ops->append(im->target, &record, &im->copies[partition]);
    im->unanswered++;
    im->window += value.size + RECORD_OVERHEAD;
    return im->window < WINDOW_BYTES || drain(im, err);
}

static bool copy(void *context, const rf_record *record, rf_error *err) {
    RF_SCRATCH(scratch);
    importer *im = context;
    rf_event event;
    if ((record->partition == 0) != im->in_zero ||
        record->offset <= im->copies[record->partition].last)
        return true;
    return rf_record_decode(im->codec, &scratch, record, &event, err) &&
           append(im, record->partition, rf_event_key(&event), record->value, err);
}

static bool mark_moved(importer *im, int32_t from, int32_t to, rf_error *err) {
    rf_event moved = {.type = RF_MOVED,
                      .time = rf_clock_now(),
                      .actor = im->actor,
                      .sent_from = im->hashes->checksum};
    rf_bytes value;
    if (!rf_event_encode(im->codec, im->arena, &moved, &value, err))
        return false;
    for (int32_t i = from; i < to; i++)
        if (im->copies[i].held == im->copies[i].end && !append(im, i, "", value, err))
            return false;
    return drain(im, err);
}

// Partition 0 is copied first, and gets its `Moved` event last. In between, its `Admitted` events
// refer to requests that P.desired lacks. A worker that is started too soon notices that, and
// stops.
static bool copy_journal(importer *im, rf_error *err) {
    im->in_zero = true;
    if (!visit_offsets(im, copy, err) || !drain(im, err))
        return false;
    im->in_zero = false;
    return visit_offsets(im, copy, err) && drain(im, err) &&
           check_digest(im, im->target, fold_record, err) &&
           mark_moved(im, 1, im->source->partitions, err) && mark_moved(im, 0, 1, err);
}

static bool make_teams_topics(const importer *im, rf_error *err) {
    rf_log *log = im->target;
    RF_EACH(team, log->ops->check_team ? im->teams : NULL)
        if (!log->ops->check_team(log, team->key, true, err))
            return false;
    return true;
}

static bool import(importer *im, rf_log_options options, rf_error *err) {
    im->hashes = rf_export_hashes_of(im->source);
    im->copies = RF_NEW(im->arena, partition_copy, (size_t)im->source->partitions);
    im->teams = rf_object(im->arena);
    im->codec = rf_codec_new(err);
    if (!im->codec || !check_source(im, err))
        return false;
    options.mode = RF_LOG_INIT;
    options.partitions = im->source->partitions;
    options.created = im->created;
    im->target = rf_log_open(&options, err);
    return im->target && check_target(im, err) && make_teams_topics(im, err) &&
           copy_journal(im, err);
}

bool rf_import_journal(rf_arena *arena, const char *path, const rf_log_options *target,
                       const char *actor, rf_backup_summary *summary, rf_error *err) {
    importer im = {arena, actor, .source = rf_log_open(&(rf_log_options){.location = path}, err)};
    if (!im.source)
        return false;
    bool imported = import(&im, *target, err);
    if (imported)
        *summary = (rf_backup_summary){rf_strdup(arena, im.target->name), (size_t)im.events,
                                       rf_strdup(arena, im.hashes->digest)};
    if (im.target)
        im.target->ops->close(im.target);
    im.source->ops->close(im.source);
    rf_codec_free(im.codec);
    return imported;
}
