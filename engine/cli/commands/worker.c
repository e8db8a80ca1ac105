// `refold worker`, for good or --once.
#include "engine/cli/flags.h"
#include "engine/cli/output.h"
#include "engine/query/event_text.h"
#include "engine/runtime/monitor.h"
#include "engine/runtime/wait.h"

#include <stdlib.h>

#define LOCK_GRACE (RF_SECOND / 4) // before saying that another process has the lock

typedef struct {
    cli_session *session;
    bool following, working;
    int64_t explain_at;
    rf_map failures; // by resource: the last one told, on the heap
} service;

static bool is_meaningful(const service *serving, const rf_event *event) {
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
    return rf_eq(event->worker, serving->session->name);
}

// Whether this is one more try at a write that keeps failing in the same way.
static bool is_repeat(service *serving, const rf_event *event, const rf_resource *resource) {
    const char *told = rf_map_get(&serving->failures, resource->key);
    bool failed = event->type == RF_RESPONDED && event->responded.outcome >= RF_REFUSED;
    if (event->type == RF_INTENDED || event->type == RF_RETRIED)
        return told && resource->failure;
    if (failed && told && rf_eq(told, event->responded.message))
        return true;
    if (event->type == RF_RESPONDED || event->type == RF_SETTLED || event->type == RF_DELETED)
        free(rf_map_remove(&serving->failures, resource->key));
    if (failed)
        rf_map_put(&serving->failures, resource->key, rf_heap_strdup(event->responded.message));
    return false;
}

// They are named as in `history -o json`, which has the rest of the event.
static const rf_value *fields_of(rf_arena *arena, int32_t partition, int64_t offset,
                                 const rf_event *event) {
    rf_value *fields = rf_object(arena);
    rf_set_str(arena, fields, "type", rf_event_name(event->type));
    rf_set_str(arena, fields, "resource", rf_blank(event->resource) ? NULL : event->resource);
    rf_set(arena, fields, "partition", rf_number(arena, partition));
    rf_set(arena, fields, "offset", rf_number(arena, (double)offset));
    return fields;
}

static void tell_event(void *context, int32_t partition, int64_t offset, const rf_event *event,
                       const rf_verdict *verdict) {
    service *serving = context;
    if (!serving->following || !verdict->accepted || !is_meaningful(serving, event) ||
        (verdict->resource && is_repeat(serving, event, verdict->resource)))
        return;
    RF_SCRATCH(scratch);
    const rf_catalog *catalog = serving->session->args->catalog;
    cli_log(event->time,
            rf_blank(event->resource) ? "" : rf_resource_label(&scratch, catalog, event->resource),
            cli_tell(&scratch, catalog, offset, event, verdict),
            fields_of(&scratch, partition, offset, event));
}

static void tell_note(void *context, rf_note_level level, const char *line) {
    (void)context;
    cli_log(cli_now(), level == RF_NOTE_INFO ? "" : "warning", line, NULL);
}

static const char *why_no_partitions(rf_arena *arena, const rf_log *log) {
    return rf_format(arena,
                     log->embedded ? "another process is working on %s; waiting for it to exit"
                                   : "waiting for a share of the partitions of %s",
                     log->name);
}

static bool keep_serving(cli_session *session, void *context, int64_t *wake) {
    RF_SCRATCH(scratch);
    service *serving = context;
    bool working = rf_worker_has_partitions(session->worker);
    if (working && !serving->working)
        cli_log(session->now, "",
                rf_format(&scratch, "worker %s is working on %s%s", session->name,
                          session->log->name,
                          session->state->paused ? ", where cloud writes are paused" : ""),
                NULL);
    serving->working = working;
    if (working) {
        serving->explain_at = session->now + LOCK_GRACE;
    } else if (cli_due(session, serving->explain_at, wake)) {
        cli_log(session->now, "", why_no_partitions(&scratch, session->log), NULL);
        serving->explain_at = RF_NEVER;
    }
    return false;
}

static cli_status serve(const cli_args *args) {
    service serving = {0};
    cli_session session = {args, CLI_SERVES, .hooks = {&serving, tell_event, tell_note},
                           .resumes = true};
    serving.session = &session;
    cli_monitor monitor = {.session = &session};
    if (!cli_monitor_open(&monitor, &session.error) || !cli_session_open(&session)) {
        cli_monitor_close(&monitor);
        return cli_report(&session.error);
    }
    if (cli_session_catch_up(&session)) {
        if (session.cache.resumed)
            cli_log(session.now, "",
                    rf_format(args->arena, "caught up from a snapshot and %s after it",
                              cli_counted(args->arena, session.events, "event")),
                    NULL);
        serving.following = true;
        serving.explain_at = session.now + LOCK_GRACE;
        rf_worker_join(session.worker);
        cli_session_run(&session, keep_serving, &serving);
    }
    if (serving.following && !session.broken)
        cli_log(cli_now(), "",
                rf_format(args->arena, "stopping, with the state at digest %s",
                          rf_state_digest(args->arena, session.state)),
                NULL);
    cli_status status =
        cli_session_close(&session, session.broken ? cli_report(&session.error) : CLI_DONE);
    cli_monitor_close(&monitor);
    if (status == CLI_DONE)
        cli_log(cli_now(), "", "stopped", NULL);
    size_t cursor = 0;
    for (char *told; (told = rf_map_next(&serving.failures, &cursor));)
        free(told);
    rf_map_free(&serving.failures);
    return status;
}

static bool has_partitions(cli_session *session, void *context, int64_t *wake) {
    int64_t *explain_at = context;
    if (rf_worker_has_partitions(session->worker))
        return true;
    if (cli_due(session, *explain_at, wake)) {
        cli_say("%s", why_no_partitions(session->args->arena, session->log));
        *explain_at = RF_NEVER;
    }
    return false;
}

static bool take_turn(cli_session *session) {
    int64_t explain_at = session->now + (session->log->embedded ? LOCK_GRACE : 5 * RF_SECOND);
    rf_worker_join(session->worker);
    cli_ending ending = cli_session_run(session, has_partitions, &explain_at);
    if (ending == CLI_TIMED_OUT)
        return rf_fail(&session->error, RF_UNAVAILABLE,
                       "%s while other workers held %s; stop them, or raise --timeout",
                       session->error.text, session->log->name);
    if (ending != CLI_REACHED)
        return false;
    rf_worker_catch_up(session->worker);
    return cli_session_catch_up(session);
}

static void show_event(void *context, int32_t partition, int64_t offset, const rf_event *event,
                       const rf_verdict *verdict) {
    (void)partition;
    cli_progress_event(context, offset, event, verdict);
}

static void show_note(void *context, rf_note_level level, const char *line) {
    (void)level;
    cli_progress_erase(context);
    cli_warn(line);
}

static void summarise(const cli_snapshot *snapshot) {
    RF_SCRATCH(scratch);
    size_t existing = 0;
    for (size_t i = 0; i < snapshot->count; i++)
        existing += rf_exists(snapshot->items[i].resource);
    size_t unfinished = snapshot->count - snapshot->in_phase[RF_PHASE_DONE];
    cli_result("%zu of %s up to date", existing - unfinished,
               cli_counted(&scratch, existing, "resource"));
}

static cli_status sweep_once(cli_session *session, void *context) {
    (void)context;
    cli_wait wait = cli_wait_new(session);
    session->hooks = (rf_worker_hooks){&wait.progress, show_event, show_note};
    cli_status status = CLI_FAILED;
    if (take_turn(session)) {
        rf_worker_sweep(session->worker);
        cli_ending ending = cli_wait_run(&wait);
        int64_t unread = ending == CLI_REACHED ? rf_worker_sweep_failures(session->worker) : 0;
        if (ending == CLI_REACHED && !unread)
            summarise(&wait.snapshot);
        status = cli_wait_report(&wait, ending);
        if (unread && status == CLI_DONE) {
            cli_say("error: %s failed, so drift may have been missed; run it again",
                    cli_counted(session->args->arena, (size_t)unread, "cloud read"));
            status = CLI_FAILED;
        }
    } else {
        cli_report(&session->error);
    }
    session->hooks = (rf_worker_hooks){0};
    cli_wait_free(&wait);
    return status;
}

cli_status cli_worker(const cli_args *args) {
    if (rf_eq(cli_text(args, FLAG_LOG_FORMAT), "json"))
        cli_use_json();
    if (!cli_on(args, FLAG_ONCE))
        return serve(args);
    if (cli_text(args, FLAG_LISTEN)) {
        cli_say("error: --listen is for a worker that keeps running; leave out it or --once");
        return CLI_BAD_INPUT;
    }
    cli_session session = {.args = args, .role = CLI_WRITES, .resumes = true};
    return cli_session_with(&session, sweep_once, NULL);
}
