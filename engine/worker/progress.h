// The rest of progress.c's interface. rf_worker_progress itself is in refold/worker.h.
#ifndef ENGINE_WORKER_PROGRESS_H
#define ENGINE_WORKER_PROGRESS_H

#include "refold/worker.h"

// Frees the record of which resources earlier calls have reported.
void rf_progress_free(rf_worker *w);

#endif
