// Keeps the answers that are owed to refused requests, and appends them to P.rejected.
#include "engine/worker/admission/refusals.h"

#include "engine/worker/common/append.h"

#include <stdlib.h>

typedef struct rf_answer {
    struct rf_answer *next;
    int64_t request_end;
    bool rejected; // admission rejected the request; otherwise the fold voided its event
    char *key, *value;
} answer;

typedef struct {
    answer *first, *last;
} answers;

// Exists only while some answer is owed.
typedef struct rf_refusals {
    size_t count;
    answers partitions[];
} refusals;

static const answer *first_in(const rf_worker *w, int32_t partition) {
    return w->refusals ? w->refusals->partitions[partition].first : NULL;
}

static char *answer_json(const rf_event *request, rf_refusal cause, const char *reason) {
    RF_SCRATCH(scratch);
    rf_value *fields = rf_object(&scratch);
    rf_set(&scratch, fields, "offset", rf_number(&scratch, (double)request->source));
    rf_set_str(&scratch, fields, "requestId", request->request_id ? request->request_id : "");
    if (!rf_blank(request->team))
        rf_set_str(&scratch, fields, "team", request->team);
    rf_set_str(&scratch, fields, "resource", request->resource ? request->resource : "");
    rf_set_str(&scratch, fields, "cause", rf_refusal_name(cause));
    rf_set_str(&scratch, fields, "reason", reason);
    return rf_heap_strdup(rf_json(&scratch, fields));
}

// Drops a partition's answers to requests that end at or before an offset.
static void drop(rf_worker *w, int32_t partition, int64_t offset) {
    while (first_in(w, partition) && first_in(w, partition)->request_end <= offset) {
        answer *one = w->refusals->partitions[partition].first;
        w->refusals->partitions[partition].first = one->next;
        free(one->key);
        free(one->value);
        free(one);
        if (!--w->refusals->count) {
            free(w->refusals);
            w->refusals = NULL;
        }
    }
}

static void keep(rf_worker *w, int32_t partition, const rf_event *event,
                 const rf_verdict *verdict) {
    size_t partitions = (size_t)w->state->partition_count;
    if (!w->refusals)
        w->refusals = rf_heap_alloc(sizeof(refusals) + partitions * sizeof(answers));
    answers *queue = &w->refusals->partitions[partition];
    answer *one = rf_heap_alloc(sizeof *one);
    one->request_end = rf_request_end(event);
    one->rejected = event->type == RF_REJECTED;
    one->key = rf_heap_strdup(event->resource);
    rf_refusal if_void = event->type == RF_APPROVED ? RF_REFUSAL_OUTDATED : RF_REFUSAL_PROTECTED;
    one->value = one->rejected ? answer_json(event, event->rejected.refusal, event->rejected.reason)
                               : answer_json(event, if_void, verdict->why_void);
    *(queue->first ? &queue->last->next : &queue->first) = one;
    queue->last = one;
    w->refusals->count++;
}

// A voided deletion of a resource that doesn't exist is no refusal: the user has what they wanted.
static bool is_refused(const rf_event *event, const rf_verdict *verdict) {
    if (event->type == RF_REJECTED)
        return true;
    return !verdict->accepted &&
           (event->type == RF_APPROVED ||
            (event->type == RF_DELETE_REQUESTED && rf_exists(verdict->resource)));
}

void rf_refusals_event(rf_worker *w, int32_t partition, const rf_event *event,
                       const rf_verdict *verdict) {
    if (event->type == RF_MOVED)
        drop(w, partition, INT64_MAX);
    for (int32_t i = 0; event->type == RF_ADMITTED && i < w->state->partition_count; i++)
        drop(w, i, w->state->admitted);
    if (is_refused(event, verdict) && !verdict->repeated &&
        rf_request_end(event) > w->state->admitted)
        keep(w, partition, event, verdict);
}

bool rf_refusals_are_owed(const rf_worker *w) {
    return w->refusals != NULL;
}

bool rf_was_rejected(const rf_worker *w, int32_t partition, int64_t request_end) {
    for (const answer *one = first_in(w, partition); one; one = one->next)
        if (one->request_end == request_end && one->rejected)
            return true;
    return false;
}

size_t rf_refusals_answer(rf_worker *w, int64_t up_to, rf_ticket *ticket) {
    size_t count = 0;
    for (int32_t i = 0; i < w->state->partition_count; i++) {
        for (const answer *one = first_in(w, i); one && one->request_end <= up_to;
             one = one->next, count++)
            rf_append_record(w,
                             &(rf_record){.topic = RF_TOPIC_REJECTED,
                                          .key = *one->key ? rf_bytes_of(one->key) : (rf_bytes){0},
                                          .value = rf_bytes_of(one->value)},
                             ticket);
    }
    return count;
}

void rf_refusals_free(rf_worker *w) {
    for (int32_t i = 0; i < w->state->partition_count; i++)
        drop(w, i, INT64_MAX);
}
