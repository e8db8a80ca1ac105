// Finds the parts of JSON text without parsing them. A list is thus read one object at a time, and
// an object that refold's parser refuses harms no other.
#ifndef ADAPTERS_KUBERNETES_CLIENT_SPANS_H
#define ADAPTERS_KUBERNETES_CLIENT_SPANS_H

#include "refold/text.h"

typedef struct {
    rf_bytes rest;
    char closer;  // '}' or ']'
    bool started; // a part has been given
    bool ended;   // the container was closed properly; until then, it may have been cut short
} rf_json_cursor;

// `opener` is '{' or '['. Text that starts otherwise has no parts, and never ends properly.
rf_json_cursor rf_json_enter(rf_bytes text, char opener);
// False after the last part. `key` is as written, without its quotes, and is empty in a list.
bool rf_json_next(rf_json_cursor *cursor, rf_bytes *key, rf_bytes *value);
// The first member with that key, or NULL data.
rf_bytes rf_json_member(rf_bytes object, const char *key);

#endif
