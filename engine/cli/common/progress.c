// Draws the live view of a wait, or prints its changes as lines.
#include "engine/cli/common/progress.h"

#include "engine/base/phrases.h"
#include "engine/cli/common/flags.h"
#include "engine/cli/common/output.h"
#include "engine/query/event_text.h"
#include "engine/spec/label.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define FRAME (RF_SECOND / 10)
#define MOST_ROWS 8
#define BAR_WIDTH 20
// An error gets a "still trying" line only once it has lasted this long. By then most errors have
// passed, or have ended the wait and are in the final report.
#define LINGERING (RF_SECOND / 2)
#define REMINDER_INTERVAL RF_MINUTE

#define NO_WRAP "\033[?7l"
#define WRAP "\033[?7h"

typedef struct {
    int64_t since;
    bool shown;
} trouble;

static const struct {
    const char *words, *mark, *colour;
} phases[] = {
    [RF_PHASE_BUSY] = {"in progress", ">", "36"}, [RF_PHASE_WAITING] = {"waiting", ".", "2"},
    [RF_PHASE_STUCK] = {"stuck", "!", "31"},      [RF_PHASE_PAUSED] = {"paused", "=", "33"},
    [RF_PHASE_DONE] = {"done", "#", "32"},
};

cli_progress cli_progress_new(const cli_args *args, const rf_runtime *runtime) {
    bool live = isatty(STDERR_FILENO) && !rf_eq(getenv("TERM"), "dumb") &&
                !rf_eq(cli_text(args, FLAG_LOG_FORMAT), "json");
    return (cli_progress){.runtime = runtime,
                          .live = live,
                          .colour = live && rf_blank(getenv("NO_COLOR")),
                          .started = runtime->now,
                          .reminded = runtime->now};
}

void cli_progress_free(cli_progress *progress) {
    cli_progress_erase(progress);
    rf_map_free(&progress->last_lines);
    rf_map_free(&progress->troubles);
    rf_arena_free(&progress->arena);
}

static const char *label(rf_arena *arena, const cli_progress *progress, const char *key) {
    return rf_safe_line(arena, rf_distinct_label(arena, progress->runtime->options.catalog,
                                                 progress->runtime->state, key));
}

static bool is_change(const rf_event *event) {
    return event->type == RF_INTENDED || event->type == RF_SETTLED || event->type == RF_ADOPTED ||
           event->type == RF_RETIRED || event->type == RF_OFFERED || event->type == RF_DELETED;
}

void cli_progress_event(cli_progress *progress, int64_t offset, const rf_event *event,
                        const rf_verdict *verdict) {
    if (progress->live || !verdict->accepted || !verdict->resource || !is_change(event))
        return;
    RF_SCRATCH(scratch);
    const char *key = verdict->resource->key;
    const char *words =
        rf_event_text(&scratch, progress->runtime->options.catalog, offset, event, verdict);
    if (rf_eq(rf_map_get(&progress->last_lines, key), words))
        return;
    rf_map_put(&progress->last_lines, key, rf_strdup(&progress->arena, words));
    cli_say("%s: %s", label(&scratch, progress, key), words);
}

static void show_lingering_error(cli_progress *progress, const rf_resource *resource) {
    const char *message = rf_resource_trouble(resource);
    if (!message)
        return;
    trouble *known = rf_map_get(&progress->troubles, message);
    if (!known) {
        known = RF_NEW(&progress->arena, trouble, 1);
        known->since = progress->runtime->now;
        rf_map_put(&progress->troubles, rf_strdup(&progress->arena, message), known);
    }
    if (known->shown || progress->runtime->now < known->since + LINGERING)
        return;
    RF_SCRATCH(scratch);
    known->shown = true;
    cli_say("%s: %s (still trying)", label(&scratch, progress, resource->key), message);
}

bool cli_progress_has_shown(const cli_progress *progress, const char *message) {
    const trouble *known = rf_map_get(&progress->troubles, message);
    return known && known->shown;
}

static void paint(rf_buf *frame, const cli_progress *progress, rf_phase phase, const char *text) {
    if (progress->colour)
        rf_buf_format(frame, "\033[%sm%s\033[0m", phases[phase].colour, text);
    else
        rf_buf_str(frame, text);
}

static void draw_counts(rf_buf *frame, const cli_progress *progress,
                        const rf_wait_progress *standing) {
    size_t done = standing->in_phase[RF_PHASE_DONE];
    char bar[BAR_WIDTH + 1] = "";
    for (size_t i = 0; i < BAR_WIDTH; i++)
        bar[i] = i < done * BAR_WIDTH / standing->count ? '#' : ' ';
    rf_buf_char(frame, '[');
    paint(frame, progress, RF_PHASE_DONE, bar);
    rf_buf_format(frame, "] %zu/%zu done", done, standing->count);
    for (rf_phase phase = 0; phase < RF_PHASE_DONE; phase++) {
        if (!standing->in_phase[phase])
            continue;
        rf_buf_str(frame, ", ");
        paint(frame, progress, phase,
              rf_format(frame->arena, "%zu %s", standing->in_phase[phase], phases[phase].words));
    }
    rf_buf_format(frame, " (%s)\n",
                  rf_age_text(frame->arena, progress->runtime->now - progress->started));
}

// The order of the rows: stuck resources, calls in flight, other work, and last the resources that
// are waiting. Returns -1 for a resource that gets no row.
static int urgency(const rf_progress *item) {
    if (item->phase == RF_PHASE_BUSY)
        return item->resource->intent ? 1 : 2;
    return item->phase == RF_PHASE_STUCK ? 0 : item->phase == RF_PHASE_WAITING ? 3 : -1;
}

static int draw_rows(rf_buf *frame, const cli_progress *progress,
                     const rf_wait_progress *standing) {
    const rf_progress *rows[MOST_ROWS];
    const char *labels[MOST_ROWS];
    int count = 0, width = 0;
    for (int level = 0; level <= 3; level++) {
        for (size_t i = 0; i < standing->count && count < MOST_ROWS; i++) {
            if (urgency(&standing->items[i]) != level)
                continue;
            rows[count] = &standing->items[i];
            labels[count] = label(frame->arena, progress, rows[count]->resource->key);
            int length = (int)strlen(labels[count++]);
            width = length > width ? length : width;
        }
    }
    for (int i = 0; i < count; i++) {
        rf_phase phase = rows[i]->phase;
        paint(frame, progress, phase,
              rf_format(frame->arena, " %s %-*s", phases[phase].mark, width, labels[i]));
        rf_buf_format(
            frame, "  %s\n",
            rf_safe_line(frame->arena, rf_resource_activity(frame->arena, rows[i]->resource)));
    }
    return count;
}

static void add_erasure(rf_buf *frame, cli_progress *progress) {
    if (progress->lines_drawn)
        rf_buf_format(frame, "\r\033[%dA\033[J", progress->lines_drawn);
    progress->lines_drawn = 0;
}

void cli_progress_erase(cli_progress *progress) {
    RF_SCRATCH(scratch);
    rf_buf frame = {.arena = &scratch};
    add_erasure(&frame, progress);
    (void)fputs(rf_buf_text(&frame), stderr);
}

// Long lines are cut rather than wrapped, so that the next frame knows how far up to go.
static void draw(cli_progress *progress, const rf_wait_progress *standing) {
    RF_SCRATCH(scratch);
    rf_buf frame = {.arena = &scratch};
    add_erasure(&frame, progress);
    rf_buf_str(&frame, NO_WRAP);
    draw_counts(&frame, progress, standing);
    progress->lines_drawn = 1 + draw_rows(&frame, progress, standing);
    rf_buf_str(&frame, WRAP);
    (void)fputs(rf_buf_text(&frame), stderr);
}

// Without the live view, a long wait would otherwise be silent.
static void remind(cli_progress *progress, const rf_wait_progress *standing) {
    RF_SCRATCH(scratch);
    int64_t now = progress->runtime->now;
    if (now < progress->reminded + REMINDER_INTERVAL)
        return;
    progress->reminded = now;
    for (size_t i = 0, rows = 0; i < standing->count && rows < MOST_ROWS; i++) {
        const rf_resource *resource = standing->items[i].resource;
        if (standing->items[i].phase != RF_PHASE_BUSY)
            continue;
        rows++;
        cli_say("%s: %s (still waiting after %s)", label(&scratch, progress, resource->key),
                rf_resource_activity(&scratch, resource),
                rf_age_text(&scratch, now - progress->started));
    }
}

static void show(void *context, const rf_wait_progress *standing) {
    cli_progress *progress = context;
    if (progress->live) {
        draw(progress, standing);
        return;
    }
    for (size_t i = 0; i < standing->count; i++)
        if (standing->items[i].phase == RF_PHASE_BUSY)
            show_lingering_error(progress, standing->items[i].resource);
    remind(progress, standing);
}

void cli_progress_warn(cli_progress *progress, const char *line) {
    cli_progress_erase(progress);
    cli_warn(line);
}

static void warn_of_no_workers(void *context) {
    cli_progress *progress = context;
    cli_progress_erase(progress);
    cli_warning("no worker is running on %s; the request waits there until you start `refold "
                "worker`",
                progress->runtime->log->name);
}

rf_wait_observer cli_progress_observer(cli_progress *progress) {
    return (rf_wait_observer){.context = progress,
                              .first_show = FRAME,
                              .show_interval = progress->live ? FRAME : LINGERING / 2,
                              .show = show,
                              .no_workers = warn_of_no_workers};
}
