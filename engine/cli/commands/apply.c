#include "engine/cli/request.h"

cli_status cli_apply(const cli_args *args) {
    cli_applying applying;
    return cli_applying_read(args, &applying) ? cli_request_apply(&applying) : CLI_BAD_INPUT;
}
