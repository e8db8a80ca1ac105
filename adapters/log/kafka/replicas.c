// Judges the journal's number of replicas together with its min.insync.replicas.
#include "adapters/log/kafka/replicas.h"

#include "adapters/log/common/open.h"

// Only `init` refuses. A log that began with one replica has min.insync.replicas=1, and its workers
// must not stop because someone gave it more replicas.
bool rf_kafka_check_replicas(const rf_log_options *options, const char *journal, int32_t replicas,
                             int32_t in_sync, rf_error *err) {
    RF_SCRATCH(arena);
    bool init = options->mode == RF_LOG_INIT;
    if (options->mode == RF_LOG_READ || replicas < 2)
        return true;
    const char *found =
        rf_format(&arena, "the journal %s has %d replicas and min.insync.replicas=%d", journal,
                  replicas, in_sync);
    if (in_sync == 1) {
        const char *risk = rf_format(
            &arena, "%s, so one broker's failure could lose acknowledged records; %s", found,
            replicas > 2 ? "set min.insync.replicas=2 on the topic"
                         : "give it 3 replicas, and set min.insync.replicas=2");
        if (init && replicas > 2)
            return rf_fail(err, RF_FATAL, "%s", risk);
        rf_log_warn(options, risk);
    } else if (init && in_sync >= replicas) {
        rf_log_warn(options,
                    rf_format(&arena, "%s, so appends wait while any of its brokers restarts; %s",
                              found,
                              replicas > 2 ? "set min.insync.replicas=2 on the topic"
                                           : "give the log's topics 3 replicas"));
    }
    return true;
}
