// The INI dialect of AWS's shared files.
#ifndef ADAPTERS_AWS_INI_H
#define ADAPTERS_AWS_INI_H

#include "refold/value.h"

// Gives {SECTION: {KEY: VALUE}} with keys in lower case. A value is a string, or an object of
// strings where its key is followed only by indented lines. As in the AWS CLI, a comment takes a
// whole line, and a repeated section or key is an error. Error messages never quote a value.
const rf_value *rf_ini_parse(rf_arena *arena, rf_bytes text, rf_error *err);

#endif
