// Adds a string to a packed set, or removes one.
#include "engine/resolve/keys.h"

#include "refold/text.h"

#include <stdlib.h>

char *rf_keys_set(char *keys, const char *key, bool present) {
    RF_SCRATCH(scratch);
    rf_buf all = {.arena = &scratch};
    RF_EACH_KEY(each, keys)
        if (!rf_eq(each, key))
            rf_buf_add(&all, each, strlen(each) + 1);
    if (present)
        rf_buf_add(&all, key, strlen(key) + 1);
    free(keys);
    return all.size ? memcpy(rf_heap_alloc(all.size + 1), all.data, all.size) : NULL;
}
