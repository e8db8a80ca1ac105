// Small helpers that the parts of a running bridge share.
#include "engine/bridging/context.h"

#include <stdlib.h>

typedef struct {
    char *topic, *problem;
} trouble;

rf_bridge_facts rf_bridge_facts_of(const rf_bridge *bridge) {
    return (rf_bridge_facts){.state = bridge->state,
                             .catalog = bridge->catalog,
                             .graph = bridge->graph,
                             .keys = bridge->keys,
                             .team = bridge->options.team,
                             .cluster = bridge->cluster,
                             .take_over_from = bridge->options.take_over_from};
}

rf_view rf_bridge_view(const rf_bridge *bridge) {
    return (rf_view){bridge->state, bridge->graph, bridge->catalog, bridge->now,
                     .visibility_window = RF_NONE};
}

void rf_bridge_trouble(rf_bridge *bridge, const char *topic, const char *problem) {
    RF_SCRATCH(scratch);
    trouble *known = rf_map_get(&bridge->troubles, topic);
    if (!known) {
        known = rf_heap_alloc(sizeof *known);
        known->topic = rf_heap_strdup(topic);
        rf_map_put(&bridge->troubles, known->topic, known);
    }
    if (rf_eq(known->problem, problem))
        return;
    rf_keep_text(&known->problem, problem);
    bridge->options.warn(rf_format(&scratch, "%s: %s", topic, problem));
}

static void free_trouble(trouble *known) {
    free(known->topic);
    free(known->problem);
    free(known);
}

bool rf_bridge_recovered(rf_bridge *bridge, const char *topic) {
    trouble *known = rf_map_remove(&bridge->troubles, topic);
    if (!known)
        return false;
    free_trouble(known);
    return true;
}

void rf_bridge_forget_troubles(rf_bridge *bridge) {
    size_t cursor = 0;
    for (trouble *known; (known = rf_map_next(&bridge->troubles, &cursor));)
        free_trouble(known);
    rf_map_free(&bridge->troubles);
}

void rf_keep_text(char **kept, const char *text) {
    char *copy = text ? rf_heap_strdup(text) : NULL;
    free(*kept);
    *kept = copy;
}

const char *rf_metadata_text(const rf_value *object, const char *name) {
    const char *text = rf_get_str(rf_get(object, "metadata"), name);
    return text ? text : "";
}

const char *rf_annotation_of(const rf_value *object, const char *name) {
    return rf_get_str(rf_get(rf_get(object, "metadata"), "annotations"), name);
}

void rf_patch_add(rf_arena *arena, rf_value *patch, const char *op, const char *path,
                  const rf_value *value) {
    rf_value *operation = rf_object(arena);
    rf_set_str(arena, operation, "op", op);
    rf_set_str(arena, operation, "path", path);
    rf_set(arena, operation, "value", value);
    rf_push(arena, patch, operation);
}
