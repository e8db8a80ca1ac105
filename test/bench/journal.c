// Makes a large journal from a small real one, by repeating each resource's events under new names.
//
//   journal SEED.avro RESOURCES OUT.avro
//
// The seed's resources are converged, use no others, and have SERIAL in their names.
#include "engine/runtime/scan.h"
#include "refold/export.h"
#include "test/support/event_offsets.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define SERIAL "0000000"
enum { DIGITS = sizeof SERIAL - 1, MOST_STEPS = 64, COPIES_PER_APPLY = 250 };

typedef struct {
    rf_bytes value;
    rf_event event;
    int64_t offset;
    const char *random_id;            // the end of the id that the cloud chose, or NULL
    int64_t copies[COPIES_PER_APPLY]; // their offsets
} step;

typedef struct {
    rf_arena arena;
    rf_codec *codec;
    rf_event created;
    step steps[MOST_STEPS];
    size_t step_count, resources;
    rf_state *state;
    rf_export_writer *writer;
    int64_t sources;
} maker;

static bool learn(void *context, const rf_record *record, rf_error *err) {
    maker *m = context;
    rf_event event;
    if (!rf_record_decode(m->codec, &m->arena, record, &event, err))
        return false;
    if (event.type == RF_CREATED)
        m->created = event;
    if (rf_blank(event.resource))
        return true;
    if (m->step_count == MOST_STEPS)
        return rf_fail(err, RF_BAD_INPUT, "the seed has too many events");
    m->resources += event.type == RF_APPLIED;
    const char *id = rf_event_identity(&event)->id;
    m->steps[m->step_count++] = (step){
        .value = {rf_memdup(&m->arena, record->value.data, record->value.size), record->value.size},
        .event = event,
        .offset = record->offset,
        .random_id = id && strlen(id) > DIGITS ? id + strlen(id) - DIGITS : NULL};
    return true;
}

static bool append(maker *m, int32_t partition, const rf_event *event, rf_error *err) {
    RF_SCRATCH(scratch);
    rf_record record = {RF_TOPIC_EVENTS, partition, .offset = m->state->partitions[partition].next};
    rf_verdict verdict;
    return rf_event_encode(m->codec, &scratch, event, &record.value, err) &&
           rf_fold(m->state, partition, record.offset, event, &verdict, err) &&
           (verdict.accepted || rf_fail(err, RF_FATAL, "a copy is void: %s", verdict.why_void)) &&
           rf_export_add(m->writer, &record, event, err);
}

static void replace(char *bytes, size_t size, const char *old, const char *digits) {
    for (char *at = bytes; old && (at = memmem(at, size - (size_t)(at - bytes), old, DIGITS));
         at += DIGITS)
        memcpy(at, digits, DIGITS);
}

static const step *step_at(const maker *m, const step *of, int64_t offset) {
    for (const step *s = m->steps; s < m->steps + m->step_count; s++)
        if (s->offset == offset && s->event.type != RF_CLAIMED &&
            rf_eq(s->event.resource, of->event.resource))
            return s;
    return NULL;
}

static void move_offsets(const maker *m, rf_arena *arena, const step *s, size_t copy,
                         rf_event *event) {
    const step *create = step_at(m, s, rf_event_object(event));
    event_offsets own = offsets_of(event);
    int64_t *offsets[] = {&event->uid, &event->basis, own.object, own.intent, own.attempt};
    for (size_t i = 0; i < RF_COUNT(offsets); i++) {
        const step *meant = offsets[i] ? step_at(m, s, *offsets[i]) : NULL;
        if (meant)
            *offsets[i] = meant->copies[copy];
    }
    if (event->type != RF_OBSERVED)
        return;
    rf_owner_tags *owner_tags = &event->observed.observation.owner_tags;
    if (!create || rf_blank(owner_tags->token))
        return;
    int32_t home = rf_partition_of(event->resource, m->state->partition_count);
    owner_tags->token = rf_token(arena, owner_tags->log, home, event->observed.object,
                                 create->event.intended.nonce);
    owner_tags->uid = rf_uid_text(arena, home, event->uid);
}

static bool repeat(maker *m, step *s, size_t number, rf_error *err) {
    RF_SCRATCH(scratch);
    const char *digits = rf_format(&scratch, "%07zu", number);
    char *bytes = rf_memdup(&scratch, s->value.data, s->value.size);
    replace(bytes, s->value.size, rf_eq(s->random_id, SERIAL) ? NULL : s->random_id, digits);
    replace(bytes, s->value.size, SERIAL, digits);
    rf_event event;
    if (!rf_event_decode(m->codec, &scratch, (rf_bytes){bytes, s->value.size}, &event, err))
        return false;
    move_offsets(m, &scratch, s, number % COPIES_PER_APPLY, &event);
    event.source = event.type == RF_APPLIED ? m->sources++ : 0;
    int32_t partition = rf_partition_of(rf_event_key(&event), m->state->partition_count);
    s->copies[number % COPIES_PER_APPLY] = m->state->partitions[partition].next;
    return append(m, partition, &event, err);
}

static bool repeat_all(maker *m, bool requests, size_t from, size_t to, rf_error *err) {
    for (step *s = m->steps; s < m->steps + m->step_count; s++)
        for (size_t number = from; (s->event.type == RF_APPLIED) == requests && number < to;)
            if (!repeat(m, s, number++, err))
                return false;
    return true;
}

static bool admit(maker *m, rf_error *err) {
    rf_position ends[RF_MOST_PARTITIONS];
    for (int32_t i = 0; i < m->state->partition_count; i++)
        ends[i] = (rf_position){i, m->state->partitions[i].next, ""};
    rf_event marker = {RF_ADMITTED, .time = m->created.time, .source = m->sources - 1,
                       .admitted.positions = ends,
                       .admitted.position_count = (size_t)m->state->partition_count};
    return append(m, 0, &marker, err);
}

static bool make(maker *m, size_t copies, rf_error *err) {
    for (int32_t i = 0; i < m->state->partition_count; i++)
        if (!append(m, i, &m->created, err))
            return false;
    for (size_t from = 0, to = 0; from < copies; from = to) {
        to = from + COPIES_PER_APPLY < copies ? from + COPIES_PER_APPLY : copies;
        if (!repeat_all(m, true, from, to, err) || !admit(m, err) ||
            !repeat_all(m, false, from, to, err))
            return false;
    }
    return rf_export_finish(m->writer, rf_state_digest(&m->arena, m->state), err);
}

int main(int argc, char **argv) {
    static maker m;
    rf_error err = {.text = "usage: journal SEED.avro RESOURCES OUT.avro"};
    rf_log *seed = argc == 4 ? rf_log_open(&(rf_log_options){.location = argv[1]}, &err) : NULL;
    if (seed && (m.codec = rf_codec_new(&err)) && rf_scan(seed, learn, &m, &err) && m.resources &&
        (m.writer = rf_export_begin(argv[3], seed->partitions, &err))) {
        m.state = rf_state_new(seed->partitions);
        if (make(&m, strtoul(argv[2], NULL, 10) / m.resources, &err))
            return 0;
    }
    (void)fprintf(stderr, "%s\n", err.text);
    return 1;
}
