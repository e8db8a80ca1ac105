// `refold get -o manifest`.
#ifndef ENGINE_CLI_ROLLBACK_MANIFESTS_H
#define ENGINE_CLI_ROLLBACK_MANIFESTS_H

#include "engine/cli/common/args.h"
#include "engine/query/search.h"

cli_status cli_get_manifests(const cli_args *args, rf_search *search);

#endif
