// Turns flags into the options of the log, the keys and the runtime, and runs a command's body on a
// runtime.
#ifndef ENGINE_CLI_COMMON_SETUP_H
#define ENGINE_CLI_COMMON_SETUP_H

#include "engine/catalog/learner.h"
#include "engine/cli/common/args.h"
#include "engine/query/history.h"
#include "engine/runtime/runtime.h"

rf_log_options cli_log_options(const cli_args *args, rf_log_mode mode);
rf_log *cli_log_open(const cli_args *args, rf_log_mode mode, rf_error *err);
// The key file's path: --key-file, or else the file in an embedded log's folder. NULL if neither
// applies.
const char *cli_key_file(const cli_args *args);
// The keys in that file, or NULL. With `may_make_file`, an embedded log's file is made when it is
// first needed.
struct rf_keys *cli_keys_of(const cli_args *args, bool may_make_file);
// Who makes a request: --actor, or else the login name.
const char *cli_actor(const cli_args *args);
// The flag's moment, or NULL if the flag wasn't given.
const rf_moment *cli_moment(const cli_args *args, cli_flag flag);
// The functions' addresses as they were given. rf_functions_open checks them.
// The patterns of --delegate and of its variable, as a list.
const rf_value *cli_delegated_groups(const cli_args *args);
rf_functions_options cli_functions_options(const cli_args *args);
// The runtime's options as the flags give them, including --at. Options that depend on the command,
// such as hooks, are left zero.
rf_runtime_options cli_runtime_options(const cli_args *args, rf_runtime_role role);

// What a command does once the runtime has caught up.
typedef cli_status cli_body(const cli_args *args, rf_runtime *runtime, void *context);

// Opens a runtime, catches up, calls `body` and closes. Reports failures.
cli_status cli_with_runtime(const cli_args *args, const rf_runtime_options *options, cli_body *body,
                            void *context);
// The same, collecting the history while it catches up.
cli_status cli_with_history(const cli_args *args, const rf_runtime_options *options,
                            rf_history *history, cli_body *body, void *context);
// Stops and closes the runtime. Returns `status`, unless that is success and stopping fails.
cli_status cli_close_runtime(rf_runtime *runtime, cli_status status);
// Calls `print` whenever there may be new events, until the process is interrupted or its standard
// output is closed.
cli_status cli_follow(rf_runtime *runtime, void (*print)(void *context), void *context);

// Adds the kinds of the log's XRDs to args->catalog, for a command that needs them before it opens
// the log. Returns whether any is new. A log that can't be read gives a warning.
bool cli_learn_kinds(const cli_args *args);
rf_kind_learner cli_kind_learner(const cli_args *args); // the same, as a callback
// Learns the kinds too, and gives the log's claims and composites as {KEY: manifest}.
const rf_value *cli_stored_instances(const cli_args *args);

#endif
