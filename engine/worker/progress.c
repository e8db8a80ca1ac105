// Where a request stands: the same `decide`, with its steps looked at and not taken.
#include "engine/worker/engine.h"

typedef struct {
    rf_worker *w;
    rf_buf items;
    // By resource index.
    bool *listed, *spreads;
    rf_queue unspread;
} survey;

static void list(survey *s, const rf_resource *resource, bool asked) {
    if (!resource || s->listed[resource->index])
        return;
    s->listed[resource->index] = true;
    rf_buf_add(&s->items, &(rf_progress){.resource = resource, .asked = asked},
               sizeof(rf_progress));
}

static bool list_dependent(void *context, const rf_resource *resource) {
    survey *s = context;
    list(s, resource, false);
    if (!s->spreads[resource->index])
        rf_queue_push(&s->unspread, resource->index);
    s->spreads[resource->index] = true;
    return true;
}

static void list_asked(survey *s, const char *const *keys, size_t key_count) {
    rf_worker *w = s->w;
    for (size_t i = 0; i < key_count; i++)
        list(s, rf_resource_find(w->state, keys[i]), true);
    for (size_t i = 0; i < key_count; i++) {
        const rf_resource *resource = rf_resource_find(w->state, keys[i]);
        if (resource)
            list_dependent(s, resource);
    }
    // A deleted resource has no links left to what must still catch up with it.
    for (size_t i = 0; i < w->slot_count; i++)
        if (w->slots[i].followed)
            list_dependent(s, w->state->resources[i]);
    while (s->unspread.count) {
        const rf_resource *resource = w->state->resources[rf_queue_pop(&s->unspread)];
        rf_slot_of(w, resource)->followed = true;
        rf_graph_dependents(w->graph, resource, list_dependent, s);
    }
    rf_queue_free(&s->unspread);
}

static rf_phase phase_of(survey *s, const rf_resource *resource) {
    RF_SCRATCH(scratch);
    rf_worker *w = s->w;
    if (resource->source > w->covered)
        return RF_PHASE_BUSY;
    rf_view view = rf_view_of(w);
    rf_step step = rf_next_step(&scratch, &view, resource, &(rf_local){0});
    RF_EACH(key, step.awaits)
        list(s, rf_resource_find(w->state, rf_str(key->value)), false);
    return step.phase;
}

rf_progress *rf_worker_progress(rf_worker *w, rf_arena *arena, const char *const *keys,
                                size_t key_count, size_t *count) {
    RF_SCRATCH(scratch);
    const rf_state *state = w->state;
    survey s = {.w = w,
                .items = {.arena = arena},
                .listed = RF_NEW(&scratch, bool, state->resource_count + 1),
                .spreads = RF_NEW(&scratch, bool, state->resource_count + 1)};
    rf_flush_graph(w);
    if (keys)
        list_asked(&s, keys, key_count);
    for (size_t i = 0; !keys && i < state->resource_count; i++)
        list(&s, state->resources[i], false);
    for (*count = 0; *count < s.items.size / sizeof(rf_progress); ++*count) {
        rf_phase phase = phase_of(&s, ((rf_progress *)(void *)s.items.data)[*count].resource);
        ((rf_progress *)(void *)s.items.data)[*count].phase = phase;
    }
    return (void *)s.items.data;
}
