// `worker --changes-queue`: one more source in the runtime's loop, which hands the queue's reports
// to the worker. Trouble with the queue is noted and counted, and never ends the loop.
#ifndef ENGINE_CHANGES_CHANGES_H
#define ENGINE_CHANGES_CHANGES_H

#include "engine/runtime/runtime.h"
#include "refold/changes.h"

typedef struct rf_changes rf_changes;

// Makes no call. It comes before the runtime opens, so that a bad URL fails first.
rf_changes *rf_changes_open(const char *url, const rf_cloud_options *options, rf_error *err);
// The runtime must have a cloud and a `note` hook. Messages are taken while its worker is at work.
void rf_changes_start(rf_changes *changes, rf_runtime *runtime);
void rf_changes_close(rf_changes *changes); // takes NULL

#endif
