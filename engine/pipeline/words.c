#include "engine/pipeline/words.h"

#include <ctype.h>
#include <string.h>

#define LOWER "abcdefghijklmnopqrstuvwxyz"
#define UPPER "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
#define DIGITS "0123456789"

enum { SHORT = 8 };

size_t rf_word_size(const char *text) {
    size_t size = 0;
    while (isalnum((unsigned char)text[size]) || (unsigned char)text[size] >= 0x80)
        size++;
    return size;
}

const char *rf_find_part(const char *text, const char *from, const char *part) {
    size_t size = strlen(part);
    for (const char *at = from; (at = strstr(at, part)); at++)
        if (size >= SHORT ||
            !((at > text && isalnum((unsigned char)at[-1])) || isalnum((unsigned char)at[size])))
            return at;
    return NULL;
}

bool rf_has_every_word(const char *public, const char *text) {
    RF_SCRATCH(scratch);
    for (size_t size; *text; text += size ? size : 1) {
        size = rf_word_size(text);
        if (size && !rf_find_part(public, public, rf_strndup(&scratch, text, size)))
            return false;
    }
    return true;
}

bool rf_is_text(rf_bytes bytes) {
    return !memchr(bytes.data, 0, bytes.size) && rf_is_utf8(bytes);
}

static int class_of(char c) {
    return isdigit((unsigned char)c) ? 1 : isupper((unsigned char)c) ? 2 : 3;
}

// A capital followed by a small letter is how names are written, so that change doesn't count.
bool rf_is_key_like(const char *word) {
    size_t size = strlen(word), changes = 0;
    for (size_t i = 1; i < size; i++)
        changes += class_of(word[i - 1]) != class_of(word[i]) &&
                   !(isupper((unsigned char)word[i - 1]) && islower((unsigned char)word[i]));
    return size >= SHORT && changes >= 2 && (changes * 5 >= size || changes >= 8);
}

bool rf_is_address(const char *text) {
    if (rf_starts(text, "arn:"))
        return true;
    size_t scheme = strspn(text, LOWER);
    const char *host = rf_starts(text + scheme, "://") ? text + scheme + 3 : text;
    const char *end = host + strspn(host, LOWER DIGITS ".-"), *last = end;
    while (last > host && islower((unsigned char)last[-1]))
        last--;
    bool has_domain = last > host && last[-1] == '.' && last < end;
    if (*end == ':')
        end += 1 + strspn(end + 1, DIGITS);
    return has_domain && (!*end || rf_eq(end, "/"));
}

// A hexadecimal digit stays one, and a number gains no leading zero.
static char other_than(char c) {
    static const char *const rings[] = {
        "01", "1234567891", "abcdefa", "ABCDEFA", "ghijklmnopqrstuvwxyzg", "GHIJKLMNOPQRSTUVWXYZG"};
    for (size_t i = 0; i < RF_COUNT(rings); i++) {
        const char *at = strchr(rings[i], c);
        if (at && at[1])
            return at[1];
    }
    return c;
}

// Whether the word is a URL's scheme, or part of a key in JSON, YAML or a settings file.
static bool is_syntax(const char *word) {
    const char *end = word + strspn(word, LOWER UPPER "_-");
    return rf_starts(end, "\":") || rf_starts(end, ": ") || rf_starts(end, ":\n") ||
           rf_starts(end, "://") || rf_starts(end, " = ") ||
           (*end == '=' && isalnum((unsigned char)end[1]));
}

rf_bytes rf_stand_in(rf_arena *arena, const char *public, rf_bytes secret) {
    char *other = rf_alloc(arena, secret.size + 1);
    memcpy(other, secret.data, secret.size);
    other[secret.size] = '\0';
    rf_bytes decoded, result = {other, secret.size};
    if (!rf_is_text(secret)) {
        for (size_t i = 0; i < secret.size; i++)
            other[i] ^= 1;
        return result;
    }
    if (rf_unbase64(arena, other, &decoded) && decoded.size >= SHORT && rf_is_text(decoded))
        return rf_bytes_of(rf_base64(arena, rf_stand_in(arena, public, decoded)));
    for (char *at = other; *at;) {
        size_t size = rf_word_size(at);
        bool kept =
            !size || is_syntax(at) || rf_has_every_word(public, rf_strndup(arena, at, size));
        for (size_t i = 0; i < size && !kept; i++)
            at[i] = other_than(at[i]);
        at += size ? size : *at == '\\' && at[1] ? 2 : 1;
    }
    return result;
}
