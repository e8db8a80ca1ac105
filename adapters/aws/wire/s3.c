// Percent-encodes the keys in S3's listings, and decodes them.
#include "adapters/aws/wire/s3.h"

#include <string.h>

bool rf_wire_is_s3(const rf_wire_operation *operation) {
    return rf_eq(operation->service->name, "s3");
}

static bool lists_keys(const rf_wire_operation *operation) {
    return rf_wire_is_s3(operation) && rf_starts(operation->name, "ListObject") &&
           rf_shape_member(operation->input->shape, "EncodingType");
}

const rf_value *rf_wire_s3_params(rf_arena *arena, const rf_wire_operation *operation,
                                  const rf_value *params) {
    return lists_keys(operation) ? rf_with(arena, params, "EncodingType", rf_string(arena, "url"))
                                 : params;
}

static bool holds_key(const char *name) {
    static const char *const names[] = {"Key",        "Prefix",    "Delimiter",     "Marker",
                                        "NextMarker", "KeyMarker", "NextKeyMarker", "StartAfter"};
    for (size_t i = 0; i < RF_COUNT(names); i++)
        if (rf_eq(name, names[i]))
            return true;
    return false;
}

static const rf_value *decoded(rf_arena *arena, const char *name, const rf_value *value) {
    if (rf_str(value) && holds_key(name)) {
        char *text = rf_strdup(arena, rf_str(value));
        for (char *plus = text; (plus = strchr(plus, '+'));)
            *plus = ' ';
        text = rf_url_decode(arena, text);
        return rf_is_utf8(rf_bytes_of(text)) ? rf_string(arena, text) : value;
    }
    if (!rf_count(value))
        return value;
    rf_value *copy = rf_is(value, RF_LIST) ? rf_list(arena) : rf_object(arena);
    RF_EACH(entry, value)
        rf_add_unsorted(arena, copy, entry->key, decoded(arena, entry->key, entry->value));
    return copy;
}

const rf_value *rf_wire_s3_output(rf_arena *arena, const rf_wire_operation *operation,
                                  const rf_value *output) {
    bool encoded = lists_keys(operation) && rf_eq(rf_get_str(output, "EncodingType"), "url");
    return encoded ? decoded(arena, NULL, output) : output;
}
