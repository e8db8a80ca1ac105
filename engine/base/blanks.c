// Drops the members that stand for "not set".
#include "refold/blanks.h"

const rf_value *rf_without_blanks(rf_arena *arena, const rf_value *value) {
    if (!rf_is(value, RF_LIST) && !rf_is(value, RF_OBJECT))
        return value;
    rf_value *rest = rf_is(value, RF_LIST) ? rf_list(arena) : rf_object(arena);
    RF_EACH(entry, value) {
        bool may_be_blank = rf_is(entry->value, RF_STRING) || rf_is(entry->value, RF_LIST);
        if (!entry->key || !may_be_blank || !rf_is_zero(entry->value))
            rf_add_unsorted(arena, rest, entry->key, rf_without_blanks(arena, entry->value));
    }
    return rest;
}
