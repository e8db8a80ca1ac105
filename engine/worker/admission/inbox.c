// Buffers the records of P.desired, decodes them in order, and assembles them into requests.
#include "engine/worker/admission/inbox.h"

#include "engine/admission/relayed.h"
#include "engine/worker/admission/schemas.h"

#include <inttypes.h>
#include <stdlib.h>

enum { MOST_BUFFERED_BYTES = 16 << 20 };

// A record that is yet to be decoded. While one waits for its schema, all behind it wait too.
typedef struct rf_undecoded {
    struct rf_undecoded *next;
    rf_arena arena;
    rf_record record;
    size_t size;
} undecoded;

static void set_reading(rf_worker *w, rf_inbox *inbox, bool reading) {
    if (reading != inbox->reading)
        w->log->ops->read(w->log, RF_TOPIC_DESIRED, 0, reading ? inbox->next_read : -1);
    w->again |= reading && !inbox->reading;
    inbox->reading = reading;
}

bool rf_inbox_open(rf_worker *w, rf_inbox *inbox) {
    int64_t first = 0, end = 0, next = w->state->admitted + 1;
    rf_error err;
    if (!w->log->ops->ends(w->log, RF_TOPIC_DESIRED, 0, &first, &end, &err)) {
        if (err.code == RF_FATAL)
            w->fatal = err;
        return false;
    }
    if (end < next)
        return rf_fail(&w->fatal, RF_FATAL,
                       "%s: its desired topic ends at offset %" PRId64 ", but %" PRId64
                       " was admitted, so it was truncated or made again; export the journal and "
                       "import it under a new prefix",
                       w->log->name, end, next - 1);
    int64_t start = next - w->state->reread;
    *inbox = (rf_inbox){.began_at = start,
                        .next_read = start,
                        .end_at_start = first < end ? end : 0,
                        .taken = start - 1,
                        .lanes = rf_lanes_new(w->state, start)};
    set_reading(w, inbox, true);
    return true;
}

void rf_inbox_stop(rf_worker *w, rf_inbox *inbox) {
    set_reading(w, inbox, false);
}

static void drop_first(rf_inbox *inbox) {
    undecoded *one = inbox->first;
    inbox->first = one->next;
    inbox->bytes -= one->size;
    rf_arena_free(&one->arena);
    free(one);
}

void rf_inbox_free(rf_inbox *inbox) {
    while (inbox->first)
        drop_first(inbox);
    rf_lanes_free(inbox->lanes);
}

// Warns if records expired before any worker read them. A gap between offsets doesn't prove that,
// since Kafka's transaction markers leave gaps too. A gap before the topic's first offset does.
static void warn_of_expiry(rf_worker *w, const rf_inbox *inbox, const rf_record *record) {
    int64_t first = 0, end = 0, next = inbox->next_read;
    rf_error err;
    if (record->offset > next && (next == inbox->began_at || next == w->state->admitted + 1) &&
        w->log->ops->ends(w->log, RF_TOPIC_DESIRED, 0, &first, &end, &err) && first > next)
        rf_note(w, RF_NOTE_WARNING,
                "%s: %" PRId64 " desired records expired before any worker read them, from "
                "offset %" PRId64 "; have their producers send them again",
                w->log->name, first - next, next);
}

static rf_bytes copy_bytes(undecoded *into, rf_bytes bytes) {
    into->size += bytes.size;
    return bytes.data ? (rf_bytes){rf_strndup(&into->arena, bytes.data, bytes.size), bytes.size}
                      : bytes;
}

static undecoded *copy_of(const rf_record *record) {
    enum { OVERHEAD = 1024 }; // about the least that an arena takes
    undecoded *one = rf_heap_alloc(sizeof *one);
    one->size = OVERHEAD + record->header_count * sizeof(rf_header);
    rf_header *headers = RF_NEW(&one->arena, rf_header, record->header_count);
    for (size_t i = 0; i < record->header_count; i++)
        headers[i] = (rf_header){copy_bytes(one, rf_bytes_of(record->headers[i].name)).data,
                                 copy_bytes(one, record->headers[i].value)};
    one->record = *record;
    one->record.key = (rf_bytes){0};
    one->record.value = copy_bytes(one, record->value);
    one->record.headers = headers;
    return one;
}

void rf_inbox_put(rf_worker *w, rf_inbox *inbox, const rf_record *record) {
    if (!inbox->reading || record->offset < inbox->next_read)
        return;
    warn_of_expiry(w, inbox, record);
    undecoded *one = copy_of(record);
    *(inbox->first ? &inbox->last->next : &inbox->first) = one;
    inbox->last = one;
    inbox->bytes += one->size;
    inbox->next_read = record->offset + 1;
    if (inbox->bytes > MOST_BUFFERED_BYTES)
        set_reading(w, inbox, false);
}

bool rf_inbox_take(rf_worker *w, rf_inbox *inbox, int64_t *wake, rf_batch *batch) {
    bool ended = false;
    while (inbox->first && !ended) {
        RF_SCRATCH(scratch);
        const rf_record *record = &inbox->first->record;
        rf_part part = rf_decode(&scratch, record, NULL);
        rf_schema_question question = {0, part.request.team, record->offset, inbox->next_read};
        if (w->options.registry && rf_request_schema_id(record->value, &question.id)) {
            const rf_writer_schema *schema = rf_schema_for(w, question, wake);
            if (!schema)
                break;
            part = rf_decode(&scratch, record, schema);
        }
        rf_refuse_left_out(&scratch, record, &part);
        ended = rf_lanes_add(inbox->lanes, record, &part, w->now, batch);
        inbox->taken = record->offset;
        drop_first(inbox);
    }
    if (inbox->bytes < MOST_BUFFERED_BYTES / 2)
        set_reading(w, inbox, true);
    return ended;
}

bool rf_inbox_is_drained(const rf_worker *w, const rf_inbox *inbox) {
    // The last offset may be a Kafka transaction's marker, which is never delivered.
    int64_t slack = w->log->embedded ? 0 : 1, oldest = rf_lanes_oldest(inbox->lanes);
    return !inbox->first && inbox->next_read + slack >= inbox->end_at_start &&
           (oldest == RF_NONE || oldest >= inbox->end_at_start);
}
