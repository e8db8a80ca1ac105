// Reads schemas/services/CLOUD.SERVICE.yaml, which holds what the kinds of one service share: the
// defaults of their call tables under `calls`, and the service's error rules under `errors`.
// schemas/services/CLOUD.yaml has the same for all of a cloud's services.
#ifndef ADAPTERS_CLOUD_SERVICE_FILE_H
#define ADAPTERS_CLOUD_SERVICE_FILE_H

#include "refold/value.h"

// An object, which is empty if there is no such file. A NULL service gives the cloud's file. An
// error names the file.
const rf_value *rf_service_file(rf_arena *arena, const char *cloud, const char *service,
                                rf_error *err);
// The service's `calls`, laid over the cloud's.
const rf_value *rf_service_calls(rf_arena *arena, const char *cloud, const char *service,
                                 rf_error *err);

#endif
