// `refold approve`: allows a replacement or an adoption that is waiting.
#include "engine/cli/commands/commands.h"
#include "engine/cli/common/request.h"

cli_status cli_approve(const cli_args *args) {
    return cli_request_named(args, RF_OP_APPROVE);
}
