// `refold keys`: makes a key file, or adds a new key to one.
#include "engine/cli/commands/commands.h"
#include "engine/cli/common/output.h"
#include "engine/cli/common/setup.h"
#include "refold/secret.h"

cli_status cli_keys(const cli_args *args) {
    const char *action = rf_str(rf_item(args->operands, 0));
    const char *path = rf_str(rf_item(args->operands, 1));
    bool generates = rf_eq(action, "generate");
    if ((!generates && !rf_eq(action, "rotate")) || rf_count(args->operands) > 2)
        return cli_misuse(args, "expected generate or rotate");
    path = path ? path : cli_key_file(args);
    if (!path)
        return cli_misuse(args, "no key file named");
    rf_error err;
    const char *id = (generates ? rf_keys_generate : rf_keys_rotate)(args->arena, path, &err);
    if (!id)
        return cli_report(&err);
    cli_result("%s: key %s seals from now on", path, id);
    return CLI_DONE;
}
