// String helpers, growing buffers, and making text safe to print.
#include "refold/text.h"

#include "refold/secret.h"

#include <ctype.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static void reserve(rf_buf *buf, size_t more) {
    if (buf->size + more < buf->capacity)
        return;
    size_t needed = buf->size + more + 1;
    size_t doubled = buf->capacity ? buf->capacity * 2 : 64;
    buf->capacity = needed > doubled ? needed : doubled;
    char *data = rf_alloc(buf->arena, buf->capacity);
    if (buf->size)
        memcpy(data, buf->data, buf->size);
    buf->data = data;
}

void rf_buf_add(rf_buf *buf, const void *data, size_t size) {
    reserve(buf, size);
    if (size)
        memcpy(buf->data + buf->size, data, size);
    buf->size += size;
    buf->data[buf->size] = '\0';
}

void rf_buf_char(rf_buf *buf, char c) {
    reserve(buf, 1);
    buf->data[buf->size++] = c;
    buf->data[buf->size] = '\0';
}

void rf_buf_str(rf_buf *buf, const char *text) {
    rf_buf_add(buf, text, text ? strlen(text) : 0);
}

__attribute__((format(printf, 2, 0))) static void add_formatted(rf_buf *buf, const char *format,
                                                                va_list args) {
    va_list again;
    va_copy(again, args);
    char small[256];
    int size = vsnprintf(small, sizeof small, format, args);
    if (size < (int)sizeof small) {
        rf_buf_add(buf, small, size > 0 ? (size_t)size : 0);
    } else {
        reserve(buf, (size_t)size);
        buf->size += (size_t)vsnprintf(buf->data + buf->size, (size_t)size + 1, format, again);
    }
    va_end(again);
}

void rf_buf_format(rf_buf *buf, const char *format, ...) {
    va_list args;
    va_start(args, format);
    add_formatted(buf, format, args);
    va_end(args);
}

char *rf_format(rf_arena *arena, const char *format, ...) {
    rf_buf buf = {.arena = arena};
    va_list args;
    va_start(args, format);
    add_formatted(&buf, format, args);
    va_end(args);
    return buf.data;
}

const char *rf_buf_text(const rf_buf *buf) {
    return buf->data ? buf->data : "";
}

rf_bytes rf_bytes_of(const char *text) {
    return text ? (rf_bytes){text, strlen(text)} : (rf_bytes){"", 0};
}

bool rf_blank(const char *text) {
    return !text || !*text;
}

bool rf_eq(const char *a, const char *b) {
    if (!a || !b)
        return rf_blank(a) && rf_blank(b);
    return *a == *b && strcmp(a, b) == 0; // most strings differ in the first byte
}

bool rf_starts(const char *text, const char *prefix) {
    return rf_blank(prefix) || strncmp(text ? text : "", prefix, strlen(prefix)) == 0;
}

bool rf_ends(const char *text, const char *suffix) {
    rf_bytes whole = rf_bytes_of(text), end = rf_bytes_of(suffix);
    return whole.size >= end.size && rf_eq(whole.data + whole.size - end.size, end.data);
}

char *rf_strndup(rf_arena *arena, const char *data, size_t size) {
    char *copy = rf_alloc(arena, size + 1);
    return size ? memcpy(copy, data, size) : copy;
}

char *rf_strdup(rf_arena *arena, const char *text) {
    rf_bytes bytes = rf_bytes_of(text);
    return rf_memdup(arena, bytes.data, bytes.size + 1);
}

char *rf_lower(rf_arena *arena, const char *text) {
    char *lower = rf_strdup(arena, text);
    for (char *c = lower; *c; c++)
        *c = (char)tolower((unsigned char)*c);
    return lower;
}

// The length of the well-formed UTF-8 sequence at s, or 0.
static size_t sequence_length(const unsigned char *s, size_t left) {
    if (s[0] < 0x80)
        return 1;
    size_t length = s[0] >= 0xF0 ? 4 : s[0] >= 0xE0 ? 3 : 2;
    if (s[0] < 0xC2 || s[0] > 0xF4 || length > left)
        return 0;
    unsigned low = s[0] == 0xE0 ? 0xA0 : s[0] == 0xF0 ? 0x90 : 0x80;
    unsigned high = s[0] == 0xED ? 0x9F : s[0] == 0xF4 ? 0x8F : 0xBF;
    if (s[1] < low || s[1] > high)
        return 0;
    for (size_t i = 2; i < length; i++)
        if ((s[i] & 0xC0) != 0x80)
            return 0;
    return length;
}

bool rf_is_utf8(rf_bytes bytes) {
    const unsigned char *s = (const unsigned char *)bytes.data;
    for (size_t at = 0; at < bytes.size;) {
        size_t length = s[at] < 0x80 ? 1 : sequence_length(s + at, bytes.size - at);
        if (!length)
            return false;
        at += length;
    }
    return true;
}

// The code point at s if it controls a terminal, changes the direction of text or is invisible.
// Otherwise 0. The joiners U+200C and U+200D are allowed, since Persian and emoji need them.
static uint32_t hidden_character(const unsigned char *s, size_t length) {
    static const uint32_t ranges[][2] = {{0x7F, 0x9F},     {0x61C, 0x61C},   {0x200B, 0x200B},
                                         {0x200E, 0x200F}, {0x2028, 0x202E}, {0x2060, 0x206F},
                                         {0xFEFF, 0xFEFF}, {0xFFF9, 0xFFFB}, {0xE0000, 0xE007F}};
    if (!length || s[0] < 0x7F)
        return 0;
    uint32_t code = length == 1 ? s[0] : s[0] & (0x7FU >> length);
    for (size_t i = 1; i < length; i++)
        code = code << 6 | (s[i] & 0x3FU);
    for (size_t i = 0; i < RF_COUNT(ranges); i++)
        if (code >= ranges[i][0] && code <= ranges[i][1])
            return code;
    return 0;
}

const char *rf_visible(rf_arena *arena, const char *text) {
    rf_bytes in = rf_bytes_of(text);
    rf_buf out = {.arena = arena};
    size_t copied = 0;
    for (size_t at = 0, length = 0; at < in.size; at += length ? length : 1) {
        const unsigned char *s = (const unsigned char *)in.data + at;
        length = sequence_length(s, in.size - at);
        unsigned code = hidden_character(s, length);
        if (!code)
            continue;
        rf_buf_add(&out, in.data + copied, at - copied);
        copied = at + length;
        if (code > 0xFFFF) // as a surrogate pair
            rf_buf_format(&out, "\\u%04x", 0xD7C0 + (code >> 10));
        rf_buf_format(&out, "\\u%04x", code > 0xFFFF ? 0xDC00 + (code & 0x3FF) : code);
    }
    if (!copied)
        return text;
    rf_buf_str(&out, in.data + copied);
    return out.data;
}

char *rf_one_line(rf_arena *arena, const char *text, size_t most) {
    rf_bytes in = rf_bytes_of(rf_redacted(arena, text));
    rf_buf line = {.arena = arena};
    bool gap = false;
    for (size_t at = 0, length = 0; at < in.size; at += length ? length : 1) {
        const unsigned char *s = (const unsigned char *)in.data + at;
        length = sequence_length(s, in.size - at);
        if (s[0] <= ' ' || s[0] == 0x7F || (length == 2 && s[0] == 0xC2 && s[1] < 0xA0)) {
            gap = line.size > 0;
            continue;
        }
        bool shown = length && !hidden_character(s, length);
        if (line.size + gap + (shown ? length : 1) > most) {
            rf_buf_str(&line, "...");
            break;
        }
        rf_buf_str(&line, gap ? " " : "");
        rf_buf_add(&line, shown ? in.data + at : "?", shown ? length : 1);
        gap = false;
    }
    rf_buf_str(&line, "");
    return line.data;
}
