// Every team can read every sealed token in the journal, and a worker opens whatever token it is
// given. So a token may only be passed on from where it already is, and never be put together.
#ifndef ENGINE_PATCH_FORGERY_H
#define ENGINE_PATCH_FORGERY_H

#include <stdbool.h>

// Whether `json` has a token, or the start of one, that `known` lacks. Both are canonical JSON.
bool rf_has_token_beyond(const char *json, const char *known);

#endif
