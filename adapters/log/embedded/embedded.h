// The embedded log: an SQLite database in a folder.
#ifndef ADAPTERS_LOG_EMBEDDED_EMBEDDED_H
#define ADAPTERS_LOG_EMBEDDED_EMBEDDED_H

#include "refold/log.h"

// As rf_log_open, which has checked the options.
rf_log *rf_embedded_open(const rf_log_options *options, rf_error *err);

#endif
