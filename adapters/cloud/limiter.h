// The rate limiter, which decides when each call may go to the cloud. It does no I/O and reads no
// clock.
//
// A gate is one budget of schemas/services/budgets.json in one account and region: a token bucket
// with queues. A pass is one call's place at a gate.
#ifndef ADAPTERS_CLOUD_LIMITER_H
#define ADAPTERS_CLOUD_LIMITER_H

#include "refold/text.h"

#include <sys/queue.h>

typedef struct rf_limiter rf_limiter;
typedef struct rf_gate rf_gate; // lives as long as the limiter

typedef struct {
    const char *cloud, *account, *region, *service, *operation; // NULL counts as blank
    bool write;
} rf_route;

// In the order in which a gate serves them.
typedef enum {
    RF_PASS_SEQUEL,
    RF_PASS_READ,
    RF_PASS_WRITE,
    RF_PASS_SWEEP,
    RF_PASS_TYPES
} rf_pass_type;

// The caller sets the first three members, and must not move the pass while it waits.
typedef struct rf_pass {
    rf_gate *gate;
    rf_pass_type type;
    void *owner;
    bool shed; // don't send this sweep read: the cloud throttles every call at its gate
    STAILQ_ENTRY(rf_pass) link;
} rf_pass;

// `writers` limits the concurrent writes to one service in one account and region. Without
// `budgets`, that is the only limit.
rf_limiter *rf_limiter_new(bool budgets, size_t writers);
void rf_limiter_free(rf_limiter *limiter); // forgets the passes that wait
// Sets the fraction of every budget that this process may use: above 0, and at most 1.
void rf_limiter_share(rf_limiter *limiter, double share);
rf_gate *rf_limiter_gate(rf_limiter *limiter, const rf_route *route, int64_t now);

// True if the pass is let through at once. Otherwise rf_limiter_next gives it later.
bool rf_limiter_enter(rf_limiter *limiter, rf_pass *pass, int64_t now);
// Gives a pass whose wait is over. If there is none, gives NULL and lowers *wake to the time to ask
// again.
rf_pass *rf_limiter_next(rf_limiter *limiter, int64_t now, int64_t *wake);
// Ends a write's pass that was let through, and gives its token back unless it was spent.
void rf_limiter_leave(const rf_pass *pass, bool spent, int64_t now);

// Takes a token for a call that can't wait. The bucket may go into debt, which delays later calls.
void rf_gate_charge(rf_gate *gate, int64_t now);
void rf_gate_note_reply(rf_gate *gate, bool throttled, int64_t now); // for each reply
// The same text for all the gates of one service in one account and region.
const char *rf_gate_service(const rf_gate *gate);

#endif
