// Appends a composite's requests for its children to P.desired.
#include "engine/compose/compose.h"
#include "engine/worker/common/append.h"
#include "engine/worker/common/follower.h"
#include "engine/worker/reconcile/machine.h"

#include <assert.h>

void rf_reconcile_start_submit(rf_worker *w, rf_reconcile *r, const rf_child_requests *requests) {
    RF_SCRATCH(scratch);
    assert(requests->count > 0); // else no answer would ever end the state
    rf_reconcile_to_foreground(w, r);
    rf_reconcile_enter(w, r, RF_RECONCILE_SUBMITTING);
    rf_count_repeat(&r->repeats, requests);
    r->submitted.in_flight = requests->count;
    for (size_t i = 0; i < requests->count; i++) {
        rf_request request = requests->items[i].request;
        request.seen = rf_follower_covered(w) + 1;
        rf_record record = rf_request_record(&scratch, &request);
        rf_append_record(w, &record, &r->ticket);
    }
}

void rf_reconcile_on_submitted(rf_worker *w, rf_reconcile *r, int64_t offset, const rf_error *err) {
    // If the append failed, admission never saw the request. So this attempt doesn't count towards
    // giving up on requests that have no effect.
    if (err)
        r->repeats = (rf_repeats){0};
    else
        r->submitted.last_offset = offset;
    if (!--r->submitted.in_flight)
        rf_reconcile_enter(w, r, RF_RECONCILE_READY);
}
