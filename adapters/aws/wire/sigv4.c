// Signs requests with AWS Signature Version 4.
#include "adapters/aws/wire/sigv4.h"

#include <openssl/crypto.h>
#include <openssl/hmac.h>
#include <openssl/sha.h>
#include <stdlib.h>
#include <string.h>

#define ALGORITHM "AWS4-HMAC-SHA256"
#define CONTENT_HASH "X-Amz-Content-Sha256"

enum { KEY_SIZE = SHA256_DIGEST_LENGTH };

typedef struct {
    const char *name, *value;
    size_t order;
} pair;

static int by_name_then_order(const void *left, const void *right) {
    const pair *a = left, *b = right;
    int names = strcmp(a->name, b->name);
    return names ? names : (a->order > b->order) - (a->order < b->order);
}

static int by_name_then_value(const void *left, const void *right) {
    const pair *a = left, *b = right;
    int names = strcmp(a->name, b->name);
    return names ? names : strcmp(a->value, b->value);
}

// Removes empty and dot segments, and encodes the path a second time, as all services but S3
// expect.
static const char *canonical_path(rf_arena *arena, const char *path) {
    char *normal = rf_alloc(arena, strlen(path) + 2), *end = normal;
    for (char *rest = rf_strdup(arena, path); rest;) {
        const char *segment = strsep(&rest, "/");
        if (rf_eq(segment, "..")) {
            while (end > normal && *--end != '/')
                continue;
        } else if (*segment && !rf_eq(segment, ".")) {
            *end++ = '/';
            end = stpcpy(end, segment);
        }
    }
    if (end == normal || rf_ends(path, "/"))
        *end++ = '/';
    *end = '\0';
    return rf_url_encode(arena, normal, "/");
}

static const char *recode(rf_arena *arena, const char *text) {
    return rf_url_encode(arena, rf_url_decode(arena, text), NULL);
}

static const char *canonical_query(rf_arena *arena, const char *query) {
    char *rest = rf_strdup(arena, query);
    size_t most = 1, count = 0;
    for (const char *c = rest; *c; c++)
        most += *c == '&';
    pair *pairs = RF_NEW(arena, pair, most);
    while (rest) {
        char *value = strsep(&rest, "&");
        if (!*value)
            continue;
        const char *name = strsep(&value, "=");
        pairs[count++] = (pair){.name = recode(arena, name), .value = recode(arena, value)};
    }
    qsort(pairs, count, sizeof *pairs, by_name_then_value);
    rf_buf out = {.arena = arena};
    for (size_t i = 0; i < count; i++)
        rf_buf_format(&out, "%s%s=%s", i ? "&" : "", pairs[i].name, pairs[i].value);
    return rf_buf_text(&out);
}

static bool is_signed(const char *name) {
    static const char *const changed_on_the_way[] = {
        "authorization", "connection",        "expect",
        "user-agent",    "transfer-encoding", "x-amzn-trace-id"};
    for (size_t i = 0; i < RF_COUNT(changed_on_the_way); i++)
        if (rf_eq(name, changed_on_the_way[i]))
            return false;
    return true;
}

static void add_trimmed(rf_buf *out, const char *value) {
    for (const char *word = value + strspn(value, " \t"); *word;) {
        size_t size = strcspn(word, " \t");
        rf_buf_add(out, word, size);
        word += size + strspn(word + size, " \t");
        if (*word)
            rf_buf_char(out, ' ');
    }
}

// Adds "\nNAME:VALUE" for each signed header, and returns their names.
static const char *add_headers(rf_buf *out, const rf_http_headers *headers) {
    pair *pairs = RF_NEW(out->arena, pair, headers->count);
    for (size_t i = 0; i < headers->count; i++)
        pairs[i] = (pair){rf_lower(out->arena, headers->items[i].name), headers->items[i].value, i};
    qsort(pairs, headers->count, sizeof *pairs, by_name_then_order);
    rf_buf names = {.arena = out->arena};
    for (size_t i = 0; i < headers->count; i++) {
        if (!is_signed(pairs[i].name))
            continue;
        if (i && rf_eq(pairs[i].name, pairs[i - 1].name)) {
            rf_buf_char(out, ',');
        } else {
            rf_buf_format(out, "\n%s:", pairs[i].name);
            rf_buf_format(&names, "%s%s", names.size ? ";" : "", pairs[i].name);
        }
        add_trimmed(out, pairs[i].value);
    }
    return rf_buf_text(&names);
}

static bool hmac(rf_bytes key, const char *text, unsigned char out[KEY_SIZE]) {
    return HMAC(EVP_sha256(), key.data, (int)key.size, (const unsigned char *)text, strlen(text),
                out, NULL) != NULL;
}

static rf_bytes key_bytes(const unsigned char key[KEY_SIZE]) {
    return (rf_bytes){(const char *)key, KEY_SIZE};
}

static bool derive_key(rf_arena *arena, const rf_sigv4_params *params, const char *day,
                       unsigned char key[KEY_SIZE]) {
    unsigned char a[KEY_SIZE], b[KEY_SIZE];
    return hmac(rf_bytes_of(rf_format(arena, "AWS4%s", params->secret_access_key)), day, a) &&
           hmac(key_bytes(a), params->region, b) && hmac(key_bytes(b), params->service, a) &&
           hmac(key_bytes(a), "aws4_request", key);
}

// Slots are found by a digest of all that the key depends on, so the cache holds no secret key.
static const unsigned char *signing_key(rf_arena *arena, rf_sigv4_cache *cache,
                                        const rf_sigv4_params *params, const char *day) {
    const char *source = rf_format(arena, "%s\n%s\n%s\n%s", day, params->region, params->service,
                                   params->secret_access_key);
    unsigned char id[KEY_SIZE], key[KEY_SIZE];
    if (!SHA256((const unsigned char *)source, strlen(source), id))
        return NULL;
    for (size_t i = 0; i < RF_COUNT(cache->slots); i++)
        if (CRYPTO_memcmp(cache->slots[i].id, id, KEY_SIZE) == 0)
            return cache->slots[i].key;
    if (!derive_key(arena, params, day, key))
        return NULL;
    size_t slot = cache->next++ % RF_COUNT(cache->slots);
    memcpy(cache->slots[slot].id, id, KEY_SIZE);
    return memcpy(cache->slots[slot].key, key, KEY_SIZE);
}

// "20150830T123600Z"
static const char *basic_time(rf_arena *arena, int64_t time) {
    char *text = rf_time_text(arena, time, false), *out = text;
    for (const char *c = text; *c; c++)
        if (*c != '-' && *c != ':')
            *out++ = *c;
    *out = '\0';
    return text;
}

static bool can_sign(const rf_sigv4_params *params, const rf_http_request *request, rf_error *err) {
    if (rf_blank(params->access_key_id) || rf_blank(params->secret_access_key) ||
        rf_blank(params->region) || rf_blank(params->service) || rf_blank(request->host))
        return rf_fail(err, RF_BAD_INPUT,
                       "signing needs an access key, its secret, a region, a service and a host");
    return true;
}

static const char *scope_of(rf_arena *arena, const rf_sigv4_params *params) {
    return rf_format(arena, "%.8s/%s/%s/aws4_request", basic_time(arena, params->time),
                     params->region, params->service);
}

static const char *payload_hash(rf_arena *arena, const rf_http_request *request) {
    return rf_sha256_hex(arena, request->body.size ? request->body : rf_bytes_of(""));
}

// Gives the signature in hex, and in *names the headers that it covers.
static const char *signature_of(rf_arena *arena, rf_sigv4_cache *cache,
                                const rf_sigv4_params *params, const rf_http_request *request,
                                const char **names, rf_error *err) {
    bool s3 = rf_eq(params->service, "s3");
    const char *path = rf_blank(request->path) ? "/" : request->path;
    const char *payload = s3 ? rf_http_header_get(&request->headers, CONTENT_HASH) : NULL;
    rf_buf canonical = {.arena = arena};
    rf_buf_format(&canonical, "%s\n%s\n%s", request->method,
                  s3 ? path : canonical_path(arena, path), canonical_query(arena, request->query));
    *names = add_headers(&canonical, &request->headers);
    rf_buf_format(&canonical, "\n\n%s\n%s", *names,
                  payload ? payload : payload_hash(arena, request));

    const char *now = basic_time(arena, params->time);
    const char *to_sign =
        rf_format(arena, ALGORITHM "\n%s\n%s\n%s", now, scope_of(arena, params),
                  rf_sha256_hex(arena, (rf_bytes){canonical.data, canonical.size}));
    const unsigned char *key = signing_key(arena, cache, params, rf_strndup(arena, now, 8));
    unsigned char signature[KEY_SIZE];
    if (key && hmac(key_bytes(key), to_sign, signature))
        return rf_hex(arena, key_bytes(signature));
    rf_fail(err, RF_FATAL, "OpenSSL offers no HMAC-SHA256: check its configuration");
    return NULL;
}

bool rf_sigv4_sign(rf_arena *arena, rf_sigv4_cache *cache, const rf_sigv4_params *params,
                   rf_http_request *request, rf_error *err) {
    if (!can_sign(params, request, err))
        return false;
    RF_SCRATCH(scratch);
    rf_http_headers *headers = &request->headers;
    rf_http_header_set(arena, headers, "Host", request->host);
    rf_http_header_set(arena, headers, "X-Amz-Date", basic_time(arena, params->time));
    rf_http_header_set(arena, headers, "X-Amz-Security-Token",
                       rf_blank(params->session_token) ? NULL
                                                       : rf_strdup(arena, params->session_token));
    if (rf_eq(params->service, "s3"))
        rf_http_header_set(arena, headers, CONTENT_HASH, payload_hash(arena, request));
    const char *names = NULL;
    const char *signature = signature_of(&scratch, cache, params, request, &names, err);
    if (!signature)
        return false;
    rf_http_header_set(
        arena, headers, "Authorization",
        rf_format(arena, ALGORITHM " Credential=%s/%s, SignedHeaders=%s, Signature=%s",
                  params->access_key_id, scope_of(&scratch, params), names, signature));
    return rf_http_headers_check(headers, err);
}

const char *rf_sigv4_presign(rf_arena *arena, const rf_sigv4_params *params,
                             rf_http_request request, int64_t life, rf_error *err) {
    if (!can_sign(params, &request, err))
        return NULL;
    const char *credential =
        rf_format(arena, "%s/%s", params->access_key_id, scope_of(arena, params));
    const rf_http_headers given = request.headers;
    request.headers = (rf_http_headers){0};
    rf_http_header_set(arena, &request.headers, "Host", request.host);
    rf_buf signed_names = {.arena = arena};
    for (size_t i = 0; i < given.count; i++) {
        rf_http_header_set(arena, &request.headers, given.items[i].name, given.items[i].value);
        rf_buf_format(&signed_names, "%%3B%s", given.items[i].name);
    }
    rf_buf query = {.arena = arena};
    if (!rf_blank(request.query))
        rf_buf_format(&query, "%s&", request.query);
    rf_buf_format(&query,
                  "X-Amz-Algorithm=" ALGORITHM "&X-Amz-Credential=%s&X-Amz-Date=%s"
                  "&X-Amz-Expires=%d&X-Amz-SignedHeaders=host%s",
                  rf_url_encode(arena, credential, NULL), basic_time(arena, params->time),
                  (int)(life / RF_SECOND), rf_buf_text(&signed_names));
    if (!rf_blank(params->session_token))
        rf_buf_format(&query, "&X-Amz-Security-Token=%s",
                      rf_url_encode(arena, params->session_token, NULL));
    request.query = rf_buf_text(&query);
    const char *names = NULL;
    const char *signature =
        signature_of(arena, &(rf_sigv4_cache){0}, params, &request, &names, err);
    return signature
               ? rf_format(arena, "%s&X-Amz-Signature=%s", rf_http_url(arena, &request), signature)
               : NULL;
}
