#include "engine/cli/inputs.h"
#include "engine/cli/output.h"
#include "engine/cli/request.h"

cli_status cli_delete(const cli_args *args) {
    if (!args->texts[FLAG_FILENAME])
        return cli_request_named(args, RF_OP_DELETE);
    if (rf_count(args->operands))
        return cli_misuse(args, "give either -f or names");
    // Even what the journal doesn't hold is asked for: its apply may be waiting for admission.
    rf_manifests set;
    if (!cli_read_inputs(args, RF_READ_NAMES, &set))
        return CLI_BAD_INPUT;
    return cli_request_manifests(args, RF_OP_DELETE, &set);
}
