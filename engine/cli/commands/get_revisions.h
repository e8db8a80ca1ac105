// The part of `refold get` that prints CompositionRevisions, which are not resources of the state.
#ifndef ENGINE_CLI_COMMANDS_GET_REVISIONS_H
#define ENGINE_CLI_COMMANDS_GET_REVISIONS_H

#include "engine/cli/commands/commands.h"
#include "engine/cli/kubectl/formats.h"
#include "engine/query/search.h"

bool cli_asks_for_revisions(const rf_search *search);
cli_status cli_get_revisions(const cli_args *args, const rf_search *search, cli_fields *fields);

#endif
