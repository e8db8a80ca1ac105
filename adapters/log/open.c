// Opens the Kafka log, the embedded log or an export, whichever the location names.
#include "adapters/log/common/open.h"
#include "adapters/log/embedded/embedded.h"
#include "adapters/log/export/reader.h"
#include "adapters/log/kafka/open.h"
#include "adapters/log/privacy.h"
#include "refold/export.h"

#include <string.h>

static rf_log *open_folder(const rf_log_options *options, rf_error *err) {
    rf_log *log = rf_embedded_open(options, err);
    if (log)
        rf_keep_log_private(options->location);
    return log;
}

rf_log *rf_log_open(const rf_log_options *options, rf_error *err) {
    if (options->partitions < 0 || options->partitions > RF_MOST_PARTITIONS)
        rf_fail(err, RF_BAD_INPUT, "--partitions must be from 1 to %d", RF_MOST_PARTITIONS);
    else if (options->replication < 0)
        rf_fail(err, RF_BAD_INPUT, "--replication must be at least 1");
    else if (rf_starts(options->location, RF_KAFKA_SCHEME))
        return rf_kafka_open(options, err);
    else if (rf_blank(options->location) || strstr(options->location, "://"))
        rf_fail(err, RF_BAD_INPUT, "--log must be a folder or kafka://HOST:PORT/PREFIX");
    else if (rf_ends(options->location, RF_EXPORT_SUFFIX))
        return rf_export_open(options, err);
    else
        return open_folder(options, err);
    return NULL;
}
