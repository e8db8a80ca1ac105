// `refold apply`: makes the cloud match manifests.
#include "engine/cli/commands/commands.h"
#include "engine/cli/common/inputs.h"
#include "engine/cli/common/request.h"

cli_status cli_apply(const cli_args *args) {
    cli_apply_inputs inputs;
    if (!cli_read_apply_inputs(args, &inputs))
        return CLI_BAD_INPUT;
    return cli_request_manifests(args, RF_OP_APPLY, &inputs.set, inputs.prune);
}
