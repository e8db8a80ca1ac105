// Reads the fields that several types of event share.
#include "refold/event.h"

int64_t rf_event_object(const rf_event *event) {
    switch (event->type) {
    case RF_INTENDED:
        return event->intended.object;
    case RF_OBSERVED:
        return event->observed.object;
    case RF_SETTLED:
        return event->settled.object;
    case RF_RETIRED:
        return event->retired.object;
    case RF_OFFERED:
        return event->offered.object;
    case RF_DROPPED:
        return event->dropped.object;
    default:
        return RF_NONE;
    }
}

int64_t rf_event_intent(const rf_event *event) {
    switch (event->type) {
    case RF_RESPONDED:
        return event->responded.intent;
    case RF_RETRIED:
        return event->retried.intent;
    case RF_OBSERVED:
        return event->observed.intent;
    default:
        return RF_NONE;
    }
}

const rf_identity *rf_event_identity(const rf_event *event) {
    static const rf_identity none;
    switch (event->type) {
    case RF_RESPONDED:
        return &event->responded.identity;
    case RF_INTENDED:
        return &event->intended.identity;
    case RF_OBSERVED:
        return &event->observed.identity;
    case RF_SETTLED:
        return &event->settled.identity;
    case RF_ADOPTED:
        return &event->adopted.identity;
    default:
        return &none;
    }
}

const rf_observation *rf_event_observation(const rf_event *event) {
    static const rf_observation none;
    if (event->type == RF_OBSERVED)
        return &event->observed.observation;
    return event->type == RF_ADOPTED ? &event->adopted.observation : &none;
}

static const rf_use *uses_of(const rf_event *event, size_t *count) {
    switch (event->type) {
    case RF_INTENDED:
        *count = event->intended.use_count;
        return event->intended.uses;
    case RF_SETTLED:
        *count = event->settled.use_count;
        return event->settled.uses;
    case RF_ADOPTED:
        *count = event->adopted.use_count;
        return event->adopted.uses;
    default:
        *count = 0;
        return NULL;
    }
}

rf_use *rf_event_uses_copy(rf_arena *arena, const rf_event *event, size_t *count) {
    const rf_use *borrowed = uses_of(event, count);
    rf_use *uses = RF_NEW(arena, rf_use, *count + 1);
    for (size_t i = 0; i < *count; i++) {
        uses[i] = borrowed[i];
        uses[i].field = rf_strdup(arena, uses[i].field);
        uses[i].resource = rf_strdup(arena, uses[i].resource);
    }
    return uses;
}

const rf_position *rf_event_positions(const rf_event *event, size_t *count) {
    switch (event->type) {
    case RF_ADMITTED:
        *count = event->admitted.position_count;
        return event->admitted.positions;
    case RF_SWEPT:
        *count = event->swept.position_count;
        return event->swept.positions;
    default:
        *count = 0;
        return NULL;
    }
}

const char *rf_event_lock(const rf_event *event) {
    switch (event->type) {
    case RF_CLAIMED:
        return event->claimed.claim;
    case RF_RELEASED:
        return event->released.claim;
    case RF_HELD:
        return event->held.claim;
    case RF_RETIRED:
        return event->retired.claim;
    default:
        return NULL;
    }
}

const char *rf_event_changes(const rf_event *event) {
    if (event->type == RF_INTENDED)
        return event->intended.changes;
    return event->type == RF_RETIRED ? event->retired.changes : NULL;
}

bool rf_event_is_side_effect(const rf_event *event) {
    if (event->type == RF_APPLIED)
        return event->applied.side_effect;
    return event->type == RF_DELETE_REQUESTED && event->delete_requested.side_effect;
}

bool rf_event_replaces(const rf_event *event) {
    return event->type == RF_INTENDED && event->intended.replaces;
}
