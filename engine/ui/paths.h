// The paths that the live page asks for.
#ifndef ENGINE_UI_PATHS_H
#define ENGINE_UI_PATHS_H

#include "refold/text.h"

// Whether the path is /records/FIRST.
bool rf_ui_parse_records_path(const char *path, size_t *first);

#endif
