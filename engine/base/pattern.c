// Matches regular expressions with PCRE2, under limits on time and memory.
#include "refold/pattern.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

enum { MOST_BACKTRACKS = 1000000, MOST_KIB = 16384, DFA_WORKSPACE = 2000, LONGEST_QUOTE = 80 };
enum { MOST_WORK = 10000000, BYTES_OF_WORK = 16 };

static void refuse(const char *pattern, int code, rf_error *err) {
    RF_SCRATCH(scratch);
    PCRE2_UCHAR cause[128] = "";
    pcre2_get_error_message(code, cause, sizeof cause);
    rf_fail(err, RF_BAD_INPUT, "pattern %s: %s", rf_one_line(&scratch, pattern, LONGEST_QUOTE),
            (const char *)cause);
}

static const rf_value *groups_of(rf_arena *arena, const char *text, pcre2_match_data *match) {
    rf_value *groups = rf_list(arena);
    const PCRE2_SIZE *ends = pcre2_get_ovector_pointer(match);
    for (uint32_t left = pcre2_get_ovector_count(match); left; left--, ends += 2) {
        bool taken = ends[0] != PCRE2_UNSET && ends[0] < ends[1];
        rf_push(
            arena, groups,
            rf_string(arena, taken ? rf_strndup(arena, text + ends[0], ends[1] - ends[0]) : ""));
    }
    return groups;
}

// PCRE2's own limit starts afresh at each position in the text, and misses the bytes that a
// repetition runs over. So a callout before each item of the pattern counts the work.
typedef struct {
    size_t work, position;
} meter;

static int count_work(pcre2_callout_block *at, void *context) {
    meter *spent = context;
    size_t now = at->current_position, before = spent->position;
    spent->work += 1 + (now > before ? now - before : 0) / BYTES_OF_WORK;
    spent->position = now;
    return spent->work > MOST_WORK ? PCRE2_ERROR_MATCHLIMIT : 0;
}

static pcre2_code *compile(const char *pattern, int *code) {
    uint32_t options = PCRE2_UTF | PCRE2_DOLLAR_ENDONLY | PCRE2_NEVER_BACKSLASH_C;
    PCRE2_SIZE where = 0;
    pcre2_code *compiled = pcre2_compile((PCRE2_SPTR)pattern, PCRE2_ZERO_TERMINATED,
                                         options | PCRE2_AUTO_CALLOUT, code, &where, NULL);
    if (compiled || *code != PCRE2_ERROR_PATTERN_TOO_LARGE) // callouts make it larger
        return compiled;
    return pcre2_compile((PCRE2_SPTR)pattern, PCRE2_ZERO_TERMINATED, options, code, &where, NULL);
}

// A pattern such as ^([a-z]+-?)*$ backtracks without end on text that doesn't match, where Go's
// engine answers at once. PCRE2's other algorithm doesn't backtrack, so it can tell that there is
// no match, though it can't give the groups of one.
static int run(const pcre2_code *compiled, rf_bytes text, size_t from, meter *spent,
               pcre2_match_data *match) {
    pcre2_match_context *limits = pcre2_match_context_create(NULL);
    pcre2_set_match_limit(limits, MOST_BACKTRACKS);
    pcre2_set_heap_limit(limits, MOST_KIB);
    pcre2_set_callout(limits, count_work, spent);
    PCRE2_SPTR subject = (PCRE2_SPTR)text.data;
    uint32_t options = from ? PCRE2_NO_UTF_CHECK : 0;
    int code = pcre2_match(compiled, subject, text.size, from, options, match, limits);
    int states[DFA_WORKSPACE];
    if ((code == PCRE2_ERROR_MATCHLIMIT || code == PCRE2_ERROR_HEAPLIMIT) &&
        pcre2_dfa_match(compiled, subject, text.size, from, options | PCRE2_DFA_SHORTEST, match,
                        limits, states, RF_COUNT(states)) == PCRE2_ERROR_NOMATCH)
        code = PCRE2_ERROR_NOMATCH;
    pcre2_match_context_free(limits);
    return code;
}

// NULL after an error. The caller frees the result.
static pcre2_match_data *search(const char *pattern, rf_bytes text, size_t from, bool *found,
                                size_t *work, rf_error *err) {
    int code = 0;
    meter spent = {.position = from};
    pcre2_code *compiled = compile(pattern, &code);
    pcre2_match_data *match =
        compiled ? pcre2_match_data_create_from_pattern(compiled, NULL) : NULL;
    if (match)
        code = run(compiled, text, from, &spent, match);
    pcre2_code_free(compiled);
    *work = spent.work;
    *found = match && code > 0;
    if (*found || code == PCRE2_ERROR_NOMATCH)
        return match;
    pcre2_match_data_free(match);
    refuse(pattern, code, err);
    return NULL;
}

const rf_value *rf_pattern_groups(rf_arena *arena, const char *pattern, const char *text,
                                  rf_error *err) {
    bool found = false;
    pcre2_match_data *match = search(pattern, rf_bytes_of(text), 0, &found, &(size_t){0}, err);
    const rf_value *groups = found ? groups_of(arena, text, match) : match ? rf_list(arena) : NULL;
    pcre2_match_data_free(match);
    return groups;
}

bool rf_pattern_find(const char *pattern, rf_bytes text, size_t from, rf_bytes *match, size_t *work,
                     rf_error *err) {
    bool found = false;
    pcre2_match_data *result = search(pattern, text, from, &found, work, err);
    if (!result)
        return false;
    const PCRE2_SIZE *ends = pcre2_get_ovector_pointer(result);
    *match = found && ends[0] <= ends[1] ? (rf_bytes){text.data + ends[0], ends[1] - ends[0]}
                                         : (rf_bytes){0};
    pcre2_match_data_free(result);
    return true;
}
