// Matches whole texts against regular expressions.
#include "refold/whole_match.h"

#include "refold/pattern.h"

static bool names_group(const char *text) {
    return text[0] == '\\' && text[1] >= '0' && text[1] <= '9';
}

bool rf_match_valid(const char *pattern, const char *replacement) {
    RF_SCRATCH(scratch);
    // With an empty alternative it matches no text at all, which tells how many groups it has.
    const char *optional = pattern ? rf_format(&scratch, "%s|", pattern) : NULL;
    size_t groups = optional ? rf_count(rf_whole_match(&scratch, optional, "")) : 0;
    for (const char *c = replacement; c && *c; c++)
        if (names_group(c) && (size_t)(c[1] - '0') >= groups)
            return false;
    return groups > 0;
}

const rf_value *rf_whole_match(rf_arena *arena, const char *pattern, const char *text) {
    if (!pattern || !text)
        return NULL;
    rf_error err;
    const rf_value *groups =
        rf_pattern_groups(arena, rf_format(arena, "(?s)^(?:%s)$", pattern), text, &err);
    return rf_count(groups) ? groups : NULL;
}

const char *rf_match_part(rf_arena *arena, const rf_value *patterns, const char *text) {
    RF_EACH(pattern, patterns) {
        const rf_value *groups = rf_whole_match(arena, rf_str(pattern->value), text);
        if (groups)
            return rf_str(rf_item(groups, rf_count(groups) - 1));
    }
    return NULL;
}

const char *rf_match_fill(rf_arena *arena, const char *replacement, const rf_value *groups) {
    rf_buf out = {.arena = arena};
    for (const char *c = replacement; *c; c++) {
        if (names_group(c))
            rf_buf_str(&out, rf_bytes_of(rf_str(rf_item(groups, (size_t)(*++c - '0')))).data);
        else
            rf_buf_char(&out, *c);
    }
    return rf_buf_text(&out);
}
