// What chain.c and chain_write.c share. The rest of the worker goes through engine.h.
#ifndef ENGINE_WORKER_CHAIN_H
#define ENGINE_WORKER_CHAIN_H

#include "engine/worker/engine.h"

typedef struct rf_chain {
    rf_ticket ticket;
    const rf_resource *resource;
    bool busy; // a step is under way
    bool background, recheck, looking, writing;
    int64_t born;
    rf_spec_memo memo;
    rf_lane *lane;
    rf_permit *permit;         // for its next write
    LIST_ENTRY(rf_chain) link; // in w->overtaken

    rf_arena arena; // of the sights, the task and the response
    const rf_read_result *sights;
    int64_t basis; // that the sights hold for
    int64_t began; // when the first of them came, but for the account
    bool has_read;
    const char *sight;
    int64_t asked;
    uint64_t barrier;
    rf_task task;

    rf_event_type appended;
    int32_t partition;
    int64_t offset, intent;
    rf_record response;

    // A composite's requests.
    size_t unanswered;
    int64_t requested;
    rf_repeats repeats;
} chain;

static inline chain *chain_at(const rf_worker *w, uint32_t index) {
    return w->slots[index].chain;
}

void rf_chain_forget_sights(chain *c);
void rf_chain_release_room(rf_worker *w, chain *c);
// Ends the step that is under way, and queues the chain for its next.
void rf_chain_resume(rf_worker *w, chain *c);
// What a sweep has found to do is as urgent as any other change.
void rf_chain_leave_background(rf_worker *w, chain *c);

// Whether the event announces a write to the cloud.
bool rf_is_write(const rf_event *event);
// As much of the task as is known before the event is folded.
rf_task rf_chain_foresee_write(const rf_worker *w, const chain *c, const rf_event *event);
// An attempt's deadline runs from its event, so any wait for the cloud's budget comes before that.
// After such a wait the chain decides again.
bool rf_chain_has_room(rf_worker *w, chain *c, const rf_event *event);
// The chain resumes once the event is folded; for a write, once the reply is folded too.
void rf_chain_append(rf_worker *w, chain *c, rf_arena *scratch, rf_event *event);

#endif
