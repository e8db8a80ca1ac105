// `refold delete`: deletes resources, by their manifests or by name.
#include "engine/cli/commands/commands.h"
#include "engine/cli/common/inputs.h"
#include "engine/cli/common/output.h"
#include "engine/cli/common/request.h"

cli_status cli_delete(const cli_args *args) {
    if (!args->texts[FLAG_FILENAME])
        return cli_request_named(args, RF_OP_DELETE);
    if (rf_count(args->operands))
        return cli_misuse(args, "give either -f or names");
    // Ask to delete even a resource that the journal doesn't have: a request to apply it may still
    // be waiting for admission.
    rf_manifests set;
    if (!cli_read_inputs(args, RF_READ_NAMES, &set))
        return CLI_BAD_INPUT;
    return cli_request_manifests(args, RF_OP_DELETE, &set, NULL);
}
