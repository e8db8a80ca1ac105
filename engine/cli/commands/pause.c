// `refold pause` and `refold resume`.
#include "engine/cli/request.h"

cli_status cli_pause(const cli_args *args) {
    return cli_request_switch(args, RF_OP_PAUSE);
}

cli_status cli_resume(const cli_args *args) {
    return cli_request_switch(args, RF_OP_RESUME);
}
