// The bridge's work queue. A work item stands for one thing to keep in step, such as an object or a
// Secret. It is queued at most once, and has at most one call and one request under way. Each run
// starts from what is known then, so changes that arrive meanwhile are handled together.
#ifndef ENGINE_BRIDGING_WORK_H
#define ENGINE_BRIDGING_WORK_H

#include "engine/bridging/context.h"

typedef struct rf_work rf_work;
typedef void rf_work_reply(rf_work *work, const rf_kube_reply *reply);

// The first member of its owner's struct. Set the first two members, and zero the rest.
struct rf_work {
    rf_bridge *bridge;
    void (*run)(rf_work *work); // may free a work item that is idle
    uint32_t failures;          // in a row; the owner resets it

    // Private.
    bool queued, again;
    uint32_t timer; // its place among the timers, counting from 1; or 0
    int64_t due;
    rf_work *next;
    rf_work_reply *replied; // set while a call is under way
    struct rf_sending *sending;
};

void rf_work_queue_open(rf_bridge *bridge);
void rf_work_queue_close(rf_bridge *bridge); // touches no work item
// Queues the work items whose time has come or whose request has been judged. Then runs a bounded
// number of work items, for as long as `may_run` allows.
void rf_work_queue_turn(rf_bridge *bridge, rf_turn *turn, bool (*may_run)(const rf_bridge *bridge));
size_t rf_work_queue_length(const rf_bridge *bridge);

// Runs the work item soon, or after its call has ended. Each run cancels the work item's timer.
void rf_work_wake(rf_work *work);
void rf_work_wake_at(rf_work *work, int64_t time); // unless its timer is due sooner
// A pause that doubles with `count`, from half a second to half a minute.
int64_t rf_bridge_pause(uint32_t count);
// Counts a failure, and runs the work item again after a pause.
void rf_work_retry(rf_work *work);
// The same for a call that failed. One failure may be a race with another writer, so only a second
// is logged, under `topic`.
void rf_work_failed(rf_work *work, const char *topic, const char *problem);

// Sends the call, with the work item as its owner. A write's path gains the field manager.
void rf_work_call(rf_work *work, rf_kube_call call, rf_work_reply *replied);
// Posts an object whose fate nothing depends on, such as an Event.
void rf_bridge_post(rf_bridge *bridge, const char *path, const char *body);

// Appends the request, unless the work item's last is still under way. The work item runs again
// once admission has judged it. `last` is the work item's memory of what it sent: a request that
// admission skipped is repeated only after a pause.
typedef struct {
    uint64_t request; // a hash of its id
    uint32_t repeats;
    int64_t time;
} rf_last_request;
void rf_work_submit(rf_work *work, rf_last_request *last, const char *key,
                    const rf_request *request);
bool rf_work_is_submitting(const rf_work *work);

bool rf_work_is_due(const rf_work *work); // it is queued, or has a call under way
// Whether the queue has no pointer to the work item, so that it may be freed.
bool rf_work_is_idle(const rf_work *work);

#endif
