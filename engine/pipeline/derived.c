#include "engine/pipeline/derived.h"

#include "refold/map.h"

#include <ctype.h>
#include <string.h>

enum {
    SHORTEST_SPAN = 3,
    LONGEST_GAP = 6, // between two derived words that are sealed as one
};

typedef struct search search;
struct search {
    rf_arena *arena;
    const rf_secrets *secrets;
    bool (*is_derived)(const search *, const char *word);
    rf_map harmless, repeated; // sets of words
    bool key_like_only;
    rf_value *spans; // what was found
};

static void add_words(rf_arena *arena, rf_map *set, const char *text) {
    for (size_t size; *text; text += size ? size : 1) {
        size = rf_word_size(text);
        char *word = size ? rf_strndup(arena, text, size) : NULL;
        if (word)
            rf_map_put(set, word, word);
    }
}

static void add_words_of(rf_arena *arena, rf_map *set, const rf_value *value) {
    if (rf_str(value))
        add_words(arena, set, rf_redacted(arena, rf_str(value)));
    RF_EACH(each, value)
        add_words_of(arena, set, each->value);
}

static search search_for(rf_arena *arena, const rf_secrets *s,
                         bool (*is_derived)(const search *, const char *)) {
    search new = {arena, s, is_derived, .spans = rf_list(arena)};
    add_words(arena, &new.harmless, RF_REDACTED);
    add_words(arena, &new.harmless, rf_buf_text(&s->public));
    add_words(arena, &new.harmless, rf_buf_text(&s->needed));
    return new;
}

static void add_span(search *q, const char *start, const char *end) {
    if (start && end - start >= SHORTEST_SPAN)
        rf_push(q->arena, q->spans,
                rf_string(q->arena, rf_strndup(q->arena, start, (size_t)(end - start))));
}

// Punctuation cuts base64 or a URL's escapes into many words, some short enough to be public by
// chance. So derived words that are close together make one span.
static void search_text(search *q, const char *text) {
    const char *start = NULL, *end = NULL;
    for (size_t size; *text; text += size ? size : 1) {
        size = rf_word_size(text);
        if (start && (isspace((unsigned char)*text) || text - end > LONGEST_GAP)) {
            add_span(q, start, end);
            start = NULL;
        }
        const char *word = size ? rf_strndup(q->arena, text, size) : NULL;
        if (word && !rf_map_get(&q->harmless, word) && q->is_derived(q, word)) {
            start = start ? start : text;
            end = text + size;
        }
    }
    add_span(q, start, end);
}

static void search_value(search *q, const rf_value *value) {
    if (rf_str(value))
        search_text(q, rf_redacted(q->arena, rf_str(value)));
    RF_EACH(each, value)
        search_value(q, each->value);
}

// Ends the search.
static const rf_value *spans_in(search *q, const rf_value *value) {
    search_value(q, value);
    rf_map_free(&q->harmless);
    rf_map_free(&q->repeated);
    return q->spans;
}

static bool learn_spans(rf_secrets *s, const rf_value *spans) {
    RF_EACH(each, spans)
        rf_secrets_suspect(s, rf_bytes_of(rf_strdup(s->arena, rf_str(each->value))));
    return rf_count(spans) > 0;
}

static size_t count_leaves(const rf_value *value) {
    size_t count = !rf_count(value);
    RF_EACH(each, value)
        count += count_leaves(each->value);
    return count;
}

// Whether another run got as far as the first did.
static bool is_comparable(const rf_value *first, const rf_value *other) {
    return !rf_get(first, "fatal") == !rf_get(other, "fatal") &&
           count_leaves(first) <= count_leaves(other);
}

static bool differs_in_probe(const search *q, const char *word) {
    return (!q->repeated.count || rf_map_get(&q->repeated, word)) &&
           (!q->key_like_only || rf_is_key_like(word));
}

// A probe that stopped short lacks ordinary words too, so then only a word's looks can tell.
static const rf_value *derived_spans(rf_arena *arena, const rf_secrets *s,
                                     const rf_answers *answers) {
    search q = search_for(arena, s, differs_in_probe);
    add_words_of(arena, &q.harmless, answers->last);
    add_words_of(arena, &q.harmless, answers->probe);
    if (is_comparable(answers->answer, answers->repeat))
        add_words_of(arena, &q.repeated, answers->repeat);
    q.key_like_only = answers->probe && !is_comparable(answers->answer, answers->probe);
    return spans_in(&q, answers->answer);
}

bool rf_may_have_derived(const rf_secrets *s, const rf_answers *answers) {
    RF_SCRATCH(scratch);
    return rf_count(derived_spans(&scratch, s, answers)) > 0;
}

void rf_learn_derived(rf_secrets *s, const rf_answers *answers) {
    RF_SCRATCH(scratch);
    learn_spans(s, derived_spans(&scratch, s, answers));
}

static bool is_piece(const search *q, const char *word) {
    return rf_secrets_has_piece(q->secrets, word);
}

bool rf_learn_pieces(rf_secrets *s, const rf_value *answer) {
    if (!s->forms.size)
        return false;
    RF_SCRATCH(scratch);
    search q = search_for(&scratch, s, is_piece);
    return learn_spans(s, spans_in(&q, answer));
}

static bool is_key_like(const search *q, const char *word) {
    (void)q;
    return rf_is_key_like(word);
}

bool rf_learn_uncleared(rf_secrets *s, const rf_answers *answers) {
    if (!s->forms.size)
        return false;
    RF_SCRATCH(scratch);
    search q = search_for(&scratch, s, is_key_like);
    add_words_of(&scratch, &q.harmless, answers->last);
    add_words_of(&scratch, &q.harmless, s->has_logins ? NULL : answers->probe);
    return learn_spans(s, spans_in(&q, answers->answer));
}

void rf_learn_key_like(rf_secrets *s, const char *text) {
    RF_SCRATCH(scratch);
    search q = search_for(&scratch, s, is_key_like);
    learn_spans(s, spans_in(&q, rf_string(&scratch, text)));
}
