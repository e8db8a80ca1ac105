// Finds the members of an event that hold offsets, for tests.
#include "test/support/event_offsets.h"

event_offsets offsets_of(rf_event *event) {
    switch (event->type) {
    case RF_RESPONDED:
        return (event_offsets){NULL, &event->responded.intent, &event->responded.attempt};
    case RF_INTENDED:
        return (event_offsets){.object = &event->intended.object};
    case RF_RETRIED:
        return (event_offsets){.intent = &event->retried.intent};
    case RF_OBSERVED:
        return (event_offsets){&event->observed.object, &event->observed.intent, NULL};
    case RF_SETTLED:
        return (event_offsets){.object = &event->settled.object};
    case RF_RETIRED:
        return (event_offsets){.object = &event->retired.object};
    case RF_OFFERED:
        return (event_offsets){.object = &event->offered.object};
    case RF_DROPPED:
        return (event_offsets){.object = &event->dropped.object};
    default:
        return (event_offsets){0};
    }
}
