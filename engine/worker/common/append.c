// Counts the appends in flight, recovers from failed ones, and submits a command's own requests.
#include "engine/worker/common/append.h"

#include "engine/admission/admission.h"
#include "engine/worker/common/follower.h"

#include <assert.h>
#include <stdlib.h>

#define RECOVERY_DELAY (RF_SECOND / 4)

typedef struct rf_appender {
    size_t in_flight;
    bool failed;
    int64_t recover_at;

    // The requests of rf_worker_submit.
    struct {
        rf_ticket ticket;
        size_t in_flight;
        int64_t last_offset;
        int64_t admitted_before; // how far P.desired was admitted at the last submission
        rf_error first_error;
    } submitted;
} appender;

static void on_submitted(rf_worker *w, rf_ticket *ticket, int64_t offset, const rf_error *err) {
    (void)ticket;
    appender *a = w->appender;
    a->submitted.in_flight--;
    if (!err)
        a->submitted.last_offset = offset;
    else if (!a->submitted.first_error.code)
        a->submitted.first_error = *err;
}

void rf_appender_init(rf_worker *w) {
    appender *a = w->appender = rf_heap_alloc(sizeof *a);
    a->submitted.ticket.appended = on_submitted;
    a->submitted.last_offset = RF_NONE;
}

void rf_appender_free(rf_worker *w) {
    free(w->appender);
}

bool rf_can_append(const rf_worker *w) {
    return !w->appender->failed && !w->trouble.code && !w->fatal.code;
}

bool rf_append_has_failed(const rf_worker *w) {
    return w->appender->failed;
}

size_t rf_appends_in_flight(const rf_worker *w) {
    return w->appender->in_flight;
}

int32_t rf_event_partition(const rf_worker *w, const rf_event *event) {
    const char *key = rf_event_key(event);
    return *key ? rf_partition_of(key, w->state->partition_count) : 0;
}

bool rf_event_record(rf_worker *w, rf_arena *arena, const rf_event *event, int32_t partition,
                     rf_record *record) {
    rf_event signed_event = *event;
    const char *key = rf_event_key(event);
    signed_event.worker = w->options.name;
    signed_event.time = event->time ? event->time : w->now;
    *record = (rf_record){.topic = RF_TOPIC_EVENTS,
                          .partition = partition,
                          .key = *key ? rf_bytes_of(rf_strdup(arena, key)) : (rf_bytes){0}};
    return rf_event_encode(w->codec, arena, &signed_event, &record->value, &w->fatal);
}

void rf_append_record(rf_worker *w, const rf_record *record, rf_ticket *ticket) {
    w->appender->in_flight++;
    w->again = true;
    w->log->ops->append(w->log, record, ticket);
}

void rf_append_event(rf_worker *w, const rf_event *event, int32_t partition, rf_ticket *ticket) {
    RF_SCRATCH(scratch);
    rf_record record;
    if (rf_event_record(w, &scratch, event, partition, &record))
        rf_append_record(w, &record, ticket);
}

void rf_on_appended(void *worker, void *cookie, int64_t offset, const rf_error *err) {
    rf_worker *w = worker;
    appender *a = w->appender;
    rf_ticket *ticket = cookie;
    assert(a->in_flight > 0);
    a->in_flight--;
    if (err && !a->failed) {
        a->failed = true;
        a->recover_at = w->now + RECOVERY_DELAY;
    }
    if (ticket)
        ticket->appended(w, ticket, offset, err);
}

bool rf_appender_recover(rf_worker *w, int64_t *wake) {
    appender *a = w->appender;
    if (!a->failed || a->in_flight || w->trouble.code || !rf_due_or_wake(w, a->recover_at, wake))
        return false;
    w->log->ops->recover(w->log);
    a->failed = false;
    return true;
}

void rf_append_request(rf_worker *w, const rf_request *request, rf_ticket *ticket) {
    RF_SCRATCH(scratch);
    rf_request own = *request;
    own.team = w->log->team ? w->log->team : request->team;
    rf_add_proof(&scratch, w->options.keys, &own);
    rf_record record = rf_request_record(&scratch, &own);
    rf_append_record(w, &record, ticket);
}

// A team's records have offsets in its own topic. If that was made again, the journal may still
// have a higher offset of the old one, so only a position from after the append counts.
bool rf_is_judged(const rf_worker *w, int64_t offset, int64_t admitted_before) {
    if (!w->log->team || !w->log->ops->read_team || offset == RF_NONE)
        return rf_follower_covered(w) >= offset;
    const rf_team_position *at = rf_map_get(&w->state->team_positions, w->log->team);
    return at && at->source > admitted_before && at->last.offset >= offset &&
           rf_follower_covered(w) >= at->source;
}

void rf_worker_submit(rf_worker *w, const rf_request *request) {
    w->appender->submitted.in_flight++;
    w->appender->submitted.admitted_before = w->state->admitted;
    rf_append_request(w, request, &w->appender->submitted.ticket);
}

rf_submission rf_worker_submission(const rf_worker *w) {
    const appender *a = w->appender;
    const rf_error *error = a->submitted.first_error.code ? &a->submitted.first_error : NULL;
    return (rf_submission){
        .unanswered = a->submitted.in_flight,
        .error = error,
        .admitted = !error && !a->submitted.in_flight &&
                    rf_is_judged(w, a->submitted.last_offset, a->submitted.admitted_before)};
}
