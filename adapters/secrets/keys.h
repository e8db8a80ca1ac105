// The keys in a key file, for the code that seals and unseals.
#ifndef ADAPTERS_SECRETS_KEYS_H
#define ADAPTERS_SECRETS_KEYS_H

#include "refold/secret.h"

enum { RF_KEY_SIZE = 32, RF_KEY_ID_DIGITS = 8 };

typedef struct {
    char id[RF_KEY_ID_DIGITS + 1];
    unsigned char cipher[RF_KEY_SIZE];
    unsigned char hmac[RF_KEY_SIZE]; // the same for all keys of a file
} rf_key;

// The key with this id. A NULL id gives the newest key, which seals new secrets. The result is
// valid until the next call.
const rf_key *rf_key_find(rf_keys *keys, const char *id, rf_error *err);

#endif
