// Names a method's permission, and writes permissions as a list.
#include "adapters/gcp/permissions.h"

#include "refold/text.h"

#include <string.h>

// What follows the last dot, or all of the text if it has none.
static const char *last_part(const char *text) {
    const char *dot = strrchr(text, '.');
    return dot ? dot + 1 : text;
}

bool rf_gcp_only_reads(const char *call) {
    return rf_starts(last_part(call), "get") || rf_starts(last_part(call), "list") ||
           rf_eq(last_part(call), "access");
}

// pubsub.projects.topics.patch needs pubsub.topics.update.
const char *rf_gcp_usual_permission(rf_arena *arena, const char *api, const char *call) {
    const char *verb = last_part(call);
    const char *path = rf_strndup(arena, call, verb > call ? (size_t)(verb - call - 1) : 0);
    verb = rf_eq(verb, "insert") ? "create" : rf_eq(verb, "patch") ? "update" : verb;
    return rf_format(arena, "%s.%s.%s", api, last_part(path), verb);
}

const rf_value *rf_gcp_permission_documents(rf_arena *arena, const rf_value *permissions) {
    rf_buf lines = {.arena = arena};
    RF_EACH(each, permissions)
        rf_buf_format(&lines, "%s%s", lines.size ? "\n" : "", each->key);
    return rf_with(arena, NULL, "[0]", rf_string(arena, rf_buf_text(&lines)));
}
