// Makes and frees a worker, routes the log's callbacks to its parts, and runs their ticks in order.
#include "engine/worker/admission/refusals.h"
#include "engine/worker/admission/rounds.h"
#include "engine/worker/admission/schemas.h"
#include "engine/worker/common/append.h"
#include "engine/worker/common/assignment.h"
#include "engine/worker/common/follower.h"
#include "engine/worker/common/upgrade.h"
#include "engine/worker/progress.h"
#include "engine/worker/reconcile/concurrency.h"
#include "engine/worker/reconcile/hints.h"
#include "engine/worker/reconcile/reconcile.h"
#include "engine/worker/reconcile/schedule.h"
#include "engine/worker/reconcile/sweep.h"
#include "engine/worker/status/publish.h"
#include "engine/worker/status/repair.h"

#include <stdlib.h>

rf_worker *rf_worker_new(const rf_worker_options *options, rf_error *err) {
    rf_codec *codec = options->codec ? options->codec : rf_codec_new(err);
    if (!codec) {
        rf_state_free(options->state);
        return NULL;
    }
    rf_log *log = options->log;
    rf_worker *w = rf_heap_alloc(sizeof *w);
    *w = (rf_worker){.options = *options,
                     .log = log,
                     .codec = codec,
                     .state = options->state ? options->state : rf_state_new(log->partitions),
                     .acting = true};
    // Admission, schemas, refusals and progress allocate their state when they first need it.
    rf_follower_init(w);
    rf_assignment_init(w);
    rf_appender_init(w);
    rf_upgrade_init(w);
    rf_scheduler_init(w);
    rf_concurrency_init(w);
    rf_reconciler_init(w);
    rf_sweeper_init(w);
    rf_publisher_init(w);
    rf_repairer_init(w);
    return w;
}

void rf_worker_free(rf_worker *w) {
    if (!w)
        return;
    rf_progress_free(w);
    rf_repairer_free(w);
    rf_publisher_free(w);
    rf_hints_free(w);
    rf_sweeper_free(w);
    rf_reconciler_free(w);
    rf_concurrency_free(w);
    rf_scheduler_free(w);
    rf_refusals_free(w);
    rf_schemas_free(w);
    rf_admission_free(w);
    rf_upgrade_free(w);
    rf_appender_free(w);
    rf_assignment_free(w);
    rf_follower_free(w);
    rf_state_free(w->state);
    if (!w->options.codec)
        rf_codec_free(w->codec);
    free(w);
}

static void on_journal_record(rf_worker *w, const rf_record *record) {
    RF_SCRATCH(scratch);
    const rf_worker_hooks *hooks = &w->options.hooks;
    rf_event event;
    rf_verdict verdict;
    if (!rf_follower_fold(w, &scratch, record, &event, &verdict)) {
        rf_wrap(&w->fatal, "%s", w->log->name);
        w->fatal.code = RF_FATAL;
        return;
    }
    rf_refusals_event(w, record->partition, &event, &verdict);
    rf_hints_event(w, &event, &verdict);
    if (w->joined) {
        rf_publish_event(w, record->partition, &verdict);
        rf_schedule_event(w, &event, &verdict);
    }
    if (hooks->event)
        hooks->event(hooks->context, record->partition, record->offset, &event, &verdict);
}

static void on_record(void *context, const rf_record *record) {
    rf_worker *w = context;
    if (w->fatal.code)
        return;
    if (record->topic == RF_TOPIC_DESIRED)
        rf_admission_record(w, record);
    else if (record->topic == RF_TOPIC_STATUS)
        rf_repair_record(w, record);
    else if (record->topic == RF_TOPIC_EVENTS)
        on_journal_record(w, record);
}

static void on_assigned(void *context, const bool *owned) {
    rf_worker *w = context;
    rf_assignment_set(w, owned);
    for (int32_t i = 0; i < w->state->partition_count; i++)
        if (!owned[i])
            rf_repair_stop(w, i);
}

static void on_trouble(void *context, const rf_error *err) {
    rf_worker *w = context;
    if (err)
        rf_note(w, RF_NOTE_TROUBLE, "%s", err->text);
    else if (w->trouble.code)
        rf_note(w, RF_NOTE_INFO, "%s is working again", w->log->name);
    w->trouble = err ? *err : (rf_error){0};
}

static void on_task_done(void *context, void *cookie, const rf_result *result) {
    rf_ticket *ticket = cookie;
    ticket->done(context, ticket, result);
}

static void poll_log(rf_worker *w, int64_t *wake) {
    const rf_log_sink sink = {w,           on_record, rf_on_appended, rf_on_barrier_passed,
                              on_assigned, on_trouble};
    rf_error broken;
    if (!w->log->ops->poll(w->log, &sink, w->now, wake, &broken) && !w->fatal.code)
        w->fatal = broken;
}

static void activate_partitions(rf_worker *w) {
    for (int32_t i = 0; i < w->state->partition_count; i++) {
        if (!rf_assignment_activate(w, i))
            continue;
        rf_schedule_partition(w, i);
        rf_sweep_soon(w);
    }
}

// What only a member of the workers' group does.
static void tick_as_member(rf_worker *w, int64_t *wake) {
    rf_cloud *cloud = w->options.cloud;
    activate_partitions(w);
    rf_reconciler_tick(w);
    rf_sweep_yield(w, wake);
    // Decisions come before admission, so that a busy producer can't starve them.
    rf_scheduler_tick(w, wake);
    if (rf_admission_needs_graph(w)) // a worker that only admits doesn't keep the graph up to date
        rf_schedule_affected(w);
    rf_admission_tick(w, wake);
    rf_hints_tick(w, wake);
    rf_sweep_tick(w, wake);
    rf_sweep_yield(w, wake);
    if (cloud)
        cloud->ops->poll(cloud, on_task_done, w, w->now, wake);
    rf_reconciler_poll_functions(w, wake);
    rf_publish_tick(w, wake);
}

static void finish_stopping(rf_worker *w) {
    if (!w->stopping || w->stopped || rf_reconciles_writing(w) || rf_appends_in_flight(w) ||
        (rf_publish_has_backlog(w) && rf_can_append(w)))
        return;
    if (w->joined)
        w->log->ops->join(w->log, false);
    w->stopped = true;
}

static void tick_parts(rf_worker *w, int64_t *wake) {
    if (rf_follower_extend_cover(w))
        rf_schedule_covered(w);
    if (w->log->ops->admitted && w->joined && rf_worker_caught_up(w))
        w->log->ops->admitted(w->log, rf_follower_covered(w), w->state->anchor);
    if (rf_appender_recover(w, wake))
        rf_reconciler_retry_replies(w);
    rf_schemas_tick(w, wake);
    if (w->joined && !w->stopped) {
        if (rf_upgrade_is_needed(w))
            rf_upgrade_tick(w, wake);
        else
            tick_as_member(w, wake);
    }
    finish_stopping(w);
}

bool rf_worker_tick(rf_worker *w, int64_t now, int64_t *wake, rf_error *err) {
    w->now = now;
    w->again = false;
    if (!w->fatal.code)
        poll_log(w, wake);
    if (!w->fatal.code)
        tick_parts(w, wake);
    if (w->fatal.code)
        return rf_fail(err, RF_FATAL, "%s", w->fatal.text);
    rf_barrier_send(w);
    if (w->again)
        rf_wake_at(now, wake);
    return true;
}

void rf_worker_join(rf_worker *w) {
    if (!w->joined)
        w->log->ops->join(w->log, true);
    w->joined = true;
}

void rf_worker_stop(rf_worker *w) {
    w->stopping = true;
}

bool rf_worker_stopped(const rf_worker *w) {
    return w->stopped;
}

void rf_worker_set_acting(rf_worker *w, bool acting) {
    w->acting = acting;
}

bool rf_worker_idle(const rf_worker *w) {
    return rf_assignment_is_ready(w) && !rf_appends_in_flight(w) && !rf_append_has_failed(w) &&
           rf_sweep_idle(w) && rf_follower_covered(w) == w->state->admitted &&
           rf_admission_idle(w) && rf_schedule_idle(w) && rf_repair_idle(w);
}

const rf_error *rf_worker_trouble(const rf_worker *w) {
    return w->trouble.code ? &w->trouble : NULL;
}

rf_state *rf_worker_state(const rf_worker *w) {
    return w->state;
}

bool rf_worker_resumable(const rf_worker *w) {
    return !rf_refusals_are_owed(w);
}

rf_codec *rf_worker_codec(const rf_worker *w) {
    return w->codec;
}
