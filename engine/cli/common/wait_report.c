// Reports how a wait ended, with one line for all the resources that share a cause.
#include "engine/cli/common/wait_report.h"

#include "engine/cli/common/output.h"
#include "engine/compose/compose.h"
#include "engine/diff/removal.h"
#include "engine/query/event_text.h"
#include "engine/spec/label.h"
#include "engine/state/composite.h"

#define MOST_NAMED 3 // on a line that several resources share

// Resources that have the same cause.
typedef struct group {
    struct group *next;
    const char *cause;
    const char *keys[MOST_NAMED];
    size_t count;
} group;

static const char *why_paused(const rf_runtime *runtime, const rf_resource *resource) {
    if (runtime->state->paused && !rf_is_paused_by_manifest(resource))
        return "paused, as all cloud writes are; `refold resume` restarts them";
    if (runtime->options.observe_only)
        return "left as it is, because of --observe-only";
    const char *message = rf_resource_trouble(resource);
    return message ? message : "paused by its manifest";
}

static void print_group(const rf_wait *wait, const cli_progress *progress, const group *same) {
    RF_SCRATCH(scratch);
    rf_buf names = {.arena = &scratch};
    for (size_t i = 0; i < same->count && i < MOST_NAMED; i++)
        rf_buf_format(&names, "%s%s", i ? ", " : "",
                      rf_distinct_label(&scratch, wait->runtime->options.catalog,
                                        wait->runtime->state, same->keys[i]));
    if (same->count > MOST_NAMED)
        rf_buf_format(&names, " and %zu more", same->count - MOST_NAMED);
    bool shown = cli_progress_has_shown(progress, same->cause);
    cli_say("%s: %s", rf_buf_text(&names),
            shown ? "still held up by the error above" : same->cause);
}

static void report_phase(const rf_wait *wait, const cli_progress *progress, rf_phase phase) {
    RF_SCRATCH(scratch);
    rf_map by_cause = {0};
    group *first = NULL, **last = &first;
    for (size_t i = 0; i < wait->progress.count; i++) {
        const rf_resource *resource = wait->progress.items[i].resource;
        if (wait->progress.items[i].phase != phase)
            continue;
        const char *cause = phase == RF_PHASE_PAUSED ? why_paused(wait->runtime, resource)
                                                     : rf_resource_activity(&scratch, resource);
        // A composite's message repeats the error of its stuck child, which gets a line of its own.
        if (phase == RF_PHASE_WAITING && rf_has_composite_status(resource) &&
            wait->progress.in_phase[RF_PHASE_STUCK])
            cause = RF_COMPOSING_TEXT;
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
        print_group(wait, progress, same);
    rf_map_free(&by_cause);
}

static void report_warnings(const rf_wait *wait) {
    RF_SCRATCH(scratch);
    rf_value *shown = rf_object(&scratch);
    for (size_t i = 0; wait->keys && i < wait->progress.count; i++) {
        const rf_resource *resource = wait->progress.items[i].resource;
        RF_EACH(warning, rf_unmanaged_warnings(&scratch, resource))
            cli_warning("%s: %s",
                        rf_distinct_label(&scratch, wait->runtime->options.catalog,
                                          wait->runtime->state, resource->key),
                        rf_str(warning->value));
        RF_EACH(warning, rf_rendering_warnings(&scratch, resource)) {
            const char *line = rf_text_of(&scratch, warning->value);
            if (!rf_get(shown, line))
                cli_warning("%s: %s",
                            rf_distinct_label(&scratch, wait->runtime->options.catalog,
                                              wait->runtime->state, resource->key),
                            line);
            rf_set(&scratch, shown, line, rf_null());
        }
    }
}

cli_status cli_report_wait(const rf_wait *wait, const cli_progress *progress,
                           rf_run_result result) {
    const rf_runtime *runtime = wait->runtime;
    if (result == RF_RUN_BROKEN)
        return cli_report(&runtime->error);
    report_warnings(wait);
    report_phase(wait, progress, RF_PHASE_PAUSED);
    if (result == RF_RUN_REACHED && !rf_wait_has_failed(wait))
        return CLI_DONE;
    // Stuck resources come last, where the user looks first, since the others are waiting for them.
    report_phase(wait, progress, RF_PHASE_WAITING);
    report_phase(wait, progress, RF_PHASE_BUSY);
    report_phase(wait, progress, RF_PHASE_STUCK);
    if (result != RF_RUN_REACHED)
        cli_error("%s; nothing is lost: %s", runtime->error.text,
                  runtime->log->embedded ? "run the command again to go on"
                                         : "the log's workers go on with it");
    return CLI_FAILED;
}
