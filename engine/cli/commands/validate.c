// `refold validate`: checks manifests, offline.
#include "engine/cli/commands/commands.h"
#include "engine/cli/common/inputs.h"
#include "engine/cli/common/output.h"

cli_status cli_validate(const cli_args *args) {
    rf_manifests set;
    if (!cli_read_inputs(args, RF_READ_WHOLE, &set))
        return CLI_BAD_INPUT;
    for (size_t i = 0; i < set.count; i++)
        cli_result("%s valid", set.manifests[i].key);
    return CLI_DONE;
}
