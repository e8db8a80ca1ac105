// A small set of non-empty strings, stored end to end in one heap block. NULL is the empty set.
#ifndef ENGINE_RESOLVE_KEYS_H
#define ENGINE_RESOLVE_KEYS_H

#include <stdbool.h>
#include <string.h>

#define RF_EACH_KEY(key, keys) for (const char *key = (keys); key && *key; key += strlen(key) + 1)

// Adds or removes the key. Gives the set, which may have moved.
char *rf_keys_set(char *keys, const char *key, bool present);

#endif
