// `refold pause`: stops every cloud write of every worker.
#include "engine/cli/commands/commands.h"
#include "engine/cli/common/request.h"

cli_status cli_pause(const cli_args *args) {
    return cli_request_switch(args, RF_OP_PAUSE);
}
