// Parses and checks one file of schemas/kinds/ or schemas/local/.
#ifndef ENGINE_CATALOG_KIND_FILE_H
#define ENGINE_CATALOG_KIND_FILE_H

#include "refold/kind.h"

// Fills a zeroed kind with memory from the arena. Errors are "FILE:LINE: KEY: CAUSE".
bool rf_kind_read(rf_arena *arena, const rf_kind_source *source, rf_rules_lookup *rules_named,
                  rf_kind *kind, rf_error *err);

#endif
