// What every kind of log needs when it is opened: the journal's first event, and warnings.
#ifndef ADAPTERS_LOG_COMMON_OPEN_H
#define ADAPTERS_LOG_COMMON_OPEN_H

#include "refold/log.h"

#define RF_KAFKA_SCHEME "kafka://"

// Encodes a `Created` event with a new log id, unless *out holds an event already.
RF_MUST_CHECK bool rf_created_make(rf_arena *arena, int32_t partitions, rf_bytes *out,
                                   rf_error *err);
// Checks that the journal's first record is a `Created` event with this partition count, and in a
// format that this build reads.
RF_MUST_CHECK bool rf_created_check(rf_bytes first, int32_t partitions, rf_error *err);

void rf_log_warn(const rf_log_options *options, const char *line);
// Warns if the options ask for another partition count than the log has.
void rf_log_warn_of_partitions(const rf_log_options *options, int32_t partitions);

#endif
