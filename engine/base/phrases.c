// Small pieces of text that messages for people share.
#include "engine/base/phrases.h"

#include "refold/suggest.h"

#include <inttypes.h>

const char *rf_safe_line(rf_arena *arena, const char *text) {
    return rf_one_line(arena, text, RF_LONGEST_LINE);
}

const char *rf_did_you_mean(rf_arena *arena, const char *word, const rf_value *candidates,
                            const char *otherwise) {
    const char *close = rf_suggest(word, candidates);
    return close ? rf_format(arena, "did you mean %s?", close) : otherwise;
}

const char *rf_counted(rf_arena *arena, size_t count, const char *noun) {
    return rf_format(arena, "%zu %s%s", count, noun, count == 1 ? "" : "s");
}

const char *rf_age_text(rf_arena *arena, int64_t duration) {
    static const struct {
        char name;
        int64_t size;
    } units[] = {{'d', 24 * RF_HOUR}, {'h', RF_HOUR}, {'m', RF_MINUTE}, {'s', RF_SECOND}};
    duration = duration < 0 ? 0 : duration;
    size_t at = 0, last = RF_COUNT(units) - 1;
    while (at < last && duration < 2 * units[at].size)
        at++;
    int64_t whole = duration / units[at].size;
    int64_t rest = at < last && whole < 10 ? duration % units[at].size / units[at + 1].size : 0;
    if (!rest)
        return rf_format(arena, "%" PRId64 "%c", whole, units[at].name);
    return rf_format(arena, "%" PRId64 "%c%" PRId64 "%c", whole, units[at].name, rest,
                     units[at + 1].name);
}

const char *rf_joined(rf_arena *arena, const rf_value *list, const char *between) {
    rf_buf text = {.arena = arena};
    RF_EACH(item, list) {
        rf_buf_format(&text, "%s%s", text.size ? between : "", rf_text_of(arena, item->value));
    }
    return rf_buf_text(&text);
}
