// The values of `format` in a schema, which CEL's format library shares. Pure.
#ifndef ENGINE_CEL_FORMATS_H
#define ENGINE_CEL_FORMATS_H

#include "refold/value.h"

bool rf_is_format(const char *name);
bool rf_fits_format(const char *name, const rf_value *value); // true if the format is unknown

// The parts of an absolute URL, an absolute path or *, as a list of strings with these indices.
// Empty or NULL for any other text.
enum { RF_URL_SCHEME = 1, RF_URL_HOST, RF_URL_HOSTNAME, RF_URL_PORT };
const rf_value *rf_url_groups(rf_arena *arena, const char *text);

#endif
