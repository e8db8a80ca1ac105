// A decided event borrows from the state, so its copy must outlive what the fold frees.
#include "engine/worker/common/copy.h"
#include "test/support/check.h"

TEST(a_copy_of_an_event_owns_its_identity) {
    char id[] = "cluster";
    const rf_identity borrowed = {.id = id};
    const rf_event events[] = {{.type = RF_RESPONDED, .responded.identity = borrowed},
                               {.type = RF_INTENDED, .intended.identity = borrowed},
                               {.type = RF_OBSERVED, .observed.identity = borrowed},
                               {.type = RF_SETTLED, .settled.identity = borrowed},
                               {.type = RF_ADOPTED, .adopted.identity = borrowed}};
    rf_event copies[RF_COUNT(events)];
    for (size_t i = 0; i < RF_COUNT(events); i++)
        copies[i] = rf_decided_event_copy(arena, &events[i]);
    id[0] = '\0';
    for (size_t i = 0; i < RF_COUNT(copies); i++)
        CHECK_STR(rf_event_identity(&copies[i])->id, "cluster");
}
