// The parts of an SQS queue's URL.
#ifndef ADAPTERS_AWS_CHANGES_QUEUE_URL_H
#define ADAPTERS_AWS_CHANGES_QUEUE_URL_H

#include "refold/text.h"

typedef struct {
    const char *region; // blank if the host doesn't say, as with an emulator
    const char *account, *name;
} rf_queue_url;

RF_MUST_CHECK bool rf_queue_url_parse(rf_arena *arena, const char *text, rf_queue_url *url,
                                      rf_error *err);

#endif
