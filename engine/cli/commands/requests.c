// The commands that append a request: `apply`, `delete`, `approve`, `pause` and `resume`.
#include "engine/cli/commands/commands.h"
#include "engine/cli/common/inputs.h"
#include "engine/cli/common/output.h"
#include "engine/cli/common/request.h"
#include "engine/cli/kubectl/metadata.h"

cli_status cli_apply(const cli_args *args) {
    cli_apply_inputs inputs;
    if (!cli_read_apply_inputs(args, &inputs))
        return CLI_BAD_INPUT;
    return cli_request_manifests(args, RF_OP_APPLY, &inputs.set, inputs.prune);
}

cli_status cli_delete(const cli_args *args) {
    if (!args->texts[FLAG_FILENAME])
        return cli_request_named(args, RF_OP_DELETE);
    if (rf_count(args->operands))
        return cli_misuse(args, "give either -f or names");
    if (args->texts[FLAG_SELECTOR] || args->texts[FLAG_ALL_NAMESPACES])
        return cli_misuse(args, "-f takes neither -l nor -A");
    // Ask to delete even a resource that the journal doesn't have: a request to apply it may still
    // be waiting for admission.
    rf_manifests set;
    if (!cli_read_inputs(args, RF_READ_NAMES, &set))
        return CLI_BAD_INPUT;
    return cli_request_manifests(args, RF_OP_DELETE, &set, NULL);
}

cli_status cli_approve(const cli_args *args) {
    return cli_request_named(args, RF_OP_APPROVE);
}

cli_status cli_pause(const cli_args *args) {
    return cli_chooses_resources(args) ? cli_set_paused(args, true)
                                       : cli_request_switch(args, RF_OP_PAUSE);
}

cli_status cli_resume(const cli_args *args) {
    return cli_chooses_resources(args) ? cli_set_paused(args, false)
                                       : cli_request_switch(args, RF_OP_RESUME);
}
