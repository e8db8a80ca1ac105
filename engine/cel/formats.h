// The values of `format` in a schema, which CEL's format library shares. Pure.
#ifndef ENGINE_CEL_FORMATS_H
#define ENGINE_CEL_FORMATS_H

#include "refold/value.h"

bool rf_is_format(const char *name);
bool rf_fits_format(const char *name, const rf_value *value); // true if the format is unknown

#endif
