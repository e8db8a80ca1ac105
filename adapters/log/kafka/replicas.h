// Judges the journal's number of replicas together with its min.insync.replicas.
#ifndef ADAPTERS_LOG_KAFKA_REPLICAS_H
#define ADAPTERS_LOG_KAFKA_REPLICAS_H

#include "refold/log.h"

// Warns if one broker's failure could lose an acknowledged append, or would stop appends. `init`
// fails instead if there are enough replicas to avoid both. `in_sync` is 0 if it is unknown.
RF_MUST_CHECK bool rf_kafka_check_replicas(const rf_log_options *options, const char *journal,
                                           int32_t replicas, int32_t in_sync, rf_error *err);

#endif
