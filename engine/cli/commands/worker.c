// `refold worker`: runs a worker until it is stopped, or with --once for a single sweep.
#include "engine/base/phrases.h"
#include "engine/changes/changes.h"
#include "engine/cli/commands/commands.h"
#include "engine/cli/common/flags.h"
#include "engine/cli/common/output.h"
#include "engine/cli/common/progress.h"
#include "engine/cli/common/setup.h"
#include "engine/cli/common/wait_report.h"
#include "engine/query/event_text.h"
#include "engine/runtime/delegation.h"
#include "engine/runtime/system.h"
#include "engine/runtime/wait.h"
#include "engine/spec/label.h"

#include <stdlib.h>

#define LOCK_GRACE (RF_SECOND / 4) // how long to wait before saying that there are no partitions

typedef struct {
    rf_runtime runtime;
    bool following; // the worker has caught up, so the events that it folds are new
    bool working;   // the worker has partitions

    int64_t explain_at;
    rf_map failures; // by resource key: the last error message that was logged, on the heap
} service;

// A worker logs every rejection, pause and resume. Of the other events, it logs only those that it
// wrote itself, and skips bookkeeping such as key locks.
static bool is_worth_logging(const service *serving, const rf_event *event) {
    switch (event->type) {
    case RF_REJECTED:
    case RF_PAUSED:
    case RF_RESUMED:
        return true;
    case RF_ADMITTED:
    case RF_CLAIMED:
    case RF_RELEASED:
    case RF_DROPPED:
        return false;
    case RF_SWEPT:
        if (!event->swept.drifted && !event->swept.failed)
            return false;
        break;
    default:
        break;
    }
    return rf_eq(event->worker, serving->runtime.options.log.member_name);
}

static bool is_failed_reply(const rf_event *event) {
    return event->type == RF_RESPONDED && event->responded.outcome >= RF_REFUSED &&
           !rf_event_starts_operation(event);
}

// Whether the event belongs to one more attempt at a write that keeps failing in the same way.
static bool is_repeat(const service *serving, const rf_event *event, const rf_resource *resource) {
    const char *logged = rf_map_get(&serving->failures, resource->key);
    if (event->type == RF_INTENDED || event->type == RF_RETRIED || rf_event_starts_operation(event))
        return logged && resource->failure;
    return logged && is_failed_reply(event) && rf_eq(logged, event->responded.message);
}

// Keeps the message of a failed write, and forgets it once the resource has got past the failure.
static void track_failure(service *serving, const rf_event *event, const rf_resource *resource) {
    bool ends_write = event->type == RF_RESPONDED && !rf_event_starts_operation(event);
    if (ends_write || event->type == RF_SETTLED || event->type == RF_DELETED)
        free(rf_map_remove(&serving->failures, resource->key));
    if (is_failed_reply(event))
        rf_map_put(&serving->failures, resource->key, rf_heap_strdup(event->responded.message));
}

// The fields of a JSON log line. They have the same names as in `history -o json`, which has the
// rest of the event.
static const rf_value *fields_of(rf_arena *arena, int32_t partition, int64_t offset,
                                 const rf_event *event) {
    rf_value *fields = rf_object(arena);
    rf_set_str(arena, fields, "type", rf_event_name(event->type));
    rf_set_str(arena, fields, "resource", rf_blank(event->resource) ? NULL : event->resource);
    rf_set(arena, fields, "partition", rf_number(arena, partition));
    rf_set(arena, fields, "offset", rf_number(arena, (double)offset));
    return fields;
}

static void log_event(void *context, int32_t partition, int64_t offset, const rf_event *event,
                      const rf_verdict *verdict) {
    service *serving = context;
    if (!serving->following || !verdict->accepted || !is_worth_logging(serving, event) ||
        (verdict->resource && is_repeat(serving, event, verdict->resource)))
        return;
    if (verdict->resource)
        track_failure(serving, event, verdict->resource);
    RF_SCRATCH(scratch);
    const rf_catalog *catalog = serving->runtime.options.catalog;
    cli_log(event->time,
            rf_blank(event->resource)
                ? ""
                : rf_distinct_label(&scratch, catalog, serving->runtime.state, event->resource),
            rf_event_text(&scratch, catalog, offset, event, verdict),
            fields_of(&scratch, partition, offset, event));
}

static void log_note(void *context, rf_note_level level, const char *line) {
    (void)context;
    if (level == RF_NOTE_INFO)
        cli_log(rf_clock_now(), "", line, NULL);
    else
        cli_log_warning(rf_clock_now(), line);
}

static const char *why_no_partitions(rf_arena *arena, const rf_log *log) {
    return rf_format(arena,
                     log->embedded ? "another process is working on %s; waiting for it to exit"
                                   : "waiting for a share of the partitions of %s",
                     log->name);
}

// Logs when the worker gains partitions, or has gone without any for a while. Never ends the run.
static bool keep_serving(void *context, rf_turn *turn) {
    RF_SCRATCH(scratch);
    service *serving = context;
    const rf_runtime *runtime = &serving->runtime;
    bool working = rf_worker_has_partitions(runtime->worker);
    if (working && !serving->working)
        cli_log(turn->now, "",
                rf_format(&scratch, "worker %s is working on %s%s",
                          runtime->options.log.member_name, runtime->log->name,
                          runtime->state->paused ? ", where cloud writes are paused" : ""),
                NULL);
    serving->working = working;
    if (working) {
        serving->explain_at = turn->now + LOCK_GRACE;
    } else if (rf_turn_reached(turn, serving->explain_at)) {
        cli_log(turn->now, "", why_no_partitions(&scratch, runtime->log), NULL);
        serving->explain_at = RF_NEVER;
    }
    return false;
}

static void serve_until_stopped(service *serving) {
    RF_SCRATCH(scratch);
    rf_runtime *runtime = &serving->runtime;
    if (rf_runtime_resumed(runtime))
        cli_log(runtime->now, "",
                rf_format(&scratch, "caught up from a snapshot and %s after it",
                          rf_counted(&scratch, runtime->events, "event")),
                NULL);
    serving->following = true;
    serving->explain_at = runtime->now + LOCK_GRACE;
    rf_worker_join(runtime->worker);
    if (rf_runtime_run(runtime, keep_serving, serving) != RF_RUN_BROKEN)
        cli_log(rf_clock_now(), "",
                rf_format(&scratch, "stopping, with the state at digest %s",
                          rf_state_digest(&scratch, runtime->state)),
                NULL);
}

static cli_status serve(const cli_args *args, rf_changes *changes) {
    service serving = {0};
    rf_runtime *runtime = &serving.runtime;
    rf_runtime_options options = cli_runtime_options(args, RF_RUNTIME_SERVER);
    options.from_snapshot = true;
    options.hooks = (rf_worker_hooks){&serving, log_event, log_note};
    if (!rf_runtime_open(runtime, &options))
        return cli_report(&runtime->error);
    if (rf_runtime_catch_up(runtime)) {
        rf_record_delegations(runtime->worker, cli_delegated_groups(args), cli_actor(args));
        if (changes)
            rf_changes_start(changes, runtime);
        serve_until_stopped(&serving);
    }
    cli_status status =
        cli_close_runtime(runtime, runtime->broken ? cli_report(&runtime->error) : CLI_DONE);
    if (status == CLI_DONE)
        cli_log(rf_clock_now(), "", "stopped", NULL);
    size_t cursor = 0;
    for (char *logged; (logged = rf_map_next(&serving.failures, &cursor));)
        free(logged);
    rf_map_free(&serving.failures);
    return status;
}

static cli_status serve_with_changes(const cli_args *args, const char *url) {
    rf_cloud_options cloud = cli_runtime_options(args, RF_RUNTIME_SERVER).cloud;
    rf_error err;
    rf_changes *changes = rf_changes_open(url, &cloud, &err);
    cli_status status = changes ? serve(args, changes) : cli_report(&err);
    rf_changes_close(changes);
    return status;
}

typedef struct {
    const rf_runtime *runtime;
    int64_t explain_at;
} partition_wait;

static bool check_for_partitions(void *context, rf_turn *turn) {
    partition_wait *wait = context;
    if (rf_worker_has_partitions(wait->runtime->worker))
        return true;
    if (rf_turn_reached(turn, wait->explain_at)) {
        cli_inform(why_no_partitions(wait->runtime->options.arena, wait->runtime->log));
        wait->explain_at = RF_NEVER;
    }
    return false;
}

static bool acquire_partitions(rf_runtime *runtime) {
    int64_t explain_at = runtime->now + (runtime->log->embedded ? LOCK_GRACE : 5 * RF_SECOND);
    rf_worker_join(runtime->worker);
    rf_run_result result =
        rf_runtime_run(runtime, check_for_partitions, &(partition_wait){runtime, explain_at});
    if (result == RF_RUN_TIMED_OUT)
        return rf_fail(&runtime->error, RF_UNAVAILABLE,
                       "%s while other workers held %s; stop them, or raise --timeout",
                       runtime->error.text, runtime->log->name);
    if (result != RF_RUN_REACHED)
        return false;
    rf_worker_catch_up(runtime->worker);
    return rf_runtime_catch_up(runtime);
}

static void show_event(void *context, int32_t partition, int64_t offset, const rf_event *event,
                       const rf_verdict *verdict) {
    (void)partition;
    cli_progress_event(context, offset, event, verdict);
}

static void show_note(void *context, rf_note_level level, const char *line) {
    (void)level;
    cli_progress_warn(context, line);
}

static void summarise(const rf_wait_progress *progress) {
    RF_SCRATCH(scratch);
    size_t existing = 0;
    for (size_t i = 0; i < progress->count; i++)
        existing += rf_exists(progress->items[i].resource);
    size_t unfinished = progress->count - progress->in_phase[RF_PHASE_DONE];
    cli_result("%zu of %s up to date", existing - unfinished,
               rf_counted(&scratch, existing, "resource"));
}

static cli_status sweep_once(const cli_args *args, rf_runtime *runtime, void *context) {
    (void)context;
    cli_progress progress = cli_progress_new(args, runtime);
    rf_wait wait = rf_wait_new(runtime, cli_progress_observer(&progress));
    runtime->hooks = (rf_worker_hooks){&progress, show_event, show_note};
    cli_status status = CLI_FAILED;
    rf_record_delegations(runtime->worker, cli_delegated_groups(args), cli_actor(args));
    if (acquire_partitions(runtime)) {
        rf_worker_sweep(runtime->worker);
        rf_run_result result = rf_wait_run(&wait, NULL, 0);
        cli_progress_erase(&progress);
        int64_t unread = result == RF_RUN_REACHED ? rf_worker_sweep_failures(runtime->worker) : 0;
        if (result == RF_RUN_REACHED && !unread)
            summarise(&wait.progress);
        status = cli_report_wait(&wait, &progress, result);
        if (unread && status == CLI_DONE) {
            cli_error("%s failed, so drift may have been missed; run it again",
                      rf_counted(args->arena, (size_t)unread, "cloud read"));
            status = CLI_FAILED;
        }
    } else {
        cli_report(&runtime->error);
    }
    runtime->hooks = (rf_worker_hooks){0};
    cli_progress_free(&progress);
    rf_wait_free(&wait);
    return status;
}

cli_status cli_worker(const cli_args *args) {
    if (rf_eq(cli_text(args, FLAG_LOG_FORMAT), "json"))
        cli_use_json();
    const char *queue = cli_text(args, FLAG_CHANGES_QUEUE);
    if (!cli_on(args, FLAG_ONCE))
        return queue ? serve_with_changes(args, queue) : serve(args, NULL);
    if (queue || cli_text(args, FLAG_LISTEN)) {
        cli_error("--%s is for a worker that keeps running; leave out it or --once",
                  cli_flags[queue ? FLAG_CHANGES_QUEUE : FLAG_LISTEN].name);
        return CLI_BAD_INPUT;
    }
    rf_runtime_options options = cli_runtime_options(args, RF_RUNTIME_WRITER);
    options.from_snapshot = true;
    return cli_with_runtime(args, &options, sweep_once, NULL);
}
