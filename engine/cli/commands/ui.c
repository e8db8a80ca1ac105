// `refold ui`: serves the replay page, live, until it is stopped.
#include "engine/ui/ui.h"

#include "engine/cli/commands/commands.h"
#include "engine/cli/common/flags.h"
#include "engine/cli/common/output.h"
#include "engine/cli/common/setup.h"

#include <stdlib.h>

// A command that is copied from the page must reach this log, from whatever folder it is run in.
static const char *log_flag(const cli_args *args) {
    if (!args->texts[FLAG_LOG])
        return NULL;
    char *path = realpath(cli_text(args, FLAG_LOG), NULL);
    const char *location = rf_strdup(args->arena, path ? path : cli_text(args, FLAG_LOG));
    free(path);
    return location;
}

cli_status cli_ui(const cli_args *args) {
    const char *address = args->texts[FLAG_LISTEN] ? cli_text(args, FLAG_LISTEN) : RF_UI_ADDRESS;
    rf_runtime_options options = cli_runtime_options(args, RF_RUNTIME_READER);
    rf_ui ui;
    if (!rf_ui_open(&ui, &options, address, log_flag(args)))
        return cli_report(&ui.runtime.error);
    if (!rf_http_server_is_loopback(ui.server))
        cli_warning("%s is not loopback, and the page has no login: whoever can connect reads "
                    "every manifest in the log",
                    address);
    cli_say("the page is at http://%s%s/", *address == ':' ? "localhost" : "", address);
    cli_status status = rf_ui_run(&ui) ? CLI_DONE : cli_report(&ui.runtime.error);
    rf_ui_close(&ui);
    return status;
}
