// Turns the operands, -n, -A and -l into a search for resources.
#ifndef ENGINE_CLI_COMMON_SEARCH_H
#define ENGINE_CLI_COMMON_SEARCH_H

#include "engine/cli/common/args.h"
#include "engine/query/search.h"

RF_MUST_CHECK bool cli_search_parse(const cli_args *args, rf_search *search, rf_error *err);
// The same for a command that needs a KIND. Prints any error, and returns the exit status.
cli_status cli_search_parse_kinds(const cli_args *args, rf_search *search);
// Prints an error for each name that wasn't found, unless --ignore-not-found, and returns the exit
// status.
cli_status cli_report_missing(const cli_args *args, const rf_matches *found);
// The same, but also says so if a search by kind or by labels found nothing.
cli_status cli_report_none_or_missing(const cli_args *args, const rf_matches *found);

#endif
