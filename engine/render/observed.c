// What a composite takes from a child besides patches: readiness and connection details.
#include "engine/render/renderer.h"

#include "engine/patch/patch.h"
#include "engine/patch/transform.h"

#include <strings.h>

static bool has_condition(const rf_value *object, const rf_value *wanted) {
    const char *type = rf_get_str(wanted, "type"), *status = rf_get_str(wanted, "status");
    RF_EACH(each, rf_at(object, "status.conditions"))
        if (rf_eq(rf_get_str(each->value, "type"), type ? type : "Ready"))
            return strcasecmp(rf_get_str(each->value, "status"), status ? status : "True") == 0;
    return false;
}

static bool passes(const rf_value *check, const rf_value *object) {
    const char *type = rf_get_str(check, "type");
    if (rf_eq(type, "None"))
        return true;
    if (rf_eq(type, "MatchCondition"))
        return has_condition(object, rf_get(check, "matchCondition"));
    const rf_value *value = rf_patch_read(object, rf_get_str(check, "fieldPath"));
    if (!value || rf_eq(type, "NonEmpty") || rf_starts(rf_str(value), RF_UNKNOWN_VALUE))
        return value != NULL;
    if (rf_eq(type, "MatchTrue") || rf_eq(type, "MatchFalse"))
        return rf_equal(value, rf_bool(rf_eq(type, "MatchTrue")));
    return rf_equal(value,
                    rf_get(check, rf_eq(type, "MatchString") ? "matchString" : "matchInteger"));
}

bool rf_passes_checks(const rf_value *checks, const rf_value *object) {
    RF_EACH(check, checks)
        if (!passes(check->value, object))
            return false;
    return rf_count(checks) || has_condition(object, NULL);
}

static const rf_value *detail_value(const rf_value *detail, const rf_observed *child) {
    const char *key = rf_get_str(detail, "fromConnectionSecretKey");
    const char *path = rf_get_str(detail, "fromFieldPath");
    return rf_get(detail, "value") ? rf_get(detail, "value")
           : key                   ? rf_get(child->connection, key)
           : path                  ? rf_patch_read(child->object, path)
                                   : rf_get(child->connection, rf_get_str(detail, "name"));
}

void rf_add_connection_details(rf_arena *arena, const rf_value *details, const rf_observed *child,
                               const rf_value *allowed, rf_value *connection) {
    RF_EACH(each, details) {
        const char *name = rf_get_str(each->value, "name");
        const rf_value *value = detail_value(each->value, child);
        name = name ? name : rf_get_str(each->value, "fromConnectionSecretKey");
        if (value && (!rf_count(allowed) || rf_has_str(allowed, name)))
            rf_set_str(arena, connection, name, rf_text_of(arena, value));
    }
}
