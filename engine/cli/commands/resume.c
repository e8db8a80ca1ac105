// `refold resume`: allows cloud writes again.
#include "engine/cli/commands/commands.h"
#include "engine/cli/common/request.h"

cli_status cli_resume(const cli_args *args) {
    return cli_request_switch(args, RF_OP_RESUME);
}
