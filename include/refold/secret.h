// Sealed (encrypted) secrets. A sealed secret is a token, `${sealed:KEYID:HMAC:BASE64}`, which is a
// whole string or part of one. Equal secrets have equal HMACs under every key of one key file, so
// the engine can compare secrets without opening them.
#ifndef REFOLD_SECRET_H
#define REFOLD_SECRET_H

#include "refold/cloud.h"

#define RF_SEALED "${sealed:"
// `${sealed:generated:SEED}` decrypts to a password that is derived from the seed and the key file.
#define RF_GENERATED RF_SEALED "generated:"
// Stands for a private value that was read with no key to seal it. It can't be opened.
#define RF_WITHHELD RF_SEALED "withheld}"
// `${sealed:base64:HASH:TEXT}` and `${sealed:unbase64:HASH:TEXT}` open to a text with tokens in it,
// encoded or decoded. TEXT is that text in base64.
#define RF_ENCODED "base64"
#define RF_DECODED "unbase64"
#define RF_REDACTED "(secret)"
#define RF_SECRET_ID "secret.v1" // of the kind `v1 Secret`

// The next functions need no key. Text or a value that holds no token is returned as it is.
bool rf_has_sealed(const char *text);
bool rf_holds_sealed(const rf_value *value); // at any depth
const char *rf_redacted(rf_arena *arena, const char *text);
const rf_value *rf_redacted_value(rf_arena *arena, const rf_value *value);
// The text with each token reduced to its HMAC, which a key rotation doesn't change.
const char *rf_sealed_meaning(rf_arena *arena, const char *text);
// The text in base64, and the reverse. If it holds a token, the result is a token too. Clear text
// that can't be decoded to UTF-8 gives NULL.
const char *rf_sealed_as_base64(rf_arena *arena, const char *text);
const char *rf_sealed_from_base64(rf_arena *arena, const char *text);

bool rf_is_secret(const rf_value *object); // a `v1 Secret`, or a selector of them
// Whether there is a Secret with values in it, or a copy of one, at any depth.
bool rf_contains_secret(const rf_value *value);
// Whether the text is JSON with such a Secret, as in the annotations of kubectl and kapp.
bool rf_is_copy_of_secret(const char *text);

// rf_change_strings gives the value with `change` applied to each string in it. The result is NULL
// if `change` gives NULL for any.
typedef const char *rf_text_change(rf_arena *arena, const char *text, void *context);
const rf_value *rf_change_strings(rf_arena *arena, const rf_value *value, rf_text_change *change,
                                  void *context);

// A key file. It is read when first needed, and again when it has changed. A NULL rf_keys means
// that there is no key file, which is an error only if there is something to seal or open.
typedef struct rf_keys rf_keys;

typedef enum {
    RF_KEYS_GIVEN,    // the file must exist
    RF_KEYS_OWN,      // a missing file is made when something is first sealed
    RF_KEYS_REHEARSED // the same, but the new keys stay in memory, as for a dry run
} rf_keys_mode;

rf_keys *rf_keys_at(rf_arena *arena, const char *path, rf_keys_mode mode);
// While `needed` says that the log holds sealed secrets, a missing key file is an error, and refold
// doesn't create a new file. A NULL `needed` removes the guard.
void rf_keys_guard(rf_keys *keys, bool (*needed)(const void *context), const void *context);
// Both return the id of the key that will seal new secrets. rf_keys_generate never overwrites a
// file.
const char *rf_keys_generate(rf_arena *arena, const char *path, rf_error *err);
const char *rf_keys_rotate(rf_arena *arena, const char *path, rf_error *err);

// The same bytes and key always give the same token.
const char *rf_seal(rf_arena *arena, rf_keys *keys, rf_bytes clear, rf_error *err);
// The text with each token opened. The result is also NUL-terminated.
RF_MUST_CHECK bool rf_unseal(rf_arena *arena, rf_keys *keys, const char *text, rf_bytes *clear,
                             rf_error *err);
// The same for each string in a value, which may be NULL. Refuses a secret that isn't text.
RF_MUST_CHECK bool rf_unseal_value(rf_arena *arena, rf_keys *keys, const rf_value **value,
                                   rf_error *err);

// Shows that whoever sends the text as that team has the key file. NULL if there is no key.
const char *rf_key_proof(rf_arena *arena, rf_keys *keys, const char *team, rf_bytes text);
bool rf_is_key_proof(rf_keys *keys, const char *proof, const char *team, rf_bytes text);

// A validated manifest, as canonical JSON, with its sensitive fields sealed.
const char *rf_seal_manifest(rf_arena *arena, rf_keys *keys, const rf_kind *kind, const char *json,
                             rf_error *err);
// A hash that stays the same when a manifest is sealed again. NULL if the manifest has no secret.
const char *rf_sealed_fingerprint(rf_arena *arena, const char *manifest);

// Wraps the cloud `inner`: decrypts the secrets in each task before passing the task on, and seals
// the secrets in each result. The wrapper owns `inner`, and borrows the keys.
rf_cloud *rf_cloud_sealing(rf_cloud *inner, rf_keys *keys);

#endif
