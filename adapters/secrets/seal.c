// Seals and unseals secrets with AES-256-GCM. The nonce is the start of the secret's HMAC, so only
// equal secrets share a nonce.
#include "adapters/secrets/keys.h"

#include <openssl/crypto.h>
#include <openssl/evp.h>
#include <openssl/hmac.h>
#include <string.h>

enum { HMAC_SIZE = 16, NONCE_SIZE = 12, TAG_SIZE = 16, HMAC_DIGITS = 2 * HMAC_SIZE };
enum { PASSWORD_SIZE = 27 }; // Oracle takes at most 30

// Runs the cipher over `in`, and writes the GCM tag (to seal) or checks it (to unseal).
// `label` is authenticated too.
static bool run_cipher(const rf_key *key, const unsigned char *nonce, const char *label,
                       rf_bytes in, unsigned char *out, unsigned char *tag, bool seals) {
    EVP_CIPHER_CTX *cipher = EVP_CIPHER_CTX_new();
    int size = 0;
    bool done =
        cipher && EVP_CipherInit_ex(cipher, EVP_aes_256_gcm(), NULL, key->cipher, nonce, seals) &&
        EVP_CipherUpdate(cipher, NULL, &size, (const unsigned char *)label, HMAC_DIGITS) &&
        EVP_CipherUpdate(cipher, out, &size, (const unsigned char *)in.data, (int)in.size) &&
        (seals || EVP_CIPHER_CTX_ctrl(cipher, EVP_CTRL_GCM_SET_TAG, TAG_SIZE, tag)) &&
        EVP_CipherFinal_ex(cipher, out + in.size, &size) > 0 &&
        (!seals || EVP_CIPHER_CTX_ctrl(cipher, EVP_CTRL_GCM_GET_TAG, TAG_SIZE, tag));
    EVP_CIPHER_CTX_free(cipher);
    return done;
}

const char *rf_seal(rf_arena *arena, rf_keys *keys, rf_bytes clear, rf_error *err) {
    const rf_key *key = rf_key_find(keys, NULL, err);
    if (!key)
        return NULL;
    clear.data = clear.data ? clear.data : "";
    unsigned char hmac[EVP_MAX_MD_SIZE] = {0};
    bool hashed = HMAC(EVP_sha256(), key->hmac, RF_KEY_SIZE, (const unsigned char *)clear.data,
                       clear.size, hmac, NULL) != NULL;
    const char *label = rf_hex(arena, (rf_bytes){(const char *)hmac, HMAC_SIZE});
    size_t size = NONCE_SIZE + clear.size + TAG_SIZE;
    unsigned char *box = memcpy(rf_alloc(arena, size), hmac, NONCE_SIZE);
    if (hashed && run_cipher(key, box, label, clear, box + NONCE_SIZE, box + size - TAG_SIZE, true))
        return rf_format(arena, RF_SEALED "%s:%s:%s}", key->id, label,
                         rf_base64(arena, (rf_bytes){(const char *)box, size}));
    rf_fail(err, RF_FATAL, "OpenSSL can't seal with AES-256-GCM; check its configuration");
    return NULL;
}

// Anyone can have a worker seal a text, and so learn its HMAC. So proofs use a key of their own.
const char *rf_key_proof(rf_arena *arena, rf_keys *keys, const char *team, rf_bytes text) {
    rf_error err;
    const rf_key *key = rf_key_find(keys, NULL, &err);
    if (!key)
        return NULL;
    const char *own = rf_format(arena, "proof %s",
                                rf_hex(arena, (rf_bytes){(const char *)key->hmac, RF_KEY_SIZE}));
    const char *claim = rf_format(arena, "%s %s", team, rf_sha256_hex(arena, text));
    unsigned char hmac[EVP_MAX_MD_SIZE];
    bool hashed = HMAC(EVP_sha256(), own, (int)strlen(own), (const unsigned char *)claim,
                       strlen(claim), hmac, NULL) != NULL;
    return hashed ? rf_hex(arena, (rf_bytes){(const char *)hmac, HMAC_SIZE}) : NULL;
}

bool rf_is_key_proof(rf_keys *keys, const char *proof, const char *team, rf_bytes text) {
    RF_SCRATCH(scratch);
    const char *right =
        proof && strlen(proof) == HMAC_DIGITS ? rf_key_proof(&scratch, keys, team, text) : NULL;
    return right && CRYPTO_memcmp(proof, right, HMAC_DIGITS) == 0;
}

static bool damaged(rf_error *err) {
    return rf_fail(err, RF_BAD_INPUT, "a sealed secret is damaged; apply its value again");
}

// Derives a generated password from its seed. Sealed tokens publish HMACs made with key->hmac, so
// passwords use a separate key: the SHA-256 of key->hmac.
static bool open_generated(rf_keys *keys, const char *seed, rf_buf *out, rf_error *err) {
    static const char letters[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789";
    const rf_key *key = rf_key_find(keys, NULL, err);
    if (!key)
        return false;
    const char *own = rf_sha256_hex(out->arena, (rf_bytes){(const char *)key->hmac, RF_KEY_SIZE});
    unsigned char bytes[EVP_MAX_MD_SIZE];
    if (!HMAC(EVP_sha256(), own, (int)strlen(own), (const unsigned char *)seed, strlen(seed), bytes,
              NULL))
        return rf_fail(err, RF_FATAL, "OpenSSL can't make an HMAC; check its configuration");
    // SQL Server wants three classes of character, and Oracle a letter first.
    rf_buf_char(out, letters[bytes[0] % 26]);
    rf_buf_char(out, letters[26 + bytes[1] % 26]);
    rf_buf_char(out, letters[52 + bytes[2] % 10]);
    for (size_t i = 3; i < PASSWORD_SIZE; i++)
        rf_buf_char(out, letters[bytes[i] % (sizeof letters - 1)]);
    return true;
}

// Each level of such tokens is shorter than the one around it, so the recursion is shallow.
static bool open_wrapped(rf_keys *keys, bool encodes, const char *body, rf_buf *out,
                         rf_error *err) {
    rf_bytes inner, clear = {0};
    if (!rf_unbase64(out->arena, body, &inner))
        return damaged(err);
    if (!rf_unseal(out->arena, keys, inner.data, &clear, err))
        return false;
    if (encodes)
        clear = rf_bytes_of(rf_base64(out->arena, clear));
    else if (!rf_unbase64(out->arena, clear.data, &clear))
        return damaged(err);
    rf_buf_add(out, clear.data, clear.size);
    return true;
}

// `body` is KEYID:HMAC:BASE64.
static bool open_token(rf_keys *keys, char *body, rf_buf *out, rf_error *err) {
    const char *id = strsep(&body, ":"), *label = strsep(&body, ":");
    if (rf_eq(id, "withheld"))
        return rf_fail(err, RF_BAD_INPUT,
                       "it needs a value that may be secret, and was read with no key to seal it; "
                       "set REFOLD_KEY_FILE to a file from `refold keys generate`");
    if (!label)
        return damaged(err);
    if (rf_eq(id, "generated") && !body)
        return open_generated(keys, label, out, err);
    if (body && (rf_eq(id, RF_ENCODED) || rf_eq(id, RF_DECODED)))
        return open_wrapped(keys, rf_eq(id, RF_ENCODED), body, out, err);
    rf_bytes box;
    if (!body || strlen(id) != RF_KEY_ID_DIGITS || strlen(label) != HMAC_DIGITS ||
        !rf_unbase64(out->arena, body, &box) || box.size < NONCE_SIZE + TAG_SIZE)
        return damaged(err);
    const rf_key *key = rf_key_find(keys, id, err);
    if (!key)
        return false;
    rf_bytes sealed = {box.data + NONCE_SIZE, box.size - NONCE_SIZE - TAG_SIZE};
    unsigned char *clear = rf_alloc(out->arena, sealed.size + 1), tag[TAG_SIZE];
    memcpy(tag, sealed.data + sealed.size, TAG_SIZE);
    if (!run_cipher(key, (const unsigned char *)box.data, label, sealed, clear, tag, false))
        return damaged(err);
    rf_buf_add(out, clear, sealed.size);
    return true;
}

bool rf_unseal(rf_arena *arena, rf_keys *keys, const char *text, rf_bytes *clear, rf_error *err) {
    rf_buf out = {.arena = arena};
    for (const char *token; (token = strstr(text, RF_SEALED));) {
        rf_buf_add(&out, text, (size_t)(token - text));
        const char *body = token + strlen(RF_SEALED), *end = strchr(body, '}');
        if (!end)
            return damaged(err);
        if (!open_token(keys, rf_strndup(arena, body, (size_t)(end - body)), &out, err))
            return false;
        text = end + 1;
    }
    rf_buf_str(&out, text);
    *clear = (rf_bytes){rf_buf_text(&out), out.size};
    return true;
}

typedef struct {
    rf_keys *keys;
    rf_error *err;
} opener;

static const char *open_text(rf_arena *arena, const char *text, void *context) {
    const opener *with = context;
    rf_bytes clear = {0};
    if (!rf_unseal(arena, with->keys, text, &clear, with->err))
        return NULL;
    if (clear.data && strlen(clear.data) == clear.size && rf_is_utf8(clear))
        return clear.data;
    rf_fail(with->err, RF_BAD_INPUT, "a secret is binary where text is needed; encode it first");
    return NULL;
}

bool rf_unseal_value(rf_arena *arena, rf_keys *keys, const rf_value **value, rf_error *err) {
    if (!rf_holds_sealed(*value))
        return true;
    *value = rf_change_strings(arena, *value, open_text, &(opener){keys, err});
    return *value != NULL;
}
