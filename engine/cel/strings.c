// CEL's functions of strings and regular expressions. Positions count characters, not bytes.
#include "engine/cel/functions.h"

#include "refold/pattern.h"

#include <ctype.h>
#include <string.h>

enum { STEPS_OF_A_MATCH = 20 };
enum { ANYWHERE, AT_START, AT_END };
enum { MATCHES, FIND, FIND_ALL };

static const cel_value *slice(cel_run *run, rf_bytes text, size_t from, size_t to) {
    return rf_cel_text(run, CEL_STRING, text.data + from, to - from);
}

static const cel_value *string_in(cel_run *run, const rf_buf *buf) {
    return rf_cel_text(run, CEL_STRING, buf->data, buf->size);
}

static size_t next_character(rf_bytes text, size_t at) {
    for (at++; at < text.size && (text.data[at] & 0xC0) == 0x80;)
        at++;
    return at;
}

static size_t characters_before(rf_bytes text, size_t end) {
    size_t count = 0;
    for (size_t at = 0; at < end; at = next_character(text, at))
        count++;
    return count;
}

// The offset of a position, which may be the end. False if the text is shorter.
static bool offset_of(rf_bytes text, cel_wide position, size_t *offset) {
    for (*offset = 0; position > 0 && *offset < text.size; position--)
        *offset = next_character(text, *offset);
    return position == 0;
}

// SIZE_MAX if there is none.
static size_t search(rf_bytes text, size_t from, rf_bytes part) {
    const char *found =
        from > text.size ? NULL : memmem(text.data + from, text.size - from, part.data, part.size);
    return found ? (size_t)(found - text.data) : SIZE_MAX;
}

static const cel_value *size(const cel_call *call) {
    rf_bytes text = call->a->text;
    return rf_cel_whole(call->run, CEL_INT,
                        call->a->kind == CEL_STRING ? characters_before(text, text.size)
                                                    : text.size + call->a->count);
}

static const cel_value *contains(const cel_call *call) {
    rf_bytes text = call->a->text, part = call->b->text;
    if (call->variant == ANYWHERE || part.size > text.size)
        return rf_cel_bool(search(text, 0, part) != SIZE_MAX);
    size_t at = call->variant == AT_START ? 0 : text.size - part.size;
    return rf_cel_bool(memcmp(text.data + at, part.data, part.size) == 0);
}

static const cel_value *substring(const cel_call *call) {
    rf_bytes text = call->a->text;
    size_t from = 0, to = text.size;
    if (!offset_of(text, call->b->whole, &from) ||
        (call->c && !offset_of(text, call->c->whole, &to)) || from > to)
        return rf_cel_error(call->run, "index out of range");
    return slice(call->run, text, from,
                 call->variant && from < to ? next_character(text, from) : to);
}

static const cel_value *index_of(const cel_call *call) {
    rf_bytes text = call->a->text, part = call->b->text;
    bool last = call->variant == AT_END;
    size_t limit = last ? text.size : 0;
    if (call->c && !part.size)
        return call->c; // as in Kubernetes, even if it is out of range
    if (call->c && call->c->whole < 0)
        return rf_cel_error(call->run, "index out of range");
    if (call->c && (!offset_of(text, call->c->whole, &limit) || limit == text.size))
        return rf_cel_whole(call->run, CEL_INT, -1);
    size_t found = SIZE_MAX;
    for (size_t at = search(text, last ? 0 : limit, part);
         at != SIZE_MAX && (last ? at <= limit : found == SIZE_MAX) &&
         rf_cel_spend(call->run, 1 + part.size / 100);
         at = search(text, at + 1, part))
        found = at;
    return rf_cel_whole(call->run, CEL_INT,
                        found == SIZE_MAX ? -1 : (cel_wide)characters_before(text, found));
}

static const cel_value *change_case(const cel_call *call) {
    rf_buf out = {.arena = call->run->arena};
    for (size_t i = 0; i < call->a->text.size; i++) {
        int c = (unsigned char)call->a->text.data[i];
        rf_buf_char(&out, (char)(c > 127 ? c : call->variant ? toupper(c) : tolower(c)));
    }
    return string_in(call->run, &out);
}

// Whether the character at the offset is white space in Unicode.
static bool is_space(rf_bytes text, size_t at) {
    static const char spaces[] =
        " \t\n\v\f\r\xC2\x85\u00A0\u1680\u2000\u2001\u2002\u2003\u2004"
        "\u2005\u2006\u2007\u2008\u2009\u200A\u2028\u2029\u202F\u205F\u3000";
    return memmem(spaces, sizeof spaces - 1, text.data + at, next_character(text, at) - at) != NULL;
}

static const cel_value *trim(const cel_call *call) {
    rf_bytes text = call->a->text;
    size_t from = 0, to = 0;
    for (size_t at = 0; at < text.size; at = next_character(text, at)) {
        if (is_space(text, at))
            continue;
        from = to ? from : at;
        to = next_character(text, at);
    }
    rf_cel_spend(call->run, text.size / 10);
    return slice(call->run, text, from, to);
}

// A negative or missing limit is none.
static bool is_below(size_t count, const cel_value *limit) {
    return !limit || limit->whole < 0 || (cel_wide)count < limit->whole;
}

static const cel_value *replace(const cel_call *call) {
    rf_bytes text = call->a->text, old = call->b->text, new = call->c->text;
    rf_buf out = {.arena = call->run->arena};
    size_t copied = 0, at = search(text, 0, old);
    for (size_t count = 0;
         at != SIZE_MAX && is_below(count, call->d) && rf_cel_spend(call->run, 1 + new.size / 10);
         count++) {
        rf_buf_add(&out, text.data + copied, at - copied);
        rf_buf_add(&out, new.data, new.size);
        copied = at + old.size;
        at = search(text, old.size ? copied : next_character(text, at), old);
    }
    rf_buf_add(&out, text.data + copied, text.size - copied);
    return string_in(call->run, &out);
}

static const cel_value *split(const cel_call *call) {
    rf_bytes text = call->a->text, separator = call->b->text;
    cel_value *pieces = rf_cel_new(call->run, CEL_LIST);
    size_t from = 0;
    while (from + !separator.size <= text.size && is_below(pieces->count, call->c) &&
           rf_cel_spend(call->run, 0)) {
        size_t to = separator.size ? search(text, from, separator) : next_character(text, from);
        if (to == SIZE_MAX || !is_below(pieces->count + 1, call->c))
            to = text.size;
        rf_cel_add(call->run, pieces, NULL, slice(call->run, text, from, to));
        from = to + separator.size;
    }
    return pieces;
}

static const cel_value *join(const cel_call *call) {
    rf_bytes separator = call->b ? call->b->text : rf_bytes_of("");
    rf_buf out = {.arena = call->run->arena};
    for (size_t i = 0; i < call->a->count; i++) {
        const cel_value *item = call->a->entries[i].value;
        if (rf_cel_is_fault(item))
            return rf_cel_passed_on(call->run, item);
        if (item->kind != CEL_STRING ||
            !rf_cel_spend(call->run, 1 + (item->text.size + separator.size) / 10))
            return rf_cel_error(call->run, "join needs a list of strings");
        rf_buf_add(&out, separator.data, i ? separator.size : 0);
        rf_buf_add(&out, item->text.data, item->text.size);
    }
    return string_in(call->run, &out);
}

static const cel_value *find(const cel_call *call) {
    cel_run *run = call->run;
    rf_bytes text = call->a->text;
    cel_value *found = rf_cel_new(run, CEL_LIST);
    size_t from = 0, last_end = SIZE_MAX;
    rf_cel_spend(run, text.size / 10);
    while (from <= text.size && is_below(found->count, call->c) &&
           rf_cel_spend(run, STEPS_OF_A_MATCH + call->b->text.size / 10)) {
        rf_bytes match;
        rf_error unused; // it quotes the pattern, which may be a value
        size_t work = 0;
        bool searched = rf_pattern_find(call->b->text.data, text, from, &match, &work, &unused);
        rf_cel_spend(run, searched ? work / 10 : work / 10 + RF_CEL_MOST_STEPS / 10);
        if (!searched)
            return rf_cel_error(run, "a pattern is invalid, or takes too long");
        if (call->variant == MATCHES)
            return rf_cel_bool(match.data != NULL);
        if (call->variant == FIND)
            return rf_cel_text(run, CEL_STRING, match.data, match.size);
        if (!match.data)
            break;
        size_t end = (size_t)(match.data - text.data) + match.size;
        if (end != last_end) // an empty match that touches the one before it doesn't count
            rf_cel_add(run, found, NULL, rf_cel_text(run, CEL_STRING, match.data, match.size));
        last_end = end;
        from = match.size ? end : next_character(text, end);
    }
    return found;
}

const cel_function rf_cel_string_functions[] = {
    {"size", "s:i y:i lA:i mAB:i .s:i .y:i .lA:i .mAB:i", size, 0},
    {"contains", ".ss:b", contains, ANYWHERE},
    {"startsWith", ".ss:b", contains, AT_START},
    {"endsWith", ".ss:b", contains, AT_END},
    {"substring", ".si:s .sii:s", substring, false},
    {"charAt", ".si:s", substring, true},
    {"indexOf", ".ss:i .ssi:i", index_of, AT_START},
    {"lastIndexOf", ".ss:i .ssi:i", index_of, AT_END},
    {"lowerAscii", ".s:s", change_case, false},
    {"upperAscii", ".s:s", change_case, true},
    {"trim", ".s:s", trim, 0},
    {"replace", ".sss:s .sssi:s", replace, 0},
    {"split", ".ss:ls .ssi:ls", split, 0},
    {"join", ".ls:s .lss:s", join, 0},
    {"matches", ".ss:b ss:b", find, MATCHES},
    {"find", ".ss:s", find, FIND},
    {"findAll", ".ss:ls .ssi:ls", find, FIND_ALL},
    {0},
};
