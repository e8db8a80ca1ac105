// Checks a reviewed plan for the worker that admits it: plans its request again, against a copy of
// the state and the real cloud. It writes nowhere, and no function here blocks.
#ifndef REFOLD_PLAN_CHECK_H
#define REFOLD_PLAN_CHECK_H

#include "refold/request.h"
#include "refold/state.h"

// A check that takes longer refuses its plan. Other plans wait for a check, and every request waits
// for a repeated one.
#define RF_LONGEST_PLAN_CHECK (2 * RF_MINUTE)
#define RF_LONGEST_REPEATED_CHECK (5 * RF_SECOND)

typedef struct {
    const char *key;
    rf_request request; // validated and sealed
} rf_checked_record;

typedef struct rf_plan_checker rf_plan_checker;

// One check runs at a time.
struct rf_plan_checker {
    // Copies its arguments. `plan` is the record of the Plan, and `records` are the others. With
    // `again`, a read that has been made since the last `stop` is answered as it was then.
    void (*start)(rf_plan_checker *checker, const rf_state *state, const rf_bookmark *bookmarks,
                  const rf_checked_record *plan, const rf_checked_record *records, size_t count,
                  bool again, int64_t now);
    // True once the check has ended. *refusal is then NULL if the steps are the reviewed ones, and
    // lasts until `stop`. Lowers *wake as the log's poll does.
    bool (*poll)(rf_plan_checker *checker, int64_t now, int64_t *wake, const char **refusal);
    void (*stop)(rf_plan_checker *checker); // does nothing if there is no check
};

#endif
