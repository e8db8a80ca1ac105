#include "engine/plan/request_checks.h"

#include "engine/cli/request.h"

static bool is_held_for(const rf_resource *resource, const char *reason) {
    return resource->hold && rf_eq(resource->hold->reason, reason);
}

// A resource at rest can still be what the replacement of one of its sources waits for.
static bool follows_a_change(const rf_state *state, const rf_resource *resource) {
    RF_SCRATCH(scratch);
    rf_value *queue = rf_list(&scratch);
    rf_map seen = {0};
    bool follows = false;
    for (size_t next = 0; resource && !follows;) {
        const rf_object_state *object = rf_current(resource);
        for (size_t i = 0; object && i < object->uses.count; i++) {
            rf_resource *source = rf_resource_find(state, object->uses.items[i].resource);
            if (!rf_exists(source) || rf_map_get(&seen, source->key))
                continue;
            rf_map_put(&seen, source->key, source);
            rf_push(&scratch, queue, rf_string(&scratch, source->key));
            follows |= is_held_for(source, "NeedsApproval") ||
                       (!source->settled && !is_held_for(source, "ReconcilePaused"));
        }
        const char *key = rf_str(rf_item(queue, next++));
        resource = key ? rf_resource_find(state, key) : NULL;
    }
    rf_map_free(&seen);
    return follows;
}

bool cli_may_need_approval(const rf_state *state, const rf_resource *resource) {
    return !resource->settled || is_held_for(resource, "NeedsApproval") ||
           is_held_for(resource, "Conflict") || follows_a_change(state, resource);
}

cli_status cli_approve(const cli_args *args) {
    return cli_request_named(args, RF_OP_APPROVE);
}
