// Turns the operands, -n, -A and -l into a search for resources.
#ifndef ENGINE_CLI_COMMON_SEARCH_H
#define ENGINE_CLI_COMMON_SEARCH_H

#include "engine/cli/common/args.h"
#include "engine/query/search.h"

RF_MUST_CHECK bool cli_search_parse(const cli_args *args, rf_search *search, rf_error *err);
// The same for a command that needs a KIND. Prints any error, and returns the exit status.
cli_status cli_search_parse_kinds(const cli_args *args, rf_search *search);
// The same for a command that acts on what it finds, and so needs names, -l or --all as well.
cli_status cli_search_parse_choice(const cli_args *args, rf_search *search);
// As rf_search_run, for `delete`. A selector must be narrow, and without --composed it passes over
// what a claim or a composite is made of.
RF_MUST_CHECK bool cli_search_to_delete(const cli_args *args, const rf_search *search,
                                        const rf_state *state, rf_matches *found, rf_error *err);
// Prints an error for each name that wasn't found, unless --ignore-not-found, and returns the exit
// status.
cli_status cli_report_missing(const cli_args *args, const rf_matches *found);
// The same, but also says so if a search by kind or by labels found nothing.
cli_status cli_report_none_or_missing(const cli_args *args, const rf_matches *found);

#endif
