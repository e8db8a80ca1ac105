// Copies a team's record for P.desired, and reads the copy's stamp.
#include "engine/admission/relayed.h"

#include "engine/admission/stages.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#define STAMP "refold-relayed"
#define LEFT_OUT "refold-left-out" // why the copy has no value

// A copy's own headers take less than HEADROOM. Admission reads no more of a header than
// LONGEST_VALUE.
enum { OWN_HEADERS = 3, HEADROOM = 1000, LONGEST_VALUE = 1024 };
enum { LARGEST_COPY = RF_LARGEST_RECORD - HEADROOM };

// Returns the size of the headers that it has kept.
static size_t keep_allowed(const rf_record *record, rf_header *kept, size_t *count) {
    size_t size = 0;
    for (size_t i = 0; i < record->header_count; i++) {
        rf_header header = record->headers[i];
        if (!rf_team_may_send(header.name))
            continue;
        header.value.size = header.value.size < LONGEST_VALUE ? header.value.size : LONGEST_VALUE;
        size += strlen(header.name) + header.value.size;
        kept[(*count)++] = header;
    }
    return size;
}

static const char *why_left_out(rf_arena *arena, const rf_record *record, size_t size) {
    if (record->unreadable)
        return rf_decode(arena, record, NULL).reason;
    return size <= LARGEST_COPY
               ? NULL
               : rf_format(arena, "it has %zu bytes, and a team's limit is %d; send a smaller one",
                           size, LARGEST_COPY);
}

rf_record rf_relayed_record(rf_arena *arena, const rf_record *record, const char *team,
                            rf_anchor after) {
    rf_header *headers = RF_NEW(arena, rf_header, record->header_count + OWN_HEADERS);
    size_t count = 0, header_size = keep_allowed(record, headers, &count);
    count = header_size <= LARGEST_COPY ? count : 0;
    const char *left_out = why_left_out(arena, record, header_size + record->value.size);
    const char *stamp = rf_format(arena, "%" PRId64 " %" PRId64 " %" PRId64 " %" PRId64,
                                  record->offset, record->time, after.offset, after.time);
    headers[count++] = (rf_header){"refold-team", rf_bytes_of(team)};
    headers[count++] = (rf_header){STAMP, rf_bytes_of(stamp)};
    if (left_out)
        headers[count++] = (rf_header){LEFT_OUT, rf_bytes_of(left_out)};
    return (rf_record){.topic = RF_TOPIC_DESIRED,
                       .value = left_out ? rf_bytes_of("") : record->value,
                       .headers = headers,
                       .header_count = count};
}

static char *header_text(rf_arena *arena, const rf_record *record, const char *name) {
    for (const rf_header *h = record->headers; h && h < record->headers + record->header_count; h++)
        if (rf_eq(h->name, name) && h->value.data)
            return rf_strndup(arena, h->value.data, h->value.size);
    return NULL;
}

bool rf_relay_stamp_of(const rf_record *record, rf_relay_stamp *stamp) {
    RF_SCRATCH(scratch);
    char *rest = header_text(&scratch, record, STAMP);
    int64_t *numbers[] = {&stamp->at.offset, &stamp->at.time, &stamp->after.offset,
                          &stamp->after.time};
    for (size_t i = 0; rest && i < RF_COUNT(numbers); i++)
        *numbers[i] = strtoll(rest, &rest, 10);
    return rest != NULL;
}

void rf_refuse_left_out(rf_arena *arena, const rf_record *record, rf_part *part) {
    const char *why = header_text(arena, record, LEFT_OUT);
    if (!why)
        return;
    part->refusal = RF_REFUSAL_TOO_LARGE;
    part->reason = rf_one_line(arena, why, LONGEST_VALUE);
}
