// The queue of work items, their timers, and their calls and requests in flight.
#include "engine/bridging/work.h"

#include "engine/worker/receipt.h"

#include <assert.h>
#include <stdlib.h>

enum { MOST_CALLS = 16, RUNS_PER_TURN = 100, CONFLICT = 409 };

#define FIRST_PAUSE (RF_SECOND / 2)
#define LONGEST_PAUSE (30 * RF_SECOND)
// Timers that are due within this time of each other share one scan.
#define TIMER_GRAIN (RF_SECOND / 10)

typedef struct rf_sending {
    struct rf_sending *next;
    rf_work *work;
    rf_receipt receipt;
} sending;

typedef struct rf_work_queue {
    rf_work *first, *last;
    size_t queued, calls;
    rf_work **timers;
    uint32_t timer_count, timer_capacity;
    int64_t next_timer;
    sending *oldest, *newest; // in the order of the desired topic, in which admission judges them
} queue;

void rf_work_queue_open(rf_bridge *bridge) {
    bridge->queue = rf_heap_alloc(sizeof *bridge->queue);
    bridge->queue->next_timer = RF_NEVER;
}

void rf_work_queue_close(rf_bridge *bridge) {
    queue *all = bridge->queue;
    while (all->oldest) {
        sending *done = all->oldest;
        all->oldest = done->next;
        free(done);
    }
    free((void *)all->timers);
    free(all);
}

size_t rf_work_queue_length(const rf_bridge *bridge) {
    return bridge->queue->queued;
}

void rf_work_wake(rf_work *work) {
    queue *all = work->bridge->queue;
    work->again = work->replied != NULL;
    if (work->queued || work->again)
        return;
    work->queued = true;
    work->next = NULL;
    *(all->first ? &all->last->next : &all->first) = work;
    all->last = work;
    all->queued++;
}

void rf_work_wake_at(rf_work *work, int64_t time) {
    queue *all = work->bridge->queue;
    if (work->timer && work->due <= time)
        return;
    if (!work->timer) {
        if (all->timer_count == all->timer_capacity) {
            all->timer_capacity = 2 * all->timer_capacity + 1;
            all->timers = rf_heap_resize(all->timers, all->timer_capacity * sizeof(rf_work *));
        }
        all->timers[all->timer_count++] = work;
        work->timer = all->timer_count;
    }
    work->due = time;
    if (time < all->next_timer)
        all->next_timer = time;
}

static void cancel_timer(queue *all, rf_work *work) {
    if (!work->timer)
        return;
    rf_work *moved = all->timers[work->timer - 1] = all->timers[--all->timer_count];
    moved->timer = work->timer;
    work->timer = 0;
}

static void fire_timers(queue *all, int64_t now) {
    int64_t next = RF_NEVER;
    for (uint32_t i = all->timer_count; i-- > 0;) {
        rf_work *work = all->timers[i];
        if (work->due <= now) {
            cancel_timer(all, work);
            rf_work_wake(work);
        } else if (work->due < next) {
            next = work->due;
        }
    }
    all->next_timer = next > now + TIMER_GRAIN ? next : now + TIMER_GRAIN;
}

int64_t rf_bridge_pause(uint32_t count) {
    int64_t pause = FIRST_PAUSE;
    for (uint32_t i = 0; i < count && pause < LONGEST_PAUSE; i++)
        pause *= 2;
    return pause < LONGEST_PAUSE ? pause : LONGEST_PAUSE;
}

void rf_work_retry(rf_work *work) {
    rf_work_wake_at(work, work->bridge->now + rf_bridge_pause(work->failures++));
}

void rf_work_failed(rf_work *work, const char *topic, const char *problem) {
    work->bridge->counts.failures++;
    if (work->failures)
        rf_bridge_trouble(work->bridge, topic, problem);
    rf_work_retry(work);
}

static void on_reply(void *owner, const rf_kube_reply *reply) {
    rf_work *work = owner;
    rf_work_reply *replied = work->replied;
    work->replied = NULL;
    work->bridge->queue->calls--;
    replied(work, reply);
    if (work->again)
        rf_work_wake(work);
}

static void send_call(rf_bridge *bridge, rf_kube_call call) {
    RF_SCRATCH(scratch);
    if (!rf_eq(call.method, "GET")) {
        bridge->counts.writes++;
        if (!rf_eq(call.method, "DELETE"))
            call.path = rf_kube_with_query(&scratch, call.path, "fieldManager", RF_BRIDGE_NAME);
    }
    bridge->queue->calls++;
    rf_kube_send(bridge->client, &call);
}

void rf_work_call(rf_work *work, rf_kube_call call, rf_work_reply *replied) {
    assert(!work->replied && !work->queued);
    work->replied = replied;
    call.done = on_reply;
    call.owner = work;
    send_call(work->bridge, call);
}

static void on_posted(void *owner, const rf_kube_reply *reply) {
    rf_bridge *bridge = owner;
    bridge->queue->calls--;
    if (reply->status.code == CONFLICT || !reply->status.fault)
        return;
    bridge->counts.failures++;
    // The reason alone, since the server's words name each Event.
    if (reply->status.fault == RF_FAULT_DENIED)
        rf_bridge_trouble(bridge, "can't write Events", reply->status.reason);
}

void rf_bridge_post(rf_bridge *bridge, const char *path, const char *body) {
    send_call(bridge, (rf_kube_call){"POST", path, .body = body, .unparsed = true,
                                     .done = on_posted, .owner = bridge});
}

static const char *request_words(rf_op op) {
    if (op == RF_OP_DELETE)
        return "asked for its deletion";
    return op == RF_OP_APPROVE ? "sent its approval" : "sent its manifest";
}

static void append(rf_work *work, const char *key, rf_request request) {
    RF_SCRATCH(scratch);
    rf_bridge *bridge = work->bridge;
    queue *all = bridge->queue;
    sending *sent = work->sending = rf_heap_alloc(sizeof *sent);
    sent->work = work;
    *(all->oldest ? &all->newest->next : &all->oldest) = sent;
    all->newest = sent;
    request.actor = bridge->options.actor;
    request.sent_from = bridge->options.sent_from;
    rf_worker_send(bridge->worker, &request, &sent->receipt);
    bridge->again = true;
    bridge->counts.requests++;
    bridge->options.inform(rf_resource_label(&scratch, bridge->catalog, key),
                           request_words(request.op));
}

void rf_work_submit(rf_work *work, rf_last_request *last, const char *key,
                    const rf_request *request) {
    const rf_bridge *bridge = work->bridge;
    if (work->sending)
        return;
    uint64_t id = rf_hash(request->request_id);
    int64_t allowed = id == last->request ? last->time + rf_bridge_pause(last->repeats) : 0;
    if (bridge->now < allowed) {
        rf_work_wake_at(work, allowed);
    } else if (!rf_worker_can_send(bridge->worker)) {
        rf_work_wake_at(work, bridge->now + RF_SECOND);
    } else {
        *last = (rf_last_request){id, allowed ? last->repeats + 1 : 0, bridge->now};
        append(work, key, *request);
    }
}

bool rf_work_is_submitting(const rf_work *work) {
    return work->sending != NULL;
}

static void finish_sendings(const rf_bridge *bridge) {
    queue *all = bridge->queue;
    while (all->oldest) {
        sending *sent = all->oldest;
        rf_receipt_state state = rf_receipt_check(bridge->worker, &sent->receipt);
        if (state != RF_RECEIPT_JUDGED && state != RF_RECEIPT_LOST)
            return;
        all->oldest = sent->next;
        sent->work->sending = NULL;
        rf_work_wake(sent->work);
        free(sent);
    }
}

bool rf_work_is_due(const rf_work *work) {
    return work->queued || work->replied;
}

bool rf_work_is_idle(const rf_work *work) {
    return !rf_work_is_due(work) && !work->timer && !work->sending;
}

static void run_first(queue *all) {
    rf_work *work = all->first;
    all->first = work->next;
    all->queued--;
    work->queued = false;
    cancel_timer(all, work);
    work->run(work);
}

void rf_work_queue_turn(rf_bridge *bridge, rf_turn *turn,
                        bool (*may_run)(const rf_bridge *bridge)) {
    queue *all = bridge->queue;
    finish_sendings(bridge);
    if (turn->now >= all->next_timer)
        fire_timers(all, turn->now);
    for (size_t runs = 0; runs < RUNS_PER_TURN; runs++) {
        if (!all->first || all->calls >= MOST_CALLS || !may_run(bridge))
            break;
        run_first(all);
        turn->wake = turn->now; // the worker's tick and the client's poll start what it asked for
    }
    if (all->timer_count)
        (void)rf_turn_reached(turn, all->next_timer);
}
