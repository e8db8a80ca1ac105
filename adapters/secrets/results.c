// Finds a task's secrets in what the cloud sent back, in any encoding, and seals or redacts them.
#include "adapters/secrets/results.h"

#include "adapters/secrets/cluster.h"
#include "adapters/secrets/private.h"
#include "refold/cluster_object.h"
#include "refold/meaning.h"

#include <ctype.h>
#include <openssl/evp.h>
#include <string.h>

// Text that shares this many characters in a row with a secret is taken to quote the secret.
enum { SHORTEST_QUOTE = 8 };
// A secret shorter than this counts as quoted only where it appears as a whole word.
enum { SHORTEST_INSIDE_WORD = 4 };

typedef struct {
    rf_arena *arena;
    rf_keys *keys;
    rf_error *err;
    rf_value *known;               // each string of the task: {UNSEALED: AS THE ENGINE GAVE IT}
    rf_value *secrets;             // the set of secrets in those strings, in every encoding
    const rf_value *other_secrets; // the secrets of the task's other fields; NULL to ignore them
} sealer;

static sealer sealer_new(rf_arena *arena, rf_keys *keys, rf_error *err) {
    return (sealer){arena, keys, err, rf_object(arena), rf_object(arena), NULL};
}

static const char *without_false_tokens(rf_arena *arena, const char *text, void *context) {
    (void)context;
    if (!rf_has_sealed(text))
        return text;
    char *copy = rf_strdup(arena, text);
    for (char *token = copy; (token = strstr(token, RF_SEALED));)
        *token = '?';
    return copy;
}

static rf_found found_without_false_tokens(rf_arena *arena, rf_found found) {
    found.id = without_false_tokens(arena, found.id, NULL);
    found.observation.fields = without_false_tokens(arena, found.observation.fields, NULL);
    return found;
}

rf_result rf_without_false_tokens(rf_arena *arena, const rf_result *result) {
    rf_result safe = *result;
    safe.result = without_false_tokens(arena, safe.result, NULL);
    safe.found = found_without_false_tokens(arena, safe.found);
    rf_found *listed = RF_NEW(arena, rf_found, safe.listed_count + 1);
    for (size_t i = 0; i < safe.listed_count; i++)
        listed[i] = found_without_false_tokens(arena, safe.listed[i]);
    safe.listed = listed;
    return safe;
}

// The task was unsealed before it ran, so this fails only if the key file has been damaged since.
static const rf_value *opened(const sealer *s, const rf_value *value) {
    return rf_unseal_value(s->arena, s->keys, &value, s->err) ? value : NULL;
}

// The opened value as a read shows it, even if a secret has text that looks like a token.
static const rf_value *as_read_back(const sealer *s, const rf_value *value) {
    const rf_value *clear = opened(s, value);
    return clear ? rf_change_strings(s->arena, clear, without_false_tokens, NULL) : NULL;
}

static void add_encoding(sealer *s, const char *text) {
    if (strlen(text) >= SHORTEST_QUOTE)
        rf_set(s->arena, s->secrets, text, rf_null());
}

// Adds the secret as it is, URL-encoded, and in base64. Inside a longer text, its base64 depends on
// its offset modulo 3, and the characters at each end also depend on the bytes next to it.
static void add_secret(sealer *s, const char *secret) {
    rf_set(s->arena, s->secrets, secret, rf_null());
    add_encoding(s, rf_url_encode(s->arena, secret, ""));
    for (int shift = 0; shift < 3; shift++) {
        rf_bytes shifted = rf_bytes_of(rf_format(s->arena, "%*s%s", shift, "", secret));
        char *encoded = rf_base64(s->arena, shifted);
        encoded[shifted.size * 4 / 3] = '\0';
        add_encoding(s, encoded + (shift ? shift + 1 : 0));
    }
}

// An S3 object's ETag is the MD5 of its content, from which a short secret could be guessed.
static void add_digest(sealer *s, rf_bytes content) {
    unsigned char digest[EVP_MAX_MD_SIZE];
    unsigned size = 0;
    EVP_Digest(content.data, content.size, digest, &size, EVP_md5(), NULL);
    add_encoding(s, rf_hex(s->arena, (rf_bytes){(const char *)digest, size}));
}

// Adds what a cloud may derive from a whole string that holds a secret: the string's MD5. Some
// fields are base64-decoded before they are sent, so the decoded text and its MD5 are added too.
static void add_derived(sealer *s, const char *text) {
    rf_bytes decoded;
    add_digest(s, rf_bytes_of(text));
    if (!rf_unbase64(s->arena, text, &decoded))
        return;
    add_digest(s, decoded);
    if (rf_is_utf8(decoded))
        add_encoding(s, rf_strndup(s->arena, decoded.data, decoded.size));
}

static void collect_secrets(sealer *s, const rf_value *value) {
    RF_EACH(entry, value)
        collect_secrets(s, entry->value);
    const char *clear = rf_str(value) ? rf_str(opened(s, value)) : NULL;
    if (!clear)
        return;
    rf_set(s->arena, s->known, without_false_tokens(s->arena, clear, NULL), value);
    if (*clear && rf_has_sealed(value->string))
        add_derived(s, clear);
    for (const char *token = value->string; (token = strstr(token, RF_SEALED)); token++) {
        const char *whole = rf_strndup(s->arena, token, strcspn(token, "}") + 1);
        const char *secret = rf_str(opened(s, rf_string(s->arena, whole)));
        if (!rf_blank(secret))
            add_secret(s, secret);
        if (rf_has_sealed(secret))
            add_secret(s, without_false_tokens(s->arena, secret, NULL));
    }
}

static bool shows_any(const rf_value *secrets, const char *text, size_t shortest) {
    RF_EACH(secret, secrets)
        if (strlen(secret->key) >= shortest && strcasestr(text, secret->key))
            return true;
    return false;
}

// A position inside a field, with the values that were last written and last read there.
typedef struct {
    const rf_field *field; // may be NULL
    const rf_value *written, *seen;
    bool sensitive;
} place;

static const rf_value *member(const rf_value *container, const char *key, size_t index) {
    return key ? rf_get(container, key) : rf_item(container, index);
}

static const rf_value *seal_place(const sealer *s, place at, const rf_value *read) {
    at.sensitive |= at.field && at.field->sensitive;
    const char *text = rf_str(read);
    if (!rf_blank(text)) {
        const rf_value *given = rf_get(s->known, text);
        bool secret = at.sensitive || rf_holds_sealed(at.written) || rf_holds_sealed(at.seen) ||
                      shows_any(s->secrets, text, at.field ? 1 : SHORTEST_QUOTE) ||
                      shows_any(s->other_secrets, text, SHORTEST_QUOTE);
        if (given || !secret)
            return given ? given : read;
        return rf_string(s->arena, rf_seal(s->arena, s->keys, rf_bytes_of(text), s->err));
    }
    if (!rf_count(read))
        return read;
    rf_value *sealed = rf_edit(s->arena, read);
    for (size_t i = 0; i < sealed->count; i++) {
        rf_entry *each = &sealed->entries[i];
        place inner = {
            at.field && at.field->element ? at.field->element : rf_field_named(at.field, each->key),
            member(at.written, each->key, i), member(at.seen, each->key, i), at.sensitive};
        each->value = seal_place(s, inner, each->value);
        if (!each->value)
            return NULL;
    }
    return sealed;
}

static bool shows_a_secret(const void *context, const char *text) {
    return shows_any(((const sealer *)context)->secrets, text, SHORTEST_QUOTE);
}

// Only `manifest` has values. The other fields of a cluster's object name its parts.
static const rf_value *seal_in_cluster(const sealer *s, const rf_task *task, const rf_entry *read) {
    if (!rf_eq(read->key, "manifest"))
        return read->value;
    rf_object_history history = {rf_get(task->inputs, read->key), rf_get(task->observed, read->key),
                                 shows_a_secret, s};
    return rf_seal_cluster_object(s->arena, s->keys, read->value, history, s->err);
}

static const rf_value *seal_field(const sealer *all, const rf_task *task, const rf_entry *read) {
    const char *name = rf_eq(read->key, "tagsAll") ? "tags" : read->key;
    place at = {rf_field_named(&task->kind->for_provider, name), rf_get(task->inputs, name),
                rf_get(task->observed, read->key), rf_has_str(task->kind->secrets, name)};
    if (rf_eq(name, "id") || rf_eq(name, "arn") || rf_eq(name, "region"))
        return read->value;
    // The cloud may respell a value, and the engine can't compare sealed values by meaning. So
    // where the read means the same as what was written, report what was written.
    bool as_written =
        at.field && at.written && at.field->meaning != RF_MEANS_TAGS &&
        rf_satisfies(all->arena, at.field, as_read_back(all, at.written), read->value);
    if (as_written && rf_holds_sealed(at.written))
        return at.written;
    if (rf_has_private_part(at.field)) // rf_seal_private deals with the last read of such a field
        at.seen = NULL;
    sealer own = sealer_new(all->arena, all->keys, all->err);
    if (at.seen && rf_holds_sealed(at.seen))
        collect_secrets(&own, at.seen);
    collect_secrets(&own, at.written);
    // An immutable field isn't sealed just because it contains another field's secret. The sealed
    // value would differ from the manifest, and force a replacement.
    own.other_secrets = at.field && at.field->immutable ? NULL : all->secrets;
    const rf_value *sealed = seal_place(&own, at, read->value);
    // A value that the manifest now gives in clear must stay comparable, even if it was once
    // secret.
    bool obscured = sealed && as_written && !rf_satisfies(all->arena, at.field, at.written, sealed);
    return obscured ? read->value : sealed;
}

// After a key rotation the same secret seals differently. Keep the old token, so that the rotation
// doesn't look like drift.
static const rf_value *as_last_read(rf_arena *arena, const rf_value *now, const rf_value *last) {
    bool same = rf_holds_sealed(now) && rf_eq(rf_sealed_meaning(arena, rf_json(arena, now)),
                                              rf_sealed_meaning(arena, rf_json(arena, last)));
    return same ? last : now;
}

static bool seal_fields(const sealer *s, const rf_task *task, const char **json) {
    if (rf_blank(*json))
        return true;
    rf_value *fields = rf_edit(s->arena, rf_json_read(s->arena, *json));
    *json = "";
    for (size_t i = 0; i < fields->count; i++) {
        rf_entry *each = &fields->entries[i];
        const rf_field *field = rf_field_named(&task->kind->for_provider, each->key);
        const rf_value *sealed = rf_is_cluster_kind(task->kind) ? seal_in_cluster(s, task, each)
                                                                : seal_field(s, task, each);
        if (rf_has_private_part(field))
            sealed = rf_seal_private(s->arena, s->keys, task, field, sealed);
        each->value = as_last_read(s->arena, sealed, rf_get(task->observed, each->key));
        if (!each->value)
            return false;
    }
    *json = rf_json(s->arena, fields);
    return true;
}

// A generated password is derived from the key file, so the wrong file would silently give another
// password. Sealing the password into the observation records the key's id, which makes the wrong
// file an error.
static bool add_generated(const sealer *s, const rf_task *task, rf_observation *observation) {
    RF_EACH(input, task->inputs) {
        const rf_field *field = rf_field_named(&task->kind->for_provider, input->key);
        if (!field || !field->generated_if || rf_blank(observation->fields) ||
            !rf_starts(rf_text_of(s->arena, input->value), RF_GENERATED))
            continue;
        const char *clear = rf_str(opened(s, input->value));
        const char *sealed = clear ? rf_seal(s->arena, s->keys, rf_bytes_of(clear), s->err) : NULL;
        if (!sealed)
            return false;
        rf_value *fields = rf_edit(s->arena, rf_json_read(s->arena, observation->fields));
        rf_set(s->arena, fields, input->key,
               as_last_read(s->arena, rf_string(s->arena, sealed),
                            rf_get(task->observed, input->key)));
        observation->fields = rf_json(s->arena, fields);
    }
    return true;
}

static bool is_a_word(const char *text, size_t at, size_t size) {
    return (!at || !isalnum((unsigned char)text[at - 1])) &&
           !isalnum((unsigned char)text[at + size]);
}

// A message may quote a secret cut short, escaped, or in another case, so parts of a secret are
// redacted too.
static const char *redact_message(const sealer *s, const char *message) {
    const char *lower = rf_lower(s->arena, message);
    size_t size = strlen(message);
    bool *hidden = RF_NEW(s->arena, bool, size + 1);
    RF_EACH(each, s->secrets) {
        // The message has been joined into one line, so compare with the secret on one line too.
        const char *secret = rf_lower(s->arena, rf_one_line(s->arena, each->key, SIZE_MAX));
        size_t length = strlen(secret), run = length < SHORTEST_QUOTE ? length : SHORTEST_QUOTE;
        for (size_t at = 0; at + run <= size; at++)
            if (memmem(secret, length, lower + at, run) &&
                (run >= SHORTEST_INSIDE_WORD || is_a_word(lower, at, run)))
                memset(hidden + at, true, run);
    }
    rf_buf out = {.arena = s->arena};
    for (size_t at = 0; at < size; at++) {
        if (!hidden[at])
            rf_buf_char(&out, message[at]);
        else if (!hidden[at + 1])
            rf_buf_str(&out, RF_REDACTED);
    }
    return rf_one_line(s->arena, rf_buf_text(&out),
                       out.size); // mends a character that was cut in two
}

bool rf_seal_result(rf_arena *arena, rf_keys *keys, const rf_task *task, rf_result *result,
                    rf_error *err) {
    sealer s = sealer_new(arena, keys, err);
    collect_secrets(&s, task->inputs);
    collect_secrets(&s, task->result);
    collect_secrets(&s, task->changes);
    // Skip private fields: their values are often plain names, and ARNs that contain such a name
    // shouldn't be sealed.
    RF_EACH(seen, task->observed)
        if (!rf_has_private_part(rf_field_named(&task->kind->for_provider, seen->key)))
            collect_secrets(&s, seen->value);
    if (result->message) {
        sealer quoted = s;
        quoted.secrets = rf_edit(arena, s.secrets);
        collect_secrets(&quoted, task->observed);
        result->message = redact_message(&quoted, result->message);
    }
    rf_found *listed = RF_NEW(arena, rf_found, result->listed_count + 1);
    bool sealed = seal_fields(&s, task, &result->result);
    // An absent object has no fields to seal: for RF_REPEAT_BY_LIST, `fields` is a list of ids.
    if (result->found.observation.presence != RF_ABSENT)
        sealed &= seal_fields(&s, task, &result->found.observation.fields) &&
                  add_generated(&s, task, &result->found.observation);
    for (size_t i = 0; i < result->listed_count; i++) {
        listed[i] = result->listed[i];
        sealed &= seal_fields(&s, task, &listed[i].observation.fields);
    }
    result->listed = listed;
    return sealed;
}
