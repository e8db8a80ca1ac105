#include "engine/cli/definitions.h"

#include "engine/cli/output.h"
#include "engine/runtime/runtime.h"

bool cli_learn_kinds(const cli_args *args) {
    size_t before = rf_catalog_size(args->catalog);
    if (cli_log_is_unmade(args))
        return false;
    cli_session session = {.args = args, .role = CLI_READS, .resumes = true, .has_sequel = true};
    bool open = cli_session_open(&session);
    if (!open || !cli_session_catch_up(&session)) // its worker does the learning
        cli_say("warning: the log's XRDs are unknown: %s", session.error.text);
    if (open)
        cli_session_close(&session, CLI_DONE);
    return rf_catalog_size(args->catalog) != before;
}
