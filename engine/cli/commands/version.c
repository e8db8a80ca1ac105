// `refold version`: prints the release's number.
#include "engine/cli/commands/commands.h"
#include "engine/cli/common/output.h"

cli_status cli_version(const cli_args *args) {
    (void)args;
    cli_result("refold %s", RF_VERSION);
    return CLI_DONE;
}
