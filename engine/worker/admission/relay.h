// Copies the teams' records from their topics to P.desired, which stays the one order of all
// requests. A team's records go in bursts, and its next burst waits until admission has taken the
// last one. So a request waits for at most one burst of each other team, whatever their backlogs.
#ifndef ENGINE_WORKER_ADMISSION_RELAY_H
#define ENGINE_WORKER_ADMISSION_RELAY_H

#include "engine/worker/admission/inbox.h"

// Start with a zeroed relay.
typedef struct {
    struct rf_relayed_team *teams;
    size_t count;
    size_t in_flight; // appends
    bool failed;      // an append did, so admission must start afresh
} rf_relay;

void rf_relay_tick(rf_worker *w, rf_relay *relay, rf_inbox *inbox, int64_t *wake);
// Whether every topic that can be read has been relayed to its end, and admission has taken that.
bool rf_relay_is_idle(const rf_worker *w, const rf_relay *relay, const rf_inbox *inbox);
void rf_relay_stop(rf_worker *w, rf_relay *relay);
void rf_relay_free(rf_relay *relay);

#endif
