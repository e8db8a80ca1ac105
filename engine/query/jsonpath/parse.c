// Parses JSONPath templates and paths.
#include "engine/query/jsonpath/tree.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum { DEEPEST = 16, MOST_CHOICES = 64, MOST_DIGITS = 9 };

#define ENDS_A_KEY " \t\r\n.,[]{}$@"
#define ENDS_A_KEY_IN_FILTER ENDS_A_KEY "!<>=)"

// After a failure the parser stands at an empty string, so every loop ends.
typedef struct {
    rf_arena *arena;
    const char *rest;
    const char *expected, *failed_at; // of the first failure
    int ranges, filters;              // that are open
} parser;

static void expect(parser *p, const char *what) {
    if (!p->expected) {
        p->expected = what;
        p->failed_at = p->rest;
    }
    p->rest = "";
}

static void skip_spaces(parser *p) {
    p->rest += strspn(p->rest, " \t");
}

static bool take(parser *p, const char *symbol) {
    skip_spaces(p);
    if (!rf_starts(p->rest, symbol))
        return false;
    p->rest += strlen(symbol);
    return true;
}

static void require(parser *p, const char *symbol) {
    if (!take(p, symbol))
        expect(p, rf_format(p->arena, "\"%s\"", symbol));
}

static bool starts_word(char c) {
    return isalnum((unsigned char)c) || c == '_' || (c & 0x80);
}

static bool take_word(parser *p, const char *word) {
    skip_spaces(p);
    return rf_starts(p->rest, word) && !starts_word(p->rest[strlen(word)]) && take(p, word);
}

static rf_jsonpath *new_step(parser *p, rf_jsonpath step) {
    return rf_memdup(p->arena, &step, sizeof step);
}

// Up to one of the `ends`. A backslash makes the next character part of the key.
static const char *take_key(parser *p, const char *ends) {
    rf_buf key = {.arena = p->arena};
    for (; !strchr(ends, *p->rest); p->rest++) {
        p->rest += p->rest[0] == '\\' && p->rest[1];
        rf_buf_char(&key, *p->rest);
    }
    return rf_buf_text(&key);
}

// `.a` is read from just after its dot. A dot alone is the value itself.
static rf_jsonpath *take_member(parser *p) {
    const char *key = take_key(p, p->filters ? ENDS_A_KEY_IN_FILTER : ENDS_A_KEY);
    step_type type = !*key ? STEP_SELF : rf_eq(key, "*") ? STEP_MEMBERS : STEP_KEY;
    return new_step(p, (rf_jsonpath){.type = type, .key = key});
}

static const rf_value *take_string(parser *p) {
    static const char letters[] = "abfnrtv\\\"'", meanings[] = "\a\b\f\n\r\t\v\\\"'";
    rf_buf text = {.arena = p->arena};
    char quote = *p->rest++;
    while (*p->rest && *p->rest != quote) {
        char c = *p->rest++;
        const char *letter = c == '\\' && *p->rest ? strchr(letters, *p->rest) : NULL;
        if (letter) {
            c = meanings[letter - letters];
            p->rest++;
        } else if (c == '\\') {
            expect(p, "an escape such as \\n or \\t");
        }
        rf_buf_char(&text, c);
    }
    require(p, quote == '"' ? "\"" : "'");
    return rf_string(p->arena, rf_buf_text(&text));
}

// NULL if no literal comes next.
static const rf_value *take_literal(parser *p) {
    if (take_word(p, "true"))
        return rf_bool(true);
    if (take_word(p, "false"))
        return rf_bool(false);
    if (*p->rest == '"' || *p->rest == '\'')
        return take_string(p);
    size_t length = *p->rest == '.' ? 0 : strspn(p->rest, "-.0123456789");
    const rf_value *number = rf_json_read(p->arena, rf_strndup(p->arena, p->rest, length));
    p->rest += number ? length : 0;
    return number;
}

static bool take_integer(parser *p, int64_t *number) {
    skip_spaces(p);
    size_t sign = *p->rest == '-', digits = strspn(p->rest + sign, "0123456789");
    if (!digits || digits > MOST_DIGITS)
        return false;
    *number = strtoll(p->rest, NULL, 10);
    p->rest += sign + digits;
    return true;
}

// kubectl reads ['a.b'] as .a.b, and other JSONPaths read it as one key. Both readings work here.
static rf_jsonpath *take_quoted_key(parser *p) {
    const char *quote = *p->rest++ == '"' ? "\"" : "'", *start = p->rest;
    rf_jsonpath *step = new_step(p, (rf_jsonpath){.type = STEP_KEY, .key = take_key(p, quote)});
    const char *ends = rf_format(p->arena, ".%s", quote);
    p->rest = start;
    for (const rf_jsonpath **link = &step->nested; strchr(step->key, '.'); p->rest++) {
        rf_jsonpath *part = new_step(p, (rf_jsonpath){.type = STEP_KEY, .key = take_key(p, ends)});
        *link = part;
        link = &part->next;
        if (*p->rest != '.')
            break;
    }
    (void)take_key(p, quote);
    require(p, quote);
    return step;
}

static rf_jsonpath *take_choice(parser *p) {
    rf_jsonpath step = {.type = STEP_SLICE, .to = OPEN_END, .stride = 1};
    if (take(p, "*"))
        return new_step(p, step);
    if (*p->rest == '"' || *p->rest == '\'')
        return take_quoted_key(p);
    bool has_index = take_integer(p, &step.from);
    if (take(p, ":")) {
        (void)take_integer(p, &step.to);
        if (take(p, ":") && take_integer(p, &step.stride) && step.stride < 1)
            expect(p, "a step above zero");
    } else if (has_index) {
        step.type = STEP_INDEX;
    } else {
        expect(p, "an index, a slice, * or a quoted key");
    }
    return new_step(p, step);
}

static rf_jsonpath *take_choices(parser *p, int count) {
    if (count > MOST_CHOICES)
        expect(p, "at most 64 choices");
    rf_jsonpath *first = take_choice(p);
    if (!take(p, ","))
        return first;
    const rf_jsonpath *others = take_choices(p, count + 1);
    return new_step(p, (rf_jsonpath){.type = STEP_UNION, .left = first, .right = others});
}

static int take_comparison(parser *p) {
    static const struct {
        const char *symbol;
        int accepts;
    } comparisons[] = {{"==", IF_EQUAL},
                       {"!=", IF_LESS | IF_GREATER},
                       {"<=", IF_LESS | IF_EQUAL},
                       {">=", IF_GREATER | IF_EQUAL},
                       {"<", IF_LESS},
                       {">", IF_GREATER}};
    for (size_t i = 0; i < RF_COUNT(comparisons); i++)
        if (take(p, comparisons[i].symbol))
            return comparisons[i].accepts;
    if (*p->rest != ')')
        expect(p, "==, !=, <, <=, >, >= or \")\"");
    return 0;
}

static const rf_jsonpath *take_path(parser *p, rf_jsonpath *first);

static rf_jsonpath *take_filter(parser *p) {
    rf_jsonpath step = {.type = STEP_FILTER};
    if (++p->filters > DEEPEST)
        expect(p, "at most 16 nested filters");
    step.left = take_path(p, NULL);
    step.accepts = take_comparison(p);
    step.right = step.accepts ? take_path(p, NULL) : NULL;
    p->filters--;
    require(p, ")");
    return new_step(p, step);
}

// NULL at the end of the path.
static rf_jsonpath *take_step(parser *p, const rf_jsonpath *previous) {
    if (previous && previous->type == STEP_DESCEND && (starts_word(*p->rest) || *p->rest == '*'))
        return take_member(p);
    if (take(p, ".."))
        return new_step(p, (rf_jsonpath){.type = STEP_DESCEND});
    if (take(p, "."))
        return take_member(p);
    if (take(p, "[")) {
        rf_jsonpath *step = take(p, "?(") ? take_filter(p) : take_choices(p, 1);
        require(p, "]");
        return step;
    }
    if (previous)
        return NULL;
    if (take(p, "@") || take(p, "$"))
        return new_step(p, (rf_jsonpath){.type = STEP_SELF});
    const rf_value *literal = take_literal(p);
    return literal ? new_step(p, (rf_jsonpath){.type = STEP_LITERAL, .literal = literal}) : NULL;
}

// `first` is a step that has been read already, or NULL.
static const rf_jsonpath *take_path(parser *p, rf_jsonpath *first) {
    first = first ? first : take_step(p, NULL);
    if (!first)
        expect(p, "a path such as .metadata.name, or a quoted string");
    for (rf_jsonpath *last = first, *step; last; last = step) {
        step = take_step(p, last);
        last->next = step;
    }
    return first;
}

// Reads up to the end of the text, or up to the {end} of the innermost open range.
static const rf_jsonpath_template *take_pieces(parser *p) {
    rf_jsonpath_template *first = RF_NEW(p->arena, rf_jsonpath_template, 1);
    for (rf_jsonpath_template *piece = first, *next;; piece->next = next, piece = next) {
        piece->text = rf_strndup(p->arena, p->rest, strcspn(p->rest, "{"));
        p->rest += strlen(piece->text);
        if (!take(p, "{")) {
            if (p->ranges)
                expect(p, "{end}");
            return first;
        }
        if (p->ranges && take_word(p, "end")) {
            require(p, "}");
            return first;
        }
        bool is_range = take_word(p, "range");
        if (is_range && ++p->ranges > DEEPEST)
            expect(p, "at most 16 nested ranges");
        skip_spaces(p);
        piece->path = take_path(p, *p->rest == '}' ? take_member(p) : NULL);
        require(p, "}");
        piece->body = is_range ? take_pieces(p) : NULL;
        p->ranges -= is_range;
        next = RF_NEW(p->arena, rf_jsonpath_template, 1);
    }
}

static parser start(rf_arena *arena, const char *text) {
    parser p = {arena, .rest = text};
    if (strlen(text) > RF_LONGEST_JSONPATH)
        expect(&p, "at most 8192 bytes");
    return p;
}

static bool finish(const parser *p, const char *text, rf_error *err) {
    return !p->expected ||
           rf_fail(err, RF_BAD_INPUT, "JSONPath \"%.200s\": expected %s at character %td", text,
                   p->expected, p->failed_at - text + 1);
}

const rf_jsonpath *rf_jsonpath_parse(rf_arena *arena, const char *text, rf_error *err) {
    parser p = start(arena, text);
    bool braced = take(&p, "{");
    const rf_jsonpath *path = take_path(&p, starts_word(*p.rest) ? take_member(&p) : NULL);
    if (braced)
        require(&p, "}");
    if (*p.rest)
        expect(&p, "the end of the path");
    return finish(&p, text, err) ? path : NULL;
}

const rf_jsonpath_template *rf_jsonpath_template_parse(rf_arena *arena, const char *text,
                                                       rf_error *err) {
    parser p = start(arena, text);
    const rf_jsonpath_template *template = take_pieces(&p);
    return finish(&p, text, err) ? template : NULL;
}
