// `refold init`: makes a log, and a team's topic.
#include "engine/base/phrases.h"
#include "engine/cli/commands/commands.h"
#include "engine/cli/common/flags.h"
#include "engine/cli/common/output.h"
#include "engine/cli/common/setup.h"

#include <string.h>

static cli_status init_team(const cli_args *args, rf_log *log, const char *team) {
    rf_error err;
    if (!log->ops->check_team) {
        cli_warning(
            "an embedded log has no topics: whoever can write its folder can pass as any team");
        return CLI_DONE;
    }
    if (!log->ops->check_team(log, team, true, &err))
        return cli_report(&err);
    cli_result("the topic %s.desired.%s is ready; workers read it once the Team %s is applied",
               strrchr(cli_text(args, FLAG_LOG), '/') + 1, team, team);
    return CLI_DONE;
}

cli_status cli_init(const cli_args *args) {
    rf_error err;
    rf_log_options options = cli_log_options(args, RF_LOG_INIT);
    const char *team = options.team;
    options.team = NULL; // the administrators' topic is needed in any case
    rf_log *log = rf_log_open(&options, &err);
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
    cli_status status = !as_asked ? CLI_FAILED : team ? init_team(args, log, team) : CLI_DONE;
    log->ops->close(log);
    return status;
}
