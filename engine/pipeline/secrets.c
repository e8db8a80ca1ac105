#include "engine/pipeline/secrets.h"

#include "engine/pipeline/inputs.h"

#include <ctype.h>
#include <openssl/evp.h>
#include <string.h>

#define BASE64 "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"

enum {
    SHORT = 8,     // shorter text turns up by chance, so it counts only as a whole word
    KEY_LIKE = 20, // the least size of a part of a secret that counts by itself
    LONGEST_PASSWORD = 64,
    PIECE = 12, // this many characters of a secret give away a word that looks like a key
    LONGEST_LINE = 1024,
    RUN_BITS = 13,
};

typedef struct {
    const char *text;
    bool in_base64; // the characters around it hold bits of the secret too
} form;

#define EACH_OF(type, item, buf)                                                                   \
    for (const type *item = (const void *)(buf).data;                                              \
         (item) && (const char *)(item) < (buf).data + (buf).size; (item)++)

static void add_public(rf_secrets *s, const char *text) {
    s->public.arena = s->arena;
    rf_buf_str(&s->public, rf_redacted(s->arena, text));
    rf_buf_char(&s->public, '\n');
}

void rf_secrets_note_public(rf_secrets *s, const rf_value *value) {
    if (rf_is(value, RF_STRING) || rf_is(value, RF_NUMBER))
        add_public(s, rf_text_of(s->arena, value));
    RF_EACH(each, value) {
        if (each->key)
            add_public(s, each->key);
        rf_secrets_note_public(s, each->value);
    }
}

static void add_once(rf_arena *arena, rf_buf *list, rf_bytes secret) {
    list->arena = arena;
    EACH_OF(rf_bytes, each, *list)
    if (secret.size && each->size == secret.size && !memcmp(each->data, secret.data, secret.size))
        return;
    if (secret.size)
        rf_buf_add(list, &secret, sizeof secret);
}

void rf_secrets_learn(rf_secrets *s, rf_bytes secret) {
    add_once(s->arena, &s->known, secret);
}

void rf_secrets_suspect(rf_secrets *s, rf_bytes text) {
    add_once(s->arena, &s->suspects, text);
}

void rf_secrets_suspect_value(rf_secrets *s, rf_bytes value) {
    if (value.size >= RF_SHORTEST_SECRET && !rf_is_address(value.data))
        rf_secrets_suspect(s, value);
}

static size_t token_size(const char *token) {
    size_t size = strcspn(token, "}");
    return size + (token[size] == '}');
}

// A token that no longer opens is no loss here: whatever needs its value fails by itself.
void rf_secrets_recall(rf_secrets *s, const rf_value *answer) {
    rf_bytes clear;
    rf_error unused;
    for (const char *at = rf_str(answer); at && (at = strstr(at, RF_SEALED)); at++)
        if (rf_unseal(s->arena, s->keys, rf_strndup(s->arena, at, token_size(at)), &clear, &unused))
            rf_secrets_suspect_value(s, clear);
    RF_EACH(each, answer)
        rf_secrets_recall(s, each->value);
}

// A withheld value has no clear text. It passes through a function as it is, and whatever needs it
// in the end says what to do.
static bool open_text(rf_secrets *s, const char *text, rf_bytes *clear, rf_error *err) {
    rf_buf out = {.arena = s->arena};
    for (const char *token; (token = strstr(text, RF_SEALED));) {
        size_t size = token_size(token);
        rf_bytes opened = {token, size};
        if (!rf_starts(token, RF_WITHHELD)) {
            if (!rf_unseal(s->arena, s->keys, rf_strndup(s->arena, token, size), &opened, err))
                return false;
            opened = s->probing ? rf_stand_in(s->arena, s->probing, opened) : opened;
            s->opened++;
            rf_secrets_learn(s, opened);
        }
        rf_buf_add(&out, text, (size_t)(token - text));
        rf_buf_add(&out, opened.data, opened.size);
        text = token + size;
    }
    rf_buf_str(&out, text);
    *clear = (rf_bytes){rf_buf_text(&out), out.size};
    return true;
}

typedef struct {
    rf_secrets *secrets;
    rf_error *err;
} opener;

static const char *open_string(rf_arena *arena, const char *text, void *context) {
    (void)arena;
    const opener *with = context;
    rf_bytes clear = rf_bytes_of(text);
    if (rf_has_sealed(text) && !open_text(with->secrets, text, &clear, with->err))
        return NULL;
    if (rf_is_text(clear))
        return clear.data;
    rf_fail(with->err, RF_BAD_INPUT,
            "a secret is binary where a function needs text; encode it first");
    return NULL;
}

const rf_value *rf_secrets_open_data(rf_secrets *s, const rf_value *data, bool encoded,
                                     rf_error *err) {
    rf_value *opened = rf_object(s->arena);
    RF_EACH(each, rf_is(data, RF_OBJECT) ? data : NULL) {
        const char *text = rf_text_of(s->arena, each->value);
        rf_bytes clear;
        if (!open_text(s, text, &clear, err))
            return NULL;
        add_public(s, each->key);
        if (!encoded)
            rf_secrets_note_public(s, each->value);
        rf_set_str(s->arena, opened, each->key,
                   encoded && !rf_has_sealed(text) ? text : rf_base64(s->arena, clear));
    }
    return opened;
}

const rf_value *rf_secrets_open_login(rf_secrets *s, const rf_value *data, rf_error *err) {
    rf_secrets before = *s;
    s->probing = NULL;
    data = rf_secrets_open_data(s, data, true, err);
    s->probing = before.probing;
    s->opened = before.opened;
    s->has_logins = true;
    return data;
}

const rf_value *rf_secrets_open(rf_secrets *s, const rf_value *object, rf_error *err) {
    const rf_value *data = rf_is_secret(object) ? rf_get(object, "data") : NULL;
    if (data) {
        object = rf_with(s->arena, object, "data", NULL);
        data = rf_secrets_open_data(s, data, true, err);
        if (!data)
            return NULL;
    }
    rf_secrets_note_public(s, object);
    if (rf_holds_sealed(object))
        object = rf_change_strings(s->arena, object, open_string, &(opener){s, err});
    return object && data ? rf_with(s->arena, object, "data", data) : object;
}

static bool is_public(const rf_secrets *s, const char *text) {
    const char *public = rf_buf_text(&s->public);
    return rf_find_part(public, public, text) != NULL;
}

static void add_form(rf_secrets *s, const char *text, bool in_base64) {
    if (!rf_blank(text))
        rf_buf_add(&s->forms, &(form){text, in_base64}, sizeof(form));
}

// Within longer data, a secret has one of three encodings, depending on its offset. Each form is
// the characters that depend on the secret alone.
static void add_base64_forms(rf_secrets *s, rf_bytes secret) {
    add_form(s, rf_base64(s->arena, secret), false);
    for (size_t skip = 0; skip < 3 && secret.size >= SHORT; skip++) {
        rf_bytes whole = {secret.data + skip, (secret.size - skip) / 3 * 3};
        const char *plain = rf_base64(s->arena, whole), *for_urls = rf_base64url(s->arena, whole);
        add_form(s, plain, true);
        add_form(s, rf_eq(plain, for_urls) ? NULL : for_urls, true);
    }
}

static char *upper_case(rf_arena *arena, const char *text) {
    char *upper = rf_strdup(arena, text);
    for (char *c = upper; *c; c++)
        *c = (char)toupper((unsigned char)*c);
    return upper;
}

static void add_unless_public(rf_secrets *s, const char *text) {
    if (strlen(text) >= SHORT && !is_public(s, text))
        add_form(s, text, false);
}

static void add_hex_forms(rf_secrets *s, rf_bytes bytes) {
    const char *hex = rf_hex(s->arena, bytes);
    add_unless_public(s, hex);
    add_unless_public(s, upper_case(s->arena, hex));
}

// An unsalted hash gives a weak password away.
static void add_hashed_forms(rf_secrets *s, rf_bytes secret) {
    const EVP_MD *types[] = {EVP_md5(), EVP_sha1(), EVP_sha256(), EVP_sha512()};
    unsigned char digest[EVP_MAX_MD_SIZE];
    unsigned size = 0;
    for (size_t i = 0; i < RF_COUNT(types); i++) {
        if (!EVP_Digest(secret.data, secret.size, digest, &size, types[i], NULL))
            continue;
        add_hex_forms(s, (rf_bytes){(const char *)digest, size});
        add_unless_public(s, rf_base64(s->arena, (rf_bytes){(const char *)digest, size}));
    }
}

// As in the inside of a JSON string. Go also escapes the characters that HTML reserves.
static const char *json_escaped(rf_arena *arena, const char *text, bool as_go) {
    const char *json = rf_json(arena, rf_string(arena, text));
    rf_buf out = {.arena = arena};
    for (const char *c = json + 1; c[1]; c++)
        if (as_go && strchr("<>&", *c))
            rf_buf_format(&out, "\\u%04x", (unsigned)*c);
        else
            rf_buf_char(&out, *c);
    return rf_buf_text(&out);
}

// As in a URL's query.
static const char *form_encoded(rf_arena *arena, const char *text) {
    char *encoded = rf_url_encode(arena, text, " ");
    for (char *c = encoded; (c = strchr(c, ' '));)
        *c = '+';
    return encoded;
}

static void add_text_forms(rf_secrets *s, const char *text) {
    if (rf_blank(text) || is_public(s, text))
        return;
    rf_arena *arena = s->arena;
    const char *json = json_escaped(arena, text, false);
    const char *others[] = {json,
                            json_escaped(arena, text, true),
                            json_escaped(arena, json, false),
                            rf_url_encode(arena, text, ""),
                            rf_url_encode(arena, text, "/"),
                            form_encoded(arena, text),
                            rf_lower(arena, text),
                            upper_case(arena, text)};
    add_form(s, text, false);
    for (size_t i = 0; i < RF_COUNT(others); i++)
        if (!rf_eq(others[i], text))
            add_unless_public(s, others[i]);
    add_base64_forms(s, rf_bytes_of(text));
    if (strlen(text) >= RF_SHORTEST_SECRET)
        add_hex_forms(s, rf_bytes_of(text));
}

static void add_forms(rf_secrets *s, rf_bytes secret) {
    if (!rf_is_text(secret)) {
        add_base64_forms(s, secret);
        add_hex_forms(s, secret);
        add_hashed_forms(s, secret);
        return;
    }
    const char *text = rf_strndup(s->arena, secret.data, secret.size);
    size_t trimmed = secret.size;
    while (trimmed && isspace((unsigned char)text[trimmed - 1]))
        trimmed--;
    add_text_forms(s, rf_strndup(s->arena, text, trimmed));
    bool hidden = trimmed && !is_public(s, rf_strndup(s->arena, text, trimmed));
    if (hidden)
        add_hashed_forms(s, (rf_bytes){text, trimmed});
    if (hidden && trimmed < secret.size) {
        add_form(s, rf_base64(s->arena, secret), false);
        add_hashed_forms(s, secret);
    }
    rf_bytes decoded;
    if (rf_unbase64(s->arena, text, &decoded) && decoded.size >= SHORT && rf_is_text(decoded))
        add_text_forms(s, decoded.data);
    for (size_t size; *text; text += size ? size : 1) {
        size = strspn(text, BASE64);
        const char *part =
            size >= KEY_LIKE && size < trimmed ? rf_strndup(s->arena, text, size) : "";
        if (strpbrk(part, "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ"))
            add_text_forms(s, part);
    }
}

void rf_secrets_prepare(rf_secrets *s) {
    s->forms = (rf_buf){.arena = s->arena};
    EACH_OF(rf_bytes, secret, s->known)
    add_forms(s, *secret);
    if (!s->suspects.size)
        return;
    rf_secrets wary = *s;
    wary.public = (rf_buf){.arena = s->arena};
    rf_buf_str(&wary.public, rf_buf_text(&s->public));
    rf_buf_str(&wary.public, rf_buf_text(&s->needed));
    EACH_OF(rf_bytes, text, s->suspects)
    if (!rf_is_text(*text) || !rf_has_every_word(rf_buf_text(&wary.public), text->data))
        add_forms(&wary, *text);
    s->forms = wary.forms;
}

// A file of credentials has ordinary words too, so a piece of one must look like a key.
bool rf_secrets_has_piece(const rf_secrets *s, const char *word) {
    size_t size = strlen(word);
    bool key_like = rf_is_key_like(word);
    EACH_OF(form, each, s->forms) {
        size_t length = size < SHORT ? 0 : strlen(each->text);
        if (length && (key_like || length <= LONGEST_PASSWORD) && strstr(each->text, word))
            return true;
        for (size_t at = 0; key_like && at + PIECE <= size; at += PIECE / 2)
            if (memmem(each->text, length, word + at, PIECE))
                return true;
    }
    return false;
}

static bool is_base64(char c) {
    return c && strchr(BASE64 "-_=", c);
}

static bool *mark(rf_arena *arena, bool *marks, const char *text, size_t start, size_t end) {
    marks = marks ? marks : RF_NEW(arena, bool, strlen(text) + 1);
    memset(marks + start, true, end - start);
    return marks;
}

// A salted hash differs at each run, so only its prefix gives it away.
static bool *mark_salted_hashes(const rf_secrets *s, const char *text, bool *marks) {
    static const char *const prefixes[] = {"$2a$",    "$2b$",     "$2y$",
                                           "$apr1$",  "$argon2",  "$6$",
                                           "$pbkdf2", "$scrypt$", "SCRAM-SHA-256$"};
    for (size_t i = 0; i < RF_COUNT(prefixes); i++)
        for (const char *at = text; (at = strstr(at, prefixes[i]));) {
            size_t start = (size_t)(at - text), size = strspn(at, BASE64 "$.,:=-");
            if (size >= KEY_LIKE && !is_public(s, rf_strndup(s->arena, at, size)))
                marks = mark(s->arena, marks, text, start, start + size);
            at += size;
        }
    return marks;
}

// For each byte of the text, whether it must be sealed. NULL if none must. What only looks like a
// token is sealed too, so that a function can't have refold open one that it wasn't shown.
static bool *secret_bytes(const rf_secrets *s, const char *text) {
    bool *marks = s->forms.size && strchr(text, '$') ? mark_salted_hashes(s, text, NULL) : NULL;
    for (const char *at = text; (at = strstr(at, RF_SEALED)); at++)
        if (!rf_starts(at, RF_WITHHELD))
            marks = mark(s->arena, marks, text, (size_t)(at - text),
                         (size_t)(at - text) + strlen(RF_SEALED));
    EACH_OF(form, each, s->forms) {
        size_t end = 0;
        for (const char *at; (at = rf_find_part(text, text + end, each->text));) {
            size_t start = (size_t)(at - text);
            end = start + strlen(each->text);
            while (each->in_base64 && start && is_base64(text[start - 1]))
                start--;
            while (each->in_base64 && is_base64(text[end]))
                end++;
            marks = mark(s->arena, marks, text, start, end);
        }
    }
    return marks;
}

// With a NULL `err`, redacts instead of sealing.
static const char *hide(const rf_secrets *s, const char *text, const bool *marks, rf_error *err) {
    if (!marks)
        return text;
    rf_buf out = {.arena = s->arena};
    for (size_t start = 0, end = 0; text[start]; start = end) {
        while (text[end] && marks[end] == marks[start])
            end++;
        rf_bytes part = {text + start, end - start};
        if (marks[start])
            part = rf_bytes_of(err ? rf_seal(s->arena, s->keys, part, err) : RF_REDACTED);
        if (!part.size)
            return NULL;
        rf_buf_add(&out, part.data, part.size);
    }
    return rf_buf_text(&out);
}

// A key that is one word is a field's name, even if a poor password is part of it.
static const char *sealed_key(const rf_secrets *s, const char *key, rf_error *err) {
    const char *rest = key;
    while (isalpha((unsigned char)*rest))
        rest++;
    return *rest && strlen(key) >= SHORT ? hide(s, key, secret_bytes(s, key), err) : key;
}

const rf_value *rf_secrets_seal(const rf_secrets *s, const rf_value *value, rf_error *err) {
    if (rf_is(value, RF_STRING) || rf_is(value, RF_NUMBER)) {
        const char *text = rf_text_of(s->arena, value);
        bool by_chance = rf_is(value, RF_NUMBER) && strlen(text) < SHORT;
        const char *hidden = by_chance ? text : hide(s, text, secret_bytes(s, text), err);
        return hidden == text ? value : rf_string(s->arena, hidden);
    }
    if (!rf_count(value))
        return value;
    rf_value *sealed = rf_edit(s->arena, value);
    bool renamed = false;
    for (rf_entry *each = sealed->entries; each < sealed->entries + sealed->count; each++) {
        const char *key = each->key ? sealed_key(s, each->key, err) : NULL;
        each->value = each->key && !key ? NULL : rf_secrets_seal(s, each->value, err);
        if (!each->value)
            return NULL;
        renamed |= key != each->key;
        each->key = key;
    }
    if (renamed)
        rf_sort_keys(sealed);
    return sealed;
}

// A hash set of a message's runs of SHORT characters, each packed into a number in lower case. The
// message is short and the secrets may be long, so the secrets are only read through once.
typedef struct {
    uint64_t runs[1 << RUN_BITS]; // 0 in a free slot
    bool quoted[1 << RUN_BITS];
} run_set;

static uint64_t shifted_in(uint64_t run, char c) {
    return run << 8 | (unsigned char)tolower((unsigned char)c);
}

// The run's slot, or else the free one that it would take.
static size_t slot_of(const run_set *set, uint64_t run) {
    size_t slot = (size_t)(run * UINT64_C(0x9e3779b97f4a7c15) >> (64 - RUN_BITS));
    while (set->runs[slot] && set->runs[slot] != run)
        slot = (slot + 1) % RF_COUNT(set->runs);
    return slot;
}

// Flags the runs that the text has too. Says whether there were any.
static bool flag_runs(run_set *set, const char *text, bool quoted) {
    bool any = false;
    for (uint64_t run = 0; *text; text++) {
        run = shifted_in(run, *text);
        size_t slot = slot_of(set, run);
        if (set->runs[slot]) {
            set->quoted[slot] = quoted;
            any = true;
        }
    }
    return any;
}

// A message may quote a secret cut short or in another case, so any run of its characters counts.
static bool *mark_quotes(const rf_secrets *s, const char *text, bool *marks) {
    _Static_assert(SHORT == sizeof(uint64_t) && 2 * LONGEST_LINE < 1 << RUN_BITS, "runs must fit");
    if (!s->forms.size)
        return marks;
    RF_SCRATCH(scratch);
    run_set *set = RF_NEW(&scratch, run_set, 1);
    size_t size = strlen(text), *slots = RF_NEW(&scratch, size_t, size + 1);
    uint64_t run = 0;
    for (size_t end = 1; end <= size; end++) {
        run = shifted_in(run, text[end - 1]);
        slots[end] = slot_of(set, run);
        if (end >= SHORT)
            set->runs[slots[end]] = run;
    }
    bool any = false;
    EACH_OF(form, each, s->forms)
    any |= flag_runs(set, each->text, true);
    if (any)
        flag_runs(set, rf_buf_text(&s->public), false);
    for (size_t end = SHORT; end <= size; end++)
        if (set->quoted[slots[end]])
            marks = mark(s->arena, marks, text, end - SHORT, end);
    return marks;
}

const char *rf_secrets_redact(const rf_secrets *s, const char *text) {
    text = rf_format(s->arena, "%.*s", 2 * LONGEST_LINE, text ? text : "");
    const bool *marks = mark_quotes(s, text, secret_bytes(s, text));
    return rf_one_line(s->arena, hide(s, text, marks, NULL), LONGEST_LINE);
}

const char *rf_secrets_redact_name(const rf_secrets *s, const char *name) {
    name = name ? name : "";
    return strlen(name) >= SHORT && secret_bytes(s, name)
               ? RF_REDACTED
               : rf_one_line(s->arena, name, LONGEST_LINE);
}
