// Gathers what a survey has to say, so that one line stands for many objects.
#include "engine/discover/surveyor.h"

#include <stdarg.h>
#include <stdio.h>

// A line is cut at RF_LONGEST_LINE, so a long list goes on in another.
enum { LINE_BYTES = 1500, LONGEST_ITEM = 200 };

void rf_remark(rf_survey *survey, rf_value *notes, const char *about, const char *format, ...) {
    rf_error heading;
    va_list args;
    va_start(args, format);
    (void)vsnprintf(heading.text, sizeof heading.text, format, args);
    va_end(args);
    rf_value *items = (rf_value *)rf_get(notes, heading.text); // the survey made it
    if (!items) {
        items = rf_list(survey->arena);
        rf_set(survey->arena, notes, rf_strdup(survey->arena, heading.text), items);
    }
    rf_push(survey->arena, items, rf_string(survey->arena, about));
}

static const rf_value *sorted_set(rf_arena *arena, const rf_value *texts) {
    rf_value *set = rf_object(arena);
    RF_EACH(text, texts)
        rf_add_unsorted(arena, set, rf_str(text->value), text->value);
    (void)rf_sort_keys(set);
    return set;
}

static void add_lines(rf_arena *arena, const rf_entry *note, rf_value *lines) {
    rf_buf line = {.arena = arena};
    const char *last = NULL;
    RF_EACH(item, sorted_set(arena, note->value)) {
        if (last && rf_eq(item->key, last))
            continue;
        if (line.size > LINE_BYTES) {
            rf_push(arena, lines, rf_string(arena, line.data));
            line = (rf_buf){.arena = arena};
        }
        rf_buf_format(&line, "%s%s %s", line.size ? "" : note->key, line.size ? "," : ":",
                      rf_one_line(arena, item->key, LONGEST_ITEM));
        last = item->key;
    }
    rf_push(arena, lines, rf_string(arena, line.size ? line.data : note->key));
}

const rf_value *rf_remark_lines(rf_arena *arena, const rf_value *notes) {
    rf_value *lines = rf_list(arena);
    RF_EACH(note, notes)
        add_lines(arena, note, lines);
    return lines;
}
