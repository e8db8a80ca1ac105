// Opens the secrets that a run shows to its functions, and finds them again in what comes back.
//
// A secret is recognised as it is, in one case, in or out of base64, in hex, hashed, escaped for
// JSON or a URL, and by any long key-like part, such as one value of a credentials file. Text that
// the run's inputs also have in clear is no secret, or a Secret with `engine: postgres` would hide
// every "postgres".
#ifndef ENGINE_PIPELINE_SECRETS_H
#define ENGINE_PIPELINE_SECRETS_H

#include "engine/pipeline/words.h"
#include "refold/secret.h"

// A shorter value in a Secret is taken for a port or a flag, unless its key says otherwise.
enum { RF_SHORTEST_SECRET = 6 };

// Set the first two members and zero the rest. Functions that take an rf_error give NULL on
// failure.
typedef struct {
    rf_arena *arena;
    rf_keys *keys;
    rf_buf known;        // of rf_bytes: the secrets
    rf_buf public;       // the text that the inputs have in clear
    rf_buf needed;       // the text that refold must be able to read in the desired resources
    rf_buf suspects;     // of rf_bytes: secrets too, unless they are needed or made of public words
    const char *probing; // in a probe, the real run's public text: secrets then open to stand-ins
    size_t opened;       // how many tokens, apart from those of credentials
    bool has_logins;     // a step has credentials
    rf_buf forms;        // what to search for; see rf_secrets_prepare
} rf_secrets;

// secrets.c
// Notes the clear text of a value, whose tokens stay closed.
void rf_secrets_note_public(rf_secrets *s, const rf_value *value);
void rf_secrets_learn(rf_secrets *s, rf_bytes secret); // borrows it
void rf_secrets_suspect(rf_secrets *s, rf_bytes text); // borrows it
// Suspects a value from a secret place, unless it is an address or as short as a port's number.
void rf_secrets_suspect_value(rf_secrets *s, rf_bytes value);
// Suspects what an earlier answer has sealed, so that it stays sealed wherever it moves.
void rf_secrets_recall(rf_secrets *s, const rf_value *answer);
// A resource with its tokens opened.
const rf_value *rf_secrets_open(rf_secrets *s, const rf_value *object, rf_error *err);
// {KEY: base64} from {KEY: text}. If `encoded`, a text without a token is base64 already.
const rf_value *rf_secrets_open_data(rf_secrets *s, const rf_value *data, bool encoded,
                                     rf_error *err);
// The same for a step's credentials, which even a probe gets as they are: a login with a stand-in
// could lock an account.
const rf_value *rf_secrets_open_login(rf_secrets *s, const rf_value *data, rf_error *err);

// Call after learning secrets, and before the functions below.
void rf_secrets_prepare(rf_secrets *s);
// Whether the word is cut from a secret, or from one of its encodings.
bool rf_secrets_has_piece(const rf_secrets *s, const char *word);
// The value with a token in place of each known secret, in its keys too.
const rf_value *rf_secrets_seal(const rf_secrets *s, const rf_value *value, rf_error *err);
// The text as one line, with RF_REDACTED in place of each known secret.
const char *rf_secrets_redact(const rf_secrets *s, const char *text);
// A name as one line, or RF_REDACTED if it has a whole secret that is too long to be there by
// chance.
const char *rf_secrets_redact_name(const rf_secrets *s, const char *name);

// seal_resource.c
// Notes the text that a desired resource must have in clear, such as its name and its region.
void rf_secrets_note_needed(rf_secrets *s, const rf_catalog *catalog, const rf_value *resource);
// Learns the secrets that a function has put in a resource, so that their copies are sealed too.
void rf_secrets_learn_resource(rf_secrets *s, const rf_catalog *catalog, const rf_value *resource);
// The same for {KEY: base64}.
void rf_secrets_learn_data(rf_secrets *s, const rf_value *data);
// The paths of the fields of a composite's spec that are in clear, although the desired state has
// them in a Secret or a connection detail, and in no place that must be clear.
const rf_value *rf_secrets_exposed_fields(const rf_secrets *s, const rf_value *spec,
                                          const rf_value *desired);
// The first key of a Secret whose value isn't text, or base64 where it must be. NULL if all are.
const char *rf_malformed_data(rf_arena *arena, const rf_value *data, bool encoded);
// {KEY: token} from well-formed data.
const rf_value *rf_secrets_seal_data(const rf_secrets *s, const rf_value *data, bool encoded,
                                     rf_error *err);
// As rf_secrets_seal, and also seals a Secret's data and a kind's sensitive fields. The resource
// need not be valid, but a Secret's data must be well formed.
const rf_value *rf_secrets_seal_resource(const rf_secrets *s, const rf_catalog *catalog,
                                         const rf_value *resource, rf_error *err);

#endif
