// Takes a resource's key apart.
#include "engine/spec/key_parts.h"

#include <string.h>

const char *rf_key_name(const char *key) {
    const char *slash = strrchr(key, '/');
    return slash ? slash + 1 : key;
}

const char *rf_key_namespace(rf_arena *arena, const char *key) {
    const char *first = strchr(key, '/'), *last = strrchr(key, '/');
    return first == last ? "" : rf_strndup(arena, first + 1, (size_t)(last - first - 1));
}
