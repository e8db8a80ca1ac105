// `refold init`: makes a log.
#include "engine/base/phrases.h"
#include "engine/cli/commands/commands.h"
#include "engine/cli/common/output.h"
#include "engine/cli/common/setup.h"

cli_status cli_init(const cli_args *args) {
    rf_error err;
    rf_log *log = cli_log_open(args, RF_LOG_INIT, &err);
    if (!log)
        return cli_report(&err);
    const char *partitions = rf_counted(args->arena, (size_t)log->partitions, "partition");
    bool as_asked =
        !args->texts[FLAG_PARTITIONS] || args->numbers[FLAG_PARTITIONS] == log->partitions;
    if (as_asked)
        cli_result("%s is ready, with %s", log->name, partitions);
    else
        cli_error("%s already has %s, and that cannot change; leave out --partitions", log->name,
                  partitions);
    log->ops->close(log);
    return as_asked ? CLI_DONE : CLI_FAILED;
}
