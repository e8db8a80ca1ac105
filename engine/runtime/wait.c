#include "engine/runtime/wait.h"

#include "engine/cli/flags.h"
#include "engine/cli/output.h"
#include "engine/compose/compose.h"
#include "engine/diff/removal.h"
#include "engine/query/event_text.h"
#include "engine/state/composite.h"

#define MOST_NAMED 3 // on a line that several resources share
#define LONGEST_UNSHOWN (2 * RF_SECOND)
#define ROLL_CALL (2 * RF_SECOND)

// Resources that have one cause.
typedef struct group {
    struct group *next;
    const char *cause;
    const char *keys[MOST_NAMED];
    size_t count;
} group;

cli_wait cli_wait_new(cli_session *session) {
    cli_wait wait = {.session = session, .progress = cli_progress_new(session), .stale = true};
    for (size_t i = 0; i < session->state->resource_count; i++) {
        rf_resource *resource = session->state->resources[i];
        if (resource->failure || (resource->hold && resource->hold->needs_person))
            rf_map_put(&wait.stuck_before, resource->key, resource);
    }
    return wait;
}

void cli_wait_free(cli_wait *wait) {
    cli_progress_free(&wait->progress);
    rf_arena_free(&wait->snapshot.arena);
    rf_map_free(&wait->stuck_before);
}

static void take_snapshot(cli_wait *wait) {
    cli_snapshot *snapshot = &wait->snapshot;
    int64_t began = cli_now();
    bool first = !wait->taken; // which also builds the graph, so it says nothing of the next
    rf_arena_free(&snapshot->arena);
    *snapshot = (cli_snapshot){0};
    snapshot->items = rf_worker_progress(wait->session->worker, &snapshot->arena, wait->keys,
                                         wait->key_count, &snapshot->count);
    for (size_t i = 0; i < snapshot->count; i++)
        snapshot->in_phase[snapshot->items[i].phase]++;
    wait->stale = false;
    wait->taken = cli_now();
    // At most a tenth of the time goes on looking. The first millisecond may be just rounding.
    int64_t cost = wait->taken - began;
    wait->earliest_next = cost > 1 && !first ? wait->taken + 9 * cost : 0;
    // A hundredth is enough for a look that is only for show.
    int64_t pause = cost > 1 && !first ? 99 * cost : 0;
    wait->earliest_shown = wait->taken + (pause < LONGEST_UNSHOWN ? pause : LONGEST_UNSHOWN);
}

bool cli_wait_lacks_workers(cli_wait *wait, int64_t *wake) {
    RF_SCRATCH(scratch);
    const cli_session *session = wait->session;
    rf_log *log = session->log;
    if (log->embedded || !log->ops->group || rf_worker_has_partitions(session->worker) ||
        rf_worker_trouble(session->worker) || !cli_due(session, wait->next_roll_call, wake))
        return wait->no_workers;
    rf_group workers;
    rf_error err;
    bool known = log->ops->group(log, &scratch, &workers, &err);
    // The question blocks, so one that fails is asked ever more rarely.
    wait->roll_call_delay = known ? 0 : 4 * wait->roll_call_delay + ROLL_CALL;
    wait->next_roll_call = cli_now() + (known ? ROLL_CALL : wait->roll_call_delay);
    cli_due(session, wait->next_roll_call, wake);
    bool none = known && !workers.count;
    if (none && !wait->no_workers) {
        cli_progress_erase(&wait->progress);
        cli_say("warning: no worker is running on %s; the request waits there until you start "
                "`refold worker`",
                log->name);
    }
    return wait->no_workers = none;
}

static bool has_settled(cli_session *session, void *context, int64_t *wake) {
    cli_wait *wait = context;
    // A worker reads what was applied again, for drift, and no event says that it has.
    bool idle = !rf_worker_has_partitions(session->worker) || rf_worker_idle(session->worker);
    // A decision can also change with the time alone.
    if (session->events != wait->events_seen || idle != wait->was_idle ||
        cli_due(session, wait->taken + RF_SECOND, wake))
        wait->stale = true;
    if (session->events != wait->events_seen || !wait->last_event)
        wait->last_event = session->now;
    wait->events_seen = session->events;
    wait->was_idle = idle;
    bool wanted = idle || (cli_due(session, wait->progress.next_frame, wake) &&
                           cli_due(session, wait->earliest_shown, wake));
    if (wait->stale && wanted && cli_due(session, wait->earliest_next, wake))
        take_snapshot(wait);
    if (idle && !wait->stale && !wait->snapshot.in_phase[RF_PHASE_BUSY])
        return true;
    if (cli_due(session, wait->last_event + ROLL_CALL, wake))
        cli_wait_lacks_workers(wait, wake);
    cli_progress_show(&wait->progress, &wait->snapshot, wake);
    return false;
}

cli_ending cli_wait_run(cli_wait *wait) {
    cli_ending ending = cli_session_run(wait->session, has_settled, wait);
    if (ending == CLI_TIMED_OUT || ending == CLI_INTERRUPTED)
        take_snapshot(wait);
    cli_progress_erase(&wait->progress);
    return ending;
}

static bool is_asked(const cli_wait *wait, const rf_progress *item) {
    return item->asked || !wait->keys;
}

static bool has_paused_itself(const rf_resource *resource) {
    return resource->hold && resource->hold->why == RF_CAUSE_PAUSED;
}

static const char *why_paused(const cli_session *session, const rf_resource *resource) {
    if (session->state->paused && !has_paused_itself(resource))
        return "paused, as all cloud writes are; `refold resume` restarts them";
    if (cli_on(session->args, FLAG_OBSERVE_ONLY))
        return "left as it is, because of --observe-only";
    const char *message = cli_tell_trouble(resource);
    return message ? message : "paused by its manifest";
}

static void print_group(const cli_wait *wait, const group *same) {
    RF_SCRATCH(scratch);
    rf_buf names = {.arena = &scratch};
    for (size_t i = 0; i < same->count && i < MOST_NAMED; i++)
        rf_buf_format(&names, "%s%s", i ? ", " : "",
                      rf_resource_label(&scratch, wait->session->args->catalog, same->keys[i]));
    if (same->count > MOST_NAMED)
        rf_buf_format(&names, " and %zu more", same->count - MOST_NAMED);
    bool told = cli_progress_has_told(&wait->progress, same->cause);
    cli_say("%s: %s", rf_buf_text(&names), told ? "still held up by the error above" : same->cause);
}

static void report_phase(const cli_wait *wait, rf_phase phase) {
    RF_SCRATCH(scratch);
    rf_map by_cause = {0};
    group *first = NULL, **last = &first;
    for (size_t i = 0; i < wait->snapshot.count; i++) {
        const rf_resource *resource = wait->snapshot.items[i].resource;
        if (wait->snapshot.items[i].phase != phase)
            continue;
        const char *cause = phase == RF_PHASE_PAUSED ? why_paused(wait->session, resource)
                                                     : cli_tell_activity(&scratch, resource);
        // A composite repeats its child's trouble, which has a line of its own here.
        if (phase == RF_PHASE_WAITING && rf_has_composite_status(resource) &&
            wait->snapshot.in_phase[RF_PHASE_STUCK])
            cause = CLI_COMPOSING;
        group *same = rf_map_get(&by_cause, cause);
        if (!same) {
            same = *last = RF_NEW(&scratch, group, 1);
            same->cause = cause;
            last = &same->next;
            rf_map_put(&by_cause, cause, same);
        }
        if (same->count < MOST_NAMED)
            same->keys[same->count] = resource->key;
        same->count++;
    }
    for (const group *same = first; same; same = same->next)
        print_group(wait, same);
    rf_map_free(&by_cause);
}

static void report_warnings(const cli_wait *wait) {
    RF_SCRATCH(scratch);
    rf_value *told = rf_object(&scratch);
    for (size_t i = 0; wait->keys && i < wait->snapshot.count; i++) {
        const rf_resource *resource = wait->snapshot.items[i].resource;
        RF_EACH(warning, rf_unmanaged_warnings(&scratch, resource))
            cli_say("warning: %s: %s",
                    rf_resource_label(&scratch, wait->session->args->catalog, resource->key),
                    rf_str(warning->value));
        RF_EACH(warning, rf_rendering_warnings(&scratch, resource)) {
            const char *line = rf_text_of(&scratch, warning->value);
            if (!rf_get(told, line))
                cli_say("warning: %s: %s",
                        rf_resource_label(&scratch, wait->session->args->catalog, resource->key),
                        line);
            rf_set(&scratch, told, line, rf_null());
        }
    }
}

static bool names_a_composition(const cli_wait *wait) {
    for (size_t i = 0; wait->keys && i < wait->key_count; i++)
        if (rf_starts(wait->keys[i], RF_COMPOSITION_ID "/"))
            return true;
    return false;
}

// A Composition is not carried out while its output is held, however often it is applied.
static bool holds_output(const rf_resource *resource) {
    const rf_hold *hold = resource->hold;
    return hold && (rf_cause_is_approvable(hold->why) || hold->why == RF_CAUSE_FORBIDDEN) &&
           (resource->side_effect || rf_has_composite_status(resource));
}

static bool has_failed(const cli_wait *wait) {
    bool composes = names_a_composition(wait);
    for (size_t i = 0; i < wait->snapshot.count; i++) {
        const rf_progress *item = &wait->snapshot.items[i];
        if (item->phase == RF_PHASE_WAITING && is_asked(wait, item))
            return true;
        // A manifest that asks for a pause has got it. Any other request is left undone.
        if (item->phase == RF_PHASE_PAUSED && wait->keys && item->asked &&
            (item->resource->deleting || !has_paused_itself(item->resource)))
            return true;
        if (item->phase == RF_PHASE_STUCK &&
            (is_asked(wait, item) || !rf_map_get(&wait->stuck_before, item->resource->key) ||
             (composes && holds_output(item->resource))))
            return true;
    }
    return false;
}

cli_status cli_wait_report(const cli_wait *wait, cli_ending ending) {
    const cli_session *session = wait->session;
    if (ending == CLI_BROKEN)
        return cli_report(&session->error);
    report_warnings(wait);
    report_phase(wait, RF_PHASE_PAUSED);
    if (ending == CLI_REACHED && !has_failed(wait))
        return CLI_DONE;
    // Causes come last, where the eye lands.
    report_phase(wait, RF_PHASE_WAITING);
    report_phase(wait, RF_PHASE_BUSY);
    report_phase(wait, RF_PHASE_STUCK);
    if (ending != CLI_REACHED)
        cli_say("error: %s; nothing is lost: %s", session->error.text,
                session->log->embedded ? "run the command again to go on"
                                       : "the log's workers go on with it");
    return CLI_FAILED;
}
