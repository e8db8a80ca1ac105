// Gathers the records of each request, which may be interleaved with other requests' records. A
// request takes effect at its last record, so an unfinished request delays no other. The outcome
// doesn't depend on any clock: a worker that gives up waiting appends an `abandon` record to the
// desired topic, so every replay groups the records in the same way.
//
// A request with a Plan is *parked* at its last record, while a worker checks it against the cloud.
// The worker's `abandon` record then ends it whole, and it takes effect there.
#ifndef ENGINE_ADMISSION_ASSEMBLY_H
#define ENGINE_ADMISSION_ASSEMBLY_H

#include "engine/admission/admission.h"

typedef struct rf_assembly rf_assembly;

rf_assembly *rf_assembly_new(void);
rf_assembly *rf_assembly_new_for_team(void); // with lower limits
void rf_assembly_free(rf_assembly *assembly);

// Takes the next record. True if it ends a request; the caller then owns the batch in *ended.
bool rf_assembly_add(rf_assembly *assembly, const rf_part *part, int64_t now, rf_batch *ended);
// The offset of the first record of the oldest unfinished request, or RF_NONE.
int64_t rf_assembly_oldest(const rf_assembly *assembly);
// If an unfinished request is overdue, fills *abandon with the request to append, which is valid
// until the next rf_assembly_add. Each overdue request is reported once. Otherwise returns false,
// and lowers *wake to the time of the next deadline.
bool rf_assembly_overdue(rf_assembly *assembly, int64_t now, int64_t *wake, rf_request *abandon);
// The request that has been parked longest, or NULL. It is valid until the next rf_assembly_add.
const rf_batch *rf_assembly_parked(const rf_assembly *assembly);
// The record that ends an unfinished or a parked request. It borrows from the batch.
rf_request rf_closing_request(const rf_batch *batch);
// Says that the next records are delayed through no fault of their senders, so the silence up to
// now doesn't count.
void rf_assembly_excuse(rf_assembly *assembly, int64_t now);

#endif
