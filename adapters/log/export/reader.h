// An export, opened as a read-only log.
#ifndef ADAPTERS_LOG_EXPORT_READER_H
#define ADAPTERS_LOG_EXPORT_READER_H

#include "refold/log.h"

// As rf_log_open, which has checked the options.
rf_log *rf_export_open(const rf_log_options *options, rf_error *err);

#endif
