// Uses of the Resource Groups Tagging API, which lists objects and their tags across services. It
// lags, and goes on listing deleted objects, so it never proves that an object exists: whatever it
// shows is compared with the last observation or read again from the object's own service.
#ifndef ADAPTERS_AWS_TAGGING_API_H
#define ADAPTERS_AWS_TAGGING_API_H

#include "adapters/cloud/interpreter/interpreter.h"

// These are the dialect's `list_tags` and `seek`.
bool rf_aws_list_tags(rf_operation *op);
bool rf_aws_seek(rf_operation *op, rf_buf *found);

#endif
