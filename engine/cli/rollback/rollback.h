// `refold rollback`.
#ifndef ENGINE_CLI_ROLLBACK_ROLLBACK_H
#define ENGINE_CLI_ROLLBACK_ROLLBACK_H

#include "engine/cli/common/args.h"

cli_run cli_rollback;

#endif
