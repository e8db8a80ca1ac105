// Keeps rf_object_state.recent_updates, a text with one line for each entry:
//
//   "UPDATE TIME"                       the update was completed
//   "UPDATE+ TIME"                      the update was completed, and took several steps
//   "+API_CALL TIME"                    a step of the update that was completed at that time
//   "UPDATE/API_CALL TIME"              a step of the one update that is under way
#include "engine/state/recent_updates.h"

#include "engine/state/store.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#define EACH_LINE(line, object)                                                                    \
    for (const char *line = (object)->recent_updates; !rf_blank(line); line = after(line))

static const char *after(const char *line) {
    line += strcspn(line, "\n");
    return *line ? line + 1 : line;
}

static int64_t time_of(const char *line) {
    return strtoll(line + strcspn(line, " \n"), NULL, 10);
}

static const char *name_of(rf_arena *arena, const char *line) {
    return rf_strndup(arena, line, strcspn(line, " \n"));
}

static bool is_step(const char *line) {
    return line[strcspn(line, "/ \n")] == '/';
}

static bool is_about(const char *line, const char *update) {
    size_t length = strcspn(line, "/ \n");
    return length == strlen(update) && strncmp(line, update, length) == 0;
}

// Keeps the other completed updates, and this update's steps if `keeps_steps`. Then adds `entry`.
static void rewrite(rf_object_state *object, const char *update, bool keeps_steps,
                    const char *entry, int64_t time) {
    RF_SCRATCH(arena);
    rf_buf text = {.arena = &arena};
    const char *start = entry ? rf_format(&arena, "%s ", entry) : NULL;
    EACH_LINE(line, object) {
        bool is_kept = is_about(line, update) ? is_step(line) && keeps_steps : !is_step(line);
        if (is_kept && !(start && rf_starts(line, start)))
            rf_buf_add(&text, line, (size_t)(after(line) - line));
    }
    if (start)
        rf_buf_format(&text, "%s%" PRId64 "\n", start, time);
    rf_store_text(&object->recent_updates, rf_buf_text(&text));
}

void rf_note_whole_update(rf_object_state *object, const rf_intent *intent, int64_t time) {
    RF_SCRATCH(arena);
    rf_value *entries = rf_list(&arena);
    EACH_LINE(line, object) {
        if (!is_step(line) || !is_about(line, intent->call))
            continue;
        const char *call = strrchr(name_of(&arena, line), '/') + 1;
        rf_push(&arena, entries, rf_string(&arena, rf_format(&arena, "+%s", call)));
    }
    if (rf_count(entries))
        rf_push(&arena, entries, rf_string(&arena, rf_format(&arena, "%s+", intent->call)));
    rf_push(&arena, entries, rf_string(&arena, intent->call));
    RF_EACH(entry, entries)
        rewrite(object, rf_str(entry->value), false, rf_str(entry->value), time);
}

void rf_note_update_step(rf_object_state *object, const rf_intent *intent, const char *api_call,
                         int64_t time) {
    RF_SCRATCH(arena);
    const char *entry = rf_format(&arena, "%s/%s", intent->call, api_call ? api_call : "");
    rewrite(object, intent->call, true, entry, time);
}

void rf_note_update_in_doubt(rf_object_state *object, const rf_intent *intent) {
    rewrite(object, intent->call, true, NULL, 0);
}

int64_t rf_updated_at(const rf_object_state *object, const char *update) {
    EACH_LINE(line, object) {
        if (!is_step(line) && is_about(line, update))
            return time_of(line);
    }
    return 0;
}

int64_t rf_updated_in_steps_at(rf_arena *arena, const rf_object_state *object, const char *update) {
    return rf_updated_at(object, rf_format(arena, "%s+", update));
}

bool rf_has_unfinished_update(const rf_object_state *object) {
    EACH_LINE(line, object) {
        if (is_step(line))
            return true;
    }
    return false;
}

bool rf_is_unfinished_update(const rf_object_state *object, const char *update) {
    EACH_LINE(line, object) {
        if (update && is_step(line) && is_about(line, update))
            return true;
    }
    return false;
}

const rf_value *rf_steps_taken(rf_arena *arena, const rf_object_state *object,
                               const rf_intent *intent, int64_t since, int64_t stopped) {
    rf_value *calls = rf_list(arena);
    const char *prefix = rf_format(arena, "%s/", intent->call);
    EACH_LINE(line, object) {
        if (time_of(line) <= since)
            continue;
        if (rf_starts(line, prefix))
            rf_push(arena, calls, rf_string(arena, name_of(arena, line + strlen(prefix))));
        if (*line == '+' && time_of(line) == stopped)
            rf_push(arena, calls, rf_string(arena, name_of(arena, line + 1)));
    }
    return calls;
}
