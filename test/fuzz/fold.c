// Fuzzes the fold. It folds any events that decode, checks the rules of fold_rules.c, and compares
// the running digest with that of a second fold. An input is a series of entries, each a byte of
// options, a byte of size and an event.
#include "test/support/event_offsets.h"
#include "test/support/fold_rules.h"
#include "test/support/shared_codec.h"

#include <stdio.h>
#include <stdlib.h>

enum { PARTITIONS = 2 };
// The first keeps an event alive when a mutation before it has shifted the offsets.
enum { UP_TO_DATE = 1, ELSEWHERE = 2 };

static rf_state *started_state(void) {
    rf_state *state = rf_state_new(PARTITIONS);
    rf_event created = {
        .type = RF_CREATED, .created.log_id = "log", .created.partitions = PARTITIONS};
    rf_verdict verdict;
    rf_error err;
    for (int32_t partition = 0; partition < PARTITIONS; partition++)
        if (!rf_fold(state, partition, 0, &created, &verdict, &err))
            abort();
    return state;
}

static void fold_both(rf_state *running, rf_state *fresh, rf_event event, uint8_t options) {
    if (options & UP_TO_DATE) {
        event.uid = event.basis = event.generation = 0;
        event_offsets offsets = offsets_of(&event);
        if (offsets.intent)
            *offsets.intent = 0;
        if (offsets.attempt)
            *offsets.attempt = 0;
        event = up_to_date(running, event);
    }
    const char *key = rf_event_key(&event);
    int32_t partition = (*key && rf_partition_of(key, PARTITIONS)) != !!(options & ELSEWHERE);
    int64_t offset = running->partitions[partition].next;
    rf_verdict verdict;
    rf_error err;
    if (!rf_fold(fresh, partition, offset, &event, &verdict, &err))
        return;
    const char *broken = fold_by_the_rules(running, partition, offset, &event, &verdict);
    if (*broken) {
        (void)fprintf(stderr, "%s: %s\n", rf_event_name(event.type), broken);
        abort();
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    RF_SCRATCH(arena);
    rf_error err;
    rf_codec *codec = shared_codec();
    rf_state *running = started_state(), *fresh = started_state();
    for (size_t at = 0; at + 2 <= size && data[at + 1] <= size - at - 2; at += 2U + data[at + 1]) {
        rf_event event;
        rf_bytes bytes = {(const char *)data + at + 2, data[at + 1]};
        if (rf_event_decode(codec, &arena, bytes, &event, &err))
            fold_both(running, fresh, event, data[at]);
    }
    if (!rf_eq(rf_state_digest(&arena, running), rf_state_digest(&arena, fresh)))
        abort();
    rf_state_free(running);
    rf_state_free(fresh);
    return 0;
}
