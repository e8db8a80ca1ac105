// The log on Kafka.
#ifndef ADAPTERS_LOG_KAFKA_OPEN_H
#define ADAPTERS_LOG_KAFKA_OPEN_H

#include "refold/log.h"

// As rf_log_open, which has checked the options.
rf_log *rf_kafka_open(const rf_log_options *options, rf_error *err);

#endif
