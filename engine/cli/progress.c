#include "engine/cli/progress.h"

#include "engine/cli/flags.h"
#include "engine/cli/output.h"
#include "engine/query/event_text.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define FRAME (RF_SECOND / 10)
#define MOST_ROWS 8
#define BAR_WIDTH 20
// Trouble that passes or proves final sooner than this is left to the closing report.
#define LINGERING (RF_SECOND / 2)

#define NO_WRAP "\033[?7l"
#define WRAP "\033[?7h"

typedef struct {
    int64_t since;
    bool told;
} trouble;

static const struct {
    const char *words, *mark, *colour;
} phases[] = {
    [RF_PHASE_BUSY] = {"in progress", ">", "36"}, [RF_PHASE_WAITING] = {"waiting", ".", "2"},
    [RF_PHASE_STUCK] = {"stuck", "!", "31"},      [RF_PHASE_PAUSED] = {"paused", "=", "33"},
    [RF_PHASE_DONE] = {"done", "#", "32"},
};

cli_progress cli_progress_new(cli_session *session) {
    bool live = isatty(STDERR_FILENO) && !rf_eq(getenv("TERM"), "dumb") &&
                !rf_eq(cli_text(session->args, FLAG_LOG_FORMAT), "json");
    return (cli_progress){.session = session,
                          .live = live,
                          .colour = live && rf_blank(getenv("NO_COLOR")),
                          .started = session->now,
                          .next_frame = session->now + FRAME};
}

void cli_progress_free(cli_progress *progress) {
    cli_progress_erase(progress);
    rf_map_free(&progress->last_lines);
    rf_map_free(&progress->troubles);
    rf_arena_free(&progress->arena);
}

static const char *label(rf_arena *arena, const cli_progress *progress, const char *key) {
    return cli_safe(arena, rf_resource_label(arena, progress->session->args->catalog, key));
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
        cli_tell(&scratch, progress->session->args->catalog, offset, event, verdict);
    if (rf_eq(rf_map_get(&progress->last_lines, key), words))
        return;
    rf_map_put(&progress->last_lines, key, rf_strdup(&progress->arena, words));
    cli_say("%s: %s", label(&scratch, progress, key), words);
}

static void tell_lingering(cli_progress *progress, const rf_resource *resource) {
    const char *message = cli_tell_trouble(resource);
    if (!message)
        return;
    trouble *known = rf_map_get(&progress->troubles, message);
    if (!known) {
        known = RF_NEW(&progress->arena, trouble, 1);
        known->since = progress->session->now;
        rf_map_put(&progress->troubles, rf_strdup(&progress->arena, message), known);
    }
    if (known->told || progress->session->now < known->since + LINGERING)
        return;
    RF_SCRATCH(scratch);
    known->told = true;
    cli_say("%s: %s (still trying)", label(&scratch, progress, resource->key), message);
}

bool cli_progress_has_told(const cli_progress *progress, const char *message) {
    const trouble *known = rf_map_get(&progress->troubles, message);
    return known && known->told;
}

static void paint(rf_buf *frame, const cli_progress *progress, rf_phase phase, const char *text) {
    if (progress->colour)
        rf_buf_format(frame, "\033[%sm%s\033[0m", phases[phase].colour, text);
    else
        rf_buf_str(frame, text);
}

static void draw_counts(rf_buf *frame, const cli_progress *progress, const cli_snapshot *snapshot) {
    size_t done = snapshot->in_phase[RF_PHASE_DONE];
    char bar[BAR_WIDTH + 1] = "";
    for (size_t i = 0; i < BAR_WIDTH; i++)
        bar[i] = i < done * BAR_WIDTH / snapshot->count ? '#' : ' ';
    rf_buf_char(frame, '[');
    paint(frame, progress, RF_PHASE_DONE, bar);
    rf_buf_format(frame, "] %zu/%zu done", done, snapshot->count);
    for (rf_phase phase = 0; phase < RF_PHASE_DONE; phase++) {
        if (!snapshot->in_phase[phase])
            continue;
        rf_buf_str(frame, ", ");
        paint(frame, progress, phase,
              rf_format(frame->arena, "%zu %s", snapshot->in_phase[phase], phases[phase].words));
    }
    rf_buf_format(frame, " (%s)\n",
                  cli_age(frame->arena, progress->session->now - progress->started));
}

// The most telling first: what is stuck, calls in flight, other work, and what waits for those.
static int urgency(const rf_progress *item) {
    if (item->phase == RF_PHASE_BUSY)
        return item->resource->intent ? 1 : 2;
    return item->phase == RF_PHASE_STUCK ? 0 : item->phase == RF_PHASE_WAITING ? 3 : -1;
}

static int draw_rows(rf_buf *frame, const cli_progress *progress, const cli_snapshot *snapshot) {
    const rf_progress *rows[MOST_ROWS];
    const char *labels[MOST_ROWS];
    int count = 0, width = 0;
    for (int level = 0; level <= 3; level++) {
        for (size_t i = 0; i < snapshot->count && count < MOST_ROWS; i++) {
            if (urgency(&snapshot->items[i]) != level)
                continue;
            rows[count] = &snapshot->items[i];
            labels[count] = label(frame->arena, progress, rows[count]->resource->key);
            int length = (int)strlen(labels[count++]);
            width = length > width ? length : width;
        }
    }
    for (int i = 0; i < count; i++) {
        rf_phase phase = rows[i]->phase;
        paint(frame, progress, phase,
              rf_format(frame->arena, " %s %-*s", phases[phase].mark, width, labels[i]));
        rf_buf_format(frame, "  %s\n",
                      cli_safe(frame->arena, cli_tell_activity(frame->arena, rows[i]->resource)));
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
static void draw(cli_progress *progress, const cli_snapshot *snapshot) {
    RF_SCRATCH(scratch);
    rf_buf frame = {.arena = &scratch};
    add_erasure(&frame, progress);
    rf_buf_str(&frame, NO_WRAP);
    draw_counts(&frame, progress, snapshot);
    progress->lines_drawn = 1 + draw_rows(&frame, progress, snapshot);
    rf_buf_str(&frame, WRAP);
    (void)fputs(rf_buf_text(&frame), stderr);
}

void cli_progress_show(cli_progress *progress, const cli_snapshot *snapshot, int64_t *wake) {
    const cli_session *session = progress->session;
    if (!snapshot->count || !cli_due(session, progress->next_frame, wake))
        return;
    progress->next_frame = session->now + (progress->live ? FRAME : LINGERING / 2);
    cli_due(session, progress->next_frame, wake);
    if (progress->live) {
        draw(progress, snapshot);
        return;
    }
    for (size_t i = 0; i < snapshot->count; i++)
        if (snapshot->items[i].phase == RF_PHASE_BUSY)
            tell_lingering(progress, snapshot->items[i].resource);
}
