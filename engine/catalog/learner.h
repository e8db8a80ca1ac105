// A way to get more kinds, for code that has met an unknown one and can't read the log itself.
#ifndef ENGINE_CATALOG_LEARNER_H
#define ENGINE_CATALOG_LEARNER_H

#include <stdbool.h>

typedef struct {
    // Adds the kinds of the log's XRDs to the catalogue. Returns whether any of them is new.
    bool (*learn)(const void *context);
    const void *context;
} rf_kind_learner;

#endif
