// `refold import`: makes a new log from an export.
#include "engine/base/phrases.h"
#include "engine/cli/commands/commands.h"
#include "engine/cli/common/output.h"
#include "engine/cli/common/setup.h"
#include "engine/runtime/backup.h"
#include "refold/export.h"

#include <string.h>

cli_status cli_import(const cli_args *args) {
    const char *path = rf_str(rf_item(args->operands, 0));
    if (rf_count(args->operands) != 1 || !rf_ends(path, RF_EXPORT_SUFFIX) || strstr(path, "://"))
        return cli_misuse(args, "name one file, ending in " RF_EXPORT_SUFFIX);
    rf_log_options target = cli_log_options(args, RF_LOG_INIT);
    rf_backup_summary summary;
    rf_error err;
    if (!rf_import_journal(args->arena, path, &target, cli_actor(args), &summary, &err))
        return cli_report(&err);
    cli_result("%s: %s, digest %s", summary.destination,
               rf_counted(args->arena, summary.events, "event"), summary.digest);
    return CLI_DONE;
}
