// The form `switches`: a boolean in the manifest that the cloud shows as a state.
//
//     switches:
//       monitoring: {at: Monitoring.State, trueFor: [enabled, pending]}
#include "adapters/cloud/forms/read_forms.h"

typedef struct {
    const char *path;         // in atProvider
    const char *at;           // in the item
    const rf_value *true_for; // NULL if any value at all means true
} state_switch;

struct rf_switches {
    RF_ARRAY(state_switch) all;
};

static state_switch parse_switch(rf_section *keys) {
    const char *path = keys->name;
    rf_section_require(keys, "at");
    rf_section_check_source(keys, NULL, path);
    return (state_switch){path, rf_key_path(keys, "at"), rf_key_texts(keys, "trueFor")};
}

const rf_switches *rf_switches_parse(rf_section *calls) {
    rf_switches *switches = RF_NEW(calls->reader->arena, rf_switches, 1);
    RF_KEY_ARRAY(switches->all, state_switch, calls, "switches", RF_OBJECT, parse_switch);
    return switches->all.count ? switches : NULL;
}

void rf_switches_describe(rf_operation *op, const rf_value *item, rf_value *fields) {
    if (!op->table->switches)
        return;
    RF_EACH_OF(each, op->table->switches->all) {
        const rf_value *state = rf_at(item, each->at);
        bool on = each->true_for ? rf_has_str(each->true_for, rf_str(state)) : state != NULL;
        rf_set_at(op->arena, fields, each->path, rf_bool(on));
    }
}
