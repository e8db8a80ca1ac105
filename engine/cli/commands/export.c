// `refold export`: writes the journal to an Avro file.
#include "refold/export.h"
#include "engine/base/phrases.h"
#include "engine/cli/commands/commands.h"
#include "engine/cli/common/output.h"
#include "engine/cli/common/setup.h"
#include "engine/runtime/backup.h"

cli_status cli_export(const cli_args *args) {
    const char *path = rf_str(rf_item(args->operands, 0));
    if (rf_count(args->operands) != 1 || !rf_ends(path, RF_EXPORT_SUFFIX))
        return cli_misuse(args, "name one file, ending in " RF_EXPORT_SUFFIX);
    rf_error err;
    rf_log *log = cli_log_open(args, RF_LOG_READ, &err);
    if (!log)
        return cli_report(&err);
    rf_backup_summary summary;
    bool written = rf_export_journal(args->arena, log, path, cli_warn, &summary, &err);
    log->ops->close(log);
    if (!written)
        return cli_report(&err);
    cli_result("%s: %s, digest %s", summary.destination,
               rf_counted(args->arena, summary.events, "event"), summary.digest);
    return CLI_DONE;
}
