// `refold wait`.
#ifndef ENGINE_CLI_KUBECTL_WAIT_H
#define ENGINE_CLI_KUBECTL_WAIT_H

#include "engine/cli/common/args.h"

cli_run cli_wait;

#endif
