// The worker's parts, and what each may ask of the others.
#ifndef ENGINE_WORKER_ENGINE_H
#define ENGINE_WORKER_ENGINE_H

#include "engine/compose/compose.h"
#include "engine/worker/queue.h"
#include "refold/worker.h"

#include <sys/queue.h>

// The cookie of an append or a cloud task: whoever waits for the answer embeds one.
typedef struct rf_ticket rf_ticket;
struct rf_ticket {
    void (*appended)(rf_worker *w, rf_ticket *ticket, int64_t offset, const rf_error *err);
    void (*done)(rf_worker *w, rf_ticket *ticket, const rf_result *result);
};

#define RF_OWNER(ticket, type, member) ((type *)(void *)((char *)(ticket)-offsetof(type, member)))

typedef struct rf_lane rf_lane;

// What this process knows of a resource beyond the state. None of it is needed for safety.
typedef struct {
    struct rf_chain *chain; // the steps under way, or NULL
    int64_t wake;           // its timer, or 0
    int64_t read_after;
    uint8_t read_failures;
    bool queued : 1;
    bool decided : 1;  // since it was last woken
    bool gated : 1;    // waits for a marker to cover its request
    bool recheck : 1;  // its next chain is to read the cloud
    bool sweeping : 1; // the sweep waits for it
    bool unpublished : 1;
    bool followed : 1; // rf_worker_progress has given it
    struct {
        uint64_t seen_hash;            // of the last value read under its key on P.status
        int64_t seen_end, written_end; // after that record, and after this worker's last; or 0
        uint32_t unanswered;
        bool suspect;
    } status;
} rf_slot_state;

// What differs for each partition of the journal.
typedef struct {
    bool owned;
    bool active;        // owned, and folded to its end since
    uint64_t active_at; // the barrier that makes it so
    int64_t forgiven;   // see rf_local
    rf_queue unfolded;  // resources whose append is acknowledged and not yet folded
    int64_t marker_end; // of the oldest marker that isn't covered yet
} rf_share;

struct rf_worker {
    rf_worker_options options;
    rf_log *log;
    rf_codec *codec;
    rf_state *state;
    rf_mark *marks;
    rf_graph *graph;
    int64_t now;
    uint64_t seed;
    rf_error fatal, trouble;
    bool again; // there is work for another tick at once

    rf_share *shares;
    bool joined, acting, stopping, stopped;
    uint64_t barriers_asked, barriers_passed, caught_up_at;
    bool wants_barrier;
    int64_t covered, covering; // on P.desired: acted on up to here, and next up to there

    // append.c
    size_t unanswered;
    bool append_failed;
    int64_t recover_at;
    size_t submissions_unanswered;
    int64_t last_submitted;
    rf_error submission_error;

    // format.c
    struct {
        size_t unanswered;
        uint64_t barrier; // after which those appends have been folded
    } raising;

    // schedule.c
    rf_slot_state *slots;
    size_t slot_count;
    rf_queue resumed, ready, background, gated, at_barrier, unrecorded;
    rf_timers timers;
    size_t chains, background_chains, writes;
    int32_t budget_share;            // the number of partitions that the cloud last heard of
    LIST_HEAD(, rf_chain) overtaken; // see rf_chain_hurry

    // lane.c
    rf_map lanes;
    rf_lane *opened; // those that may have room for a resource that waits
    size_t in_lanes; // resources that wait

    struct rf_admission *admission;
    struct rf_schemas *schemas;
    struct rf_refusals *refusals;
    struct rf_sweep *sweep;
    int64_t next_sweep, sweep_failures;
    int64_t sweep_advanced; // when a sweep last began, or finished with something
    bool sweep_asked;

    // yield.c
    struct {
        bool on;
        int64_t at, saved;
    } yield;

    // publish.c
    rf_queue unpublished;
    struct rf_publisher *publisher;
};

// worker.c
void rf_note(rf_worker *w, rf_note_level level, const char *format, ...) RF_PRINTF(3);
rf_view rf_view_of(const rf_worker *w);
// The number of a barrier that will be asked for in this tick or the next.
uint64_t rf_next_barrier(rf_worker *w);
bool rf_is_due(const rf_worker *w, int64_t time, int64_t *wake);

// append.c
// Nothing may be appended while this is false, but for what is being appended again.
bool rf_can_append(const rf_worker *w);
// The ticket may be NULL.
void rf_append_record(rf_worker *w, const rf_record *record, rf_ticket *ticket);
// Gives the event this worker's name, and the time if it has none. False after a fatal error.
bool rf_event_record(rf_worker *w, rf_arena *arena, const rf_event *event, int32_t partition,
                     rf_record *record);
void rf_append_event(rf_worker *w, const rf_event *event, int32_t partition, rf_ticket *ticket);
int32_t rf_home_of(const rf_worker *w, const rf_event *event);
void rf_on_appended(void *context, void *cookie, int64_t offset, const rf_error *err);
void rf_recover_appends(rf_worker *w, int64_t *wake);

// format.c
// Whether events of this release may be appended. If not, it works towards that.
bool rf_format_is_current(rf_worker *w, int64_t *wake);

// admission.c
void rf_admission_record(rf_worker *w, const rf_record *record);
void rf_admission_tick(rf_worker *w, int64_t *wake);
bool rf_admission_idle(const rf_worker *w);
void rf_admission_free(rf_worker *w);

// schedule.c
rf_slot_state *rf_slot_of(rf_worker *w, const rf_resource *resource);
void rf_schedule(rf_worker *w, const rf_resource *resource);
void rf_schedule_partition(rf_worker *w, int32_t partition);
void rf_schedule_at(rf_worker *w, const rf_resource *resource, int64_t time);
void rf_schedule_event(rf_worker *w, const rf_event *event, const rf_verdict *verdict);
void rf_flush_graph(rf_worker *w);
void rf_dispatch(rf_worker *w, int64_t *wake);
bool rf_schedule_idle(const rf_worker *w);
void rf_schedule_free(rf_worker *w);

// lane.c
// Counts a chain in the lane of its first task. If that is full, gives NULL and queues the
// resource.
rf_lane *rf_lane_enter(rf_worker *w, const rf_resource *resource, const rf_task *task, bool force);
void rf_lane_leave(rf_worker *w, rf_lane *lane);
rf_queue *rf_lane_next(rf_worker *w); // resources for which there is room now, or NULL
void rf_lanes_free(rf_worker *w);

// chain.c
// If a resource in the sweep has something to do, it stops waiting for the sweep's read.
void rf_chain_hurry(rf_worker *w, const rf_resource *resource);
// Decides, and starts the step. Needs the graph flushed.
void rf_chain_advance(rf_worker *w, const rf_resource *resource);
void rf_chain_end(rf_worker *w, const rf_resource *resource);
int64_t rf_chain_age(const rf_worker *w, const rf_slot_state *slot); // RF_NEVER with no chain
bool rf_chain_reads_for_sweep(const rf_slot_state *slot);
// On P.desired, the last request that its chain has made for a child; or RF_NONE.
int64_t rf_chain_request(const rf_slot_state *slot);
void rf_chains_folded(rf_worker *w, int32_t partition);
void rf_chains_pass_barrier(rf_worker *w);
void rf_chains_record_again(rf_worker *w);
void rf_chains_free(rf_worker *w);

// oversize.c
// The result of a look, or a failure if what it found is too large to record.
rf_result rf_bounded_reading(rf_arena *arena, const rf_resource *resource, const rf_task *task,
                             const rf_result *result);
bool rf_record_fits(const rf_record *record); // of the journal, which have no headers
// Stands for a `Responded` that doesn't fit. The outcome is then settled by reading.
rf_event rf_response_in_brief(const rf_event *responded, const rf_identity *sent_to);
// Turns an event that doesn't fit into a hold. False if the resource has that hold already.
bool rf_hold_in_place_of(rf_arena *arena, const rf_resource *resource, rf_event *event);

// sweep.c
void rf_sweep_tick(rf_worker *w, int64_t *wake);
void rf_sweep_leave(rf_worker *w, const rf_resource *resource);
void rf_sweep_count_drift(rf_worker *w);
void rf_sweep_count_failure(rf_worker *w);
const rf_duplicate *rf_sweep_duplicate(const rf_worker *w, const rf_resource *resource);
void rf_sweep_forget_duplicate(rf_worker *w, const rf_resource *resource);
void rf_sweep_free(rf_worker *w);

// yield.c
void rf_yield_tick(rf_worker *w, int64_t *wake);

// schemas.c
// The writer's schema of the record at `offset`, good until the next tick; or NULL while the
// registry is being asked. P.desired has been read up to `read_to`.
const rf_writer_schema *rf_schema_for(rf_worker *w, uint32_t id, int64_t offset, int64_t read_to,
                                      int64_t *wake);
void rf_schemas_tick(rf_worker *w, int64_t *wake);
void rf_schemas_free(rf_worker *w);

// publish.c
void rf_publish_start(rf_worker *w);
void rf_publish_free(rf_worker *w);
void rf_publish_event(rf_worker *w, int32_t partition, const rf_event *event,
                      const rf_verdict *verdict);
void rf_publish_tick(rf_worker *w, int64_t *wake);

// repair.c
void rf_repair_record(rf_worker *w, const rf_record *record);
// Stops reading a partition of P.status. It is read afresh whenever the share is active.
void rf_repair_restart(rf_worker *w, int32_t partition);
bool rf_repair_idle(const rf_worker *w);

// refusals.c
void rf_refusals_event(rf_worker *w, int32_t partition, const rf_event *event,
                       const rf_verdict *verdict);
// Whether the partition has a `Rejected` of the request that ends there, which no marker covers
// yet.
bool rf_was_rejected(const rf_worker *w, int32_t partition, int64_t request_end);
// Appends the refusals of requests that end up to there, but for those that a marker covers.
// Returns how many.
size_t rf_refusals_answer(rf_worker *w, int64_t up_to, rf_ticket *ticket);
void rf_refusals_free(rf_worker *w);

#endif
