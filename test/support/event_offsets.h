// Lets a test write the offsets in an event, whichever type it has.
#ifndef TEST_SUPPORT_EVENT_OFFSETS_H
#define TEST_SUPPORT_EVENT_OFFSETS_H

#include "refold/event.h"

// Each is NULL where the event's type has no such field.
typedef struct {
    int64_t *object, *intent, *attempt;
} event_offsets;

event_offsets offsets_of(rf_event *event);

#endif
