// Reads the inputs that the journal has for an object.
#include "engine/resolve/recorded.h"

const char *rf_recorded_text(const rf_object_state *object) {
    return rf_blank(object->inputs) ? object->inherited : object->inputs;
}

const rf_value *rf_recorded_inputs(rf_arena *arena, const rf_object_state *object) {
    const rf_value *record = rf_json_read(arena, rf_recorded_text(object));
    if (!rf_get(record, RF_UNMANAGED))
        return record;
    rf_value *inputs = rf_edit(arena, record);
    rf_set(arena, inputs, RF_UNMANAGED, NULL);
    return inputs;
}
