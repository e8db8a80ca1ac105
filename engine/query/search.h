// From the KIND and NAME that people type to resources.
#ifndef ENGINE_QUERY_SEARCH_H
#define ENGINE_QUERY_SEARCH_H

#include "engine/cli/tables.h"
#include "engine/query/selector.h"
#include "refold/state.h"

typedef struct {
    const char *word; // KIND as typed
    // What it may mean: how those kinds' keys start. A kind has one id for cluster scope and one
    // for namespaces.
    rf_value *ids;
    const char *namespace; // NULL: cluster scope, and the namespace "default"
    const char *name;      // NULL: all
} cli_target;

// What the operands, -n, -A and -l ask for.
typedef struct cli_query {
    const cli_args *args;
    cli_target *targets;
    size_t count;
    size_t kinds;      // in the catalogue when it was parsed
    bool named;        // each target has a name
    bool with_deleted; // for the caller to set
    bool everywhere;   // all namespaces
    bool by_name_too;  // likewise: among several kinds in use, the NAME may decide
    const cli_selector *selector;
} cli_query;

typedef struct {
    const rf_resource **resources; // in the order of the names; without names, sorted
    size_t count;
    rf_value *missing; // an error line for each name that wasn't found
} cli_found;

// Takes `KIND[,KIND...] [NAME...]`, or `KIND/NAME...`, or nothing for every resource.
RF_MUST_CHECK bool cli_query_parse(const cli_args *args, cli_query *query, rf_error *err);
// Whether the key could be among those found, whichever kinds turn out to be in use.
bool cli_query_may_match(const cli_query *query, const char *key);
// Fails if a KIND fits several kinds, and not exactly one of them is in use.
RF_MUST_CHECK bool cli_query_run(const cli_query *query, const rf_state *state, cli_found *found,
                                 rf_error *err);
// These three are for a query with names. This gives every key that it may mean.
const rf_value *cli_query_keys(rf_arena *arena, const cli_query *query);
// Whether each KIND fits just one kind, or just one of those that the state, if given, has known.
bool cli_query_is_plain(const cli_query *query, const rf_state *state);
bool cli_query_finds_all(const cli_query *query, const rf_state *state);
// Says what is missing, unless --ignore-not-found, and gives the exit status for that.
cli_status cli_report_missing(const cli_args *args, const cli_found *found);

const char *cli_key_name(const char *key);
const char *cli_key_namespace(rf_arena *arena, const char *key); // blank for cluster scope

#endif
