// Tells whether a composite's request was rendered from manifests that have since changed.
#include "engine/admission/stages.h"

static bool has_changed(const rf_admission_gate *gate, const char *key, int64_t since) {
    if (rf_blank(key))
        return false;
    const rf_resource *resource = rf_resource_find(gate->state, key);
    return (gate->unfolded && rf_map_get(gate->unfolded, key)) ||
           (resource && resource->source >= since);
}

static const char *xrd_of(const rf_admission_gate *gate, const char *key) {
    const rf_kind *kind = rf_kind_of_key(gate->catalog, key);
    return kind && kind->definition ? kind->definition->key : NULL;
}

bool rf_is_stale(const rf_admission_gate *gate, const rf_part *part) {
    const rf_request *request = &part->request;
    if (request->bridge)
        return rf_is_stale_bridged(gate, part);
    if (!request->parent)
        return false;
    const char *inputs[] = {request->parent, xrd_of(gate, request->parent), request->composition,
                            part->key, xrd_of(gate, part->key)};
    for (size_t i = 0; i < RF_COUNT(inputs); i++)
        if (has_changed(gate, inputs[i], request->seen))
            return true;
    return false;
}
