// Speeds the simulator up by caching decoded events and parsed JSON. The linker redirects the
// workers' calls here. Under the sanitizers JSON is parsed as usual, so that its lifetime is
// checked.
#include "test/sim/sim.h"

#include <stddef.h>

// NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp,readability-identifier-naming)
__typeof__(rf_event_decode) __real_rf_event_decode, __wrap_rf_event_decode;
__typeof__(rf_json_read) __real_rf_json_read, __wrap_rf_json_read;

bool sim_decode(sim_entry *entry, rf_error *err) {
    return __real_rf_event_decode(sim.setup.codec, sim.arena, entry->record.value, &entry->event,
                                  err);
}

bool __wrap_rf_event_decode(rf_codec *codec, rf_arena *arena, rf_bytes bytes, rf_event *event,
                            rf_error *err) {
    (void)codec, (void)arena, (void)err;
    *event = ((const sim_entry *)(const void *)(bytes.data - offsetof(sim_entry, bytes)))->event;
    return true;
}

const rf_value *__wrap_rf_json_read(rf_arena *arena, const char *text) {
#ifndef RF_SANITIZE
    if (sim.arena && !rf_blank(text)) {
        const rf_value *value = rf_map_get(&sim.parsed, text);
        if (!value && (value = __real_rf_json_read(sim.arena, text)))
            rf_map_put(&sim.parsed, rf_strdup(sim.arena, text), (void *)value);
        return value;
    }
#endif
    return __real_rf_json_read(arena, text);
}
// NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp,readability-identifier-naming)
