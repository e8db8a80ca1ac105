// Admits a single record to an empty log, for tests.
#include "test/support/admit.h"

#include <stdlib.h>

rf_event admit_alone(rf_arena *arena, const rf_catalog *catalog, const rf_record *record,
                     rf_request *request) {
    rf_state *state = rf_state_new(1);
    rf_part part = rf_decode(arena, record, NULL);
    rf_batch batch = {.arena = *arena};
    rf_batch_add(&batch, &part);
    if (!rf_admit(&(rf_admission_gate){.state = state, .catalog = (rf_catalog *)catalog}, &batch))
        abort();
    rf_state_free(state);
    *arena = batch.arena;
    if (!batch.first)
        return (rf_event){.source = RF_NONE};
    *request = batch.first->request;
    return rf_part_event(arena, &batch, batch.first);
}
