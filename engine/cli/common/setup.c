// Turns flags into options, and runs a command's body on a runtime.
#include "engine/cli/common/setup.h"

#include "engine/base/phrases.h"
#include "engine/cli/common/flags.h"
#include "engine/cli/common/output.h"
#include "engine/resolve/family.h"
#include "refold/export.h"
#include "refold/secret.h"

#include <pwd.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static int32_t count_or_zero(const cli_args *args, cli_flag flag) {
    return args->numbers[flag] == RF_NONE ? 0 : (int32_t)args->numbers[flag];
}

static const char *worker_name(const cli_args *args) {
    const char *name = cli_text(args, FLAG_NAME);
    return name ? name : rf_format(args->arena, "%s-%d", rf_host_name(args->arena), (int)getpid());
}

rf_log_options cli_log_options(const cli_args *args, rf_log_mode mode) {
    const rf_value *given = args->texts[FLAG_PROPERTY];
    const char **properties = RF_NEW(args->arena, const char *, rf_count(given) + 1);
    for (size_t i = 0; i < rf_count(given); i++)
        properties[i] = rf_str(rf_item(given, i));
    return (rf_log_options){
        .location = cli_text(args, FLAG_LOG),
        .mode = mode,
        .partitions = count_or_zero(args, FLAG_PARTITIONS),
        .replication = count_or_zero(args, FLAG_REPLICATION),
        .properties = properties,
        .property_count = rf_count(given),
        .properties_file = cli_text(args, FLAG_KAFKA_CONFIG),
        .token_source_for = rf_token_source_for,
        .team = cli_command_takes(args->command, FLAG_TEAM) ? cli_text(args, FLAG_TEAM) : NULL,
        .member_name = worker_name(args),
        .warn = cli_warn};
}

rf_log *cli_log_open(const cli_args *args, rf_log_mode mode, rf_error *err) {
    rf_log_options options = cli_log_options(args, mode);
    return rf_log_open(&options, err);
}

const char *cli_key_file(const cli_args *args) {
    const char *given = cli_text(args, FLAG_KEY_FILE), *log = cli_text(args, FLAG_LOG);
    if (!rf_blank(given))
        return given;
    return strstr(log, "://") || rf_ends(log, RF_EXPORT_SUFFIX)
               ? NULL
               : rf_format(args->arena, "%s/keys", log);
}

rf_keys *cli_keys_of(const cli_args *args, bool may_make_file) {
    const char *path = cli_key_file(args);
    rf_keys_mode own = may_make_file ? RF_KEYS_OWN : RF_KEYS_REHEARSED;
    bool given = !rf_blank(cli_text(args, FLAG_KEY_FILE));
    return path ? rf_keys_at(args->arena, path, given ? RF_KEYS_GIVEN : own) : NULL;
}

const char *cli_actor(const cli_args *args) {
    const char *actor = cli_text(args, FLAG_ACTOR);
    if (actor)
        return actor;
    const struct passwd *user = getpwuid(getuid());
    return user ? rf_safe_line(args->arena, user->pw_name)
                : rf_format(args->arena, "uid %u", (unsigned)getuid());
}

const rf_moment *cli_moment(const cli_args *args, cli_flag flag) {
    if (!args->texts[flag])
        return NULL;
    rf_moment *moment = RF_NEW(args->arena, rf_moment, 1);
    moment->name = rf_format(args->arena, "--%s", cli_flags[flag].name);
    moment->time = args->numbers[flag];
    if (!rf_position_parse(cli_text(args, flag), &moment->partition, &moment->offset))
        moment->partition = -1;
    return moment;
}

static rf_cloud_options cloud_options(const cli_args *args) {
    return (rf_cloud_options){.call_timeout = args->numbers[FLAG_CALL_TIMEOUT],
                              .most_calls = (size_t)args->numbers[FLAG_MAX_CALLS],
                              .config_files = cli_on(args, FLAG_CONFIG_FILES),
                              .config_endpoints = cli_on(args, FLAG_CONFIG_ENDPOINTS),
                              .kubeconfig = cli_text(args, FLAG_KUBECONFIG),
                              .rate_limit = cli_on(args, FLAG_RATE_LIMIT)};
}

// Adds each NAME=ADDRESS of a list with commas. A later address for a name replaces an earlier one.
static void add_addresses(rf_arena *arena, rf_value *addresses, const char *list) {
    char *rest = rf_strdup(arena, list);
    for (char *item = NULL; (item = strsep(&rest, ", \t\r\n"));) {
        const char *name = *item ? strsep(&item, "=") : NULL;
        if (name)
            rf_set_str(arena, addresses, name, item ? item : "");
    }
}

rf_functions_options cli_functions_options(const cli_args *args) {
    rf_value *addresses = rf_object(args->arena);
    const rf_value *given = args->texts[FLAG_FUNCTION];
    add_addresses(args->arena, addresses, getenv(cli_flags[FLAG_FUNCTION].variable));
    RF_EACH(each, given)
        add_addresses(args->arena, addresses, rf_str(each->value));
    return (rf_functions_options){addresses, cli_text(args, FLAG_FUNCTION_TLS),
                                  .insecure = cli_on(args, FLAG_FUNCTION_INSECURE),
                                  .call_timeout = args->numbers[FLAG_CALL_TIMEOUT]};
}

static void add_patterns(rf_arena *arena, rf_value *patterns, const char *list) {
    for (char *rest = rf_strdup(arena, list); rest;)
        rf_push(arena, patterns, rf_string(arena, strsep(&rest, ",")));
}

const rf_value *cli_delegated_groups(const cli_args *args) {
    rf_value *patterns = rf_list(args->arena);
    const char *variable = getenv(cli_flags[FLAG_DELEGATE].variable);
    if (!rf_blank(variable))
        add_patterns(args->arena, patterns, variable);
    RF_EACH(each, args->texts[FLAG_DELEGATE])
        add_patterns(args->arena, patterns, rf_str(each->value));
    return patterns;
}

rf_runtime_options cli_runtime_options(const cli_args *args, rf_runtime_role role) {
    const char *log = cli_text(args, FLAG_LOG);
    bool serves = role == RF_RUNTIME_SERVER;
    // On an embedded log `apply` does a worker's job too, but to stay fast it doesn't repair
    // P.status or use a schema registry.
    bool is_worker = serves || cli_on(args, FLAG_ONCE);
    return (rf_runtime_options){
        .role = role,
        .arena = args->arena,
        .catalog = args->catalog,
        .keys = args->keys,
        .log = cli_log_options(args, RF_LOG_READ),
        .cloud = cloud_options(args),
        .functions = cli_functions_options(args),
        .snapshots = {.enabled = cli_on(args, FLAG_SNAPSHOTS),
                      .log_location = log,
                      .folder = cli_text(args, FLAG_SNAPSHOT_DIR),
                      .warn = cli_warn},
        .schema_registry = is_worker ? cli_text(args, FLAG_SCHEMA_REGISTRY) : NULL,
        .listen = cli_text(args, FLAG_LISTEN),
        .timeout = serves ? 0 : args->numbers[FLAG_TIMEOUT],
        .timeout_text = cli_text(args, FLAG_TIMEOUT),
        .visibility_window = args->numbers[FLAG_VISIBILITY_WINDOW],
        .sweep_interval = serves ? args->numbers[FLAG_POLL] : 0,
        .observe_only = cli_on(args, FLAG_OBSERVE_ONLY),
        .repairs_status = is_worker,
        .log_may_be_missing = rf_eq(log, CLI_DEFAULT_LOG),
        .moment = cli_moment(args, FLAG_AT),
        .warn = cli_warn,
        .inform = cli_inform,
    };
}

cli_status cli_close_runtime(rf_runtime *runtime, cli_status status) {
    if (!rf_runtime_stop(runtime) && status == CLI_DONE)
        status = cli_report(&runtime->error);
    rf_runtime_close(runtime);
    return status;
}

cli_status cli_with_history(const cli_args *args, const rf_runtime_options *options,
                            rf_history *history, cli_body *body, void *context) {
    rf_runtime runtime;
    if (!rf_runtime_open(&runtime, options))
        return cli_report(&runtime.error);
    if (history)
        runtime.hooks = rf_history_hooks(history, runtime.worker, runtime.state);
    cli_status status =
        rf_runtime_catch_up(&runtime) ? body(args, &runtime, context) : cli_report(&runtime.error);
    return cli_close_runtime(&runtime, status);
}

cli_status cli_with_runtime(const cli_args *args, const rf_runtime_options *options, cli_body *body,
                            void *context) {
    return cli_with_history(args, options, NULL, body, context);
}

typedef struct {
    void (*print)(void *context);
    void *context;
} follower;

static bool print_until_closed(void *context, rf_turn *turn) {
    const follower *following = context;
    (void)turn;
    following->print(following->context);
    return fflush(stdout) != 0 || ferror(stdout);
}

cli_status cli_follow(rf_runtime *runtime, void (*print)(void *context), void *context) {
    if (!runtime->worker) {
        cli_error("there is no log in %s yet; apply something first, or pass --log",
                  CLI_DEFAULT_LOG);
        return CLI_FAILED;
    }
    rf_run_result result = rf_runtime_run(runtime, print_until_closed, &(follower){print, context});
    return result == RF_RUN_REACHED ? CLI_DONE : cli_report(&runtime->error);
}

static void copy_instances(const cli_args *args, const rf_state *state, rf_value *into) {
    for (size_t i = 0; i < state->resource_count; i++) {
        const rf_resource *each = state->resources[i];
        const rf_kind *kind = rf_kind_of_key(args->catalog, each->key);
        if (kind && kind->definition && rf_exists(each))
            rf_add_unsorted(args->arena, into, rf_strdup(args->arena, each->key),
                            rf_json_read(args->arena, rf_newest_manifest(each)));
    }
    rf_sort_keys(into);
}

// Adds the log's XRDs to the catalogue, and its claims and composites to `instances` if given.
static void read_log(const cli_args *args, rf_value *instances) {
    if (rf_log_is_unmade(cli_text(args, FLAG_LOG)))
        return;
    rf_runtime_options options = cli_runtime_options(args, RF_RUNTIME_READER);
    options.from_snapshot = options.frees_state = true;
    options.functions = (rf_functions_options){0}; // the command itself reports a bad one
    rf_runtime runtime;
    bool open = rf_runtime_open(&runtime, &options);
    if (!open || !rf_runtime_catch_up(&runtime)) // the worker adds each XRD's kinds as it folds
        cli_warning("the log's XRDs are unknown: %s", runtime.error.text);
    else if (instances)
        copy_instances(args, runtime.state, instances);
    if (open)
        rf_runtime_close(&runtime);
}

bool cli_learn_kinds(const cli_args *args) {
    size_t before = rf_catalog_size(args->catalog);
    read_log(args, NULL);
    return rf_catalog_size(args->catalog) != before;
}

const rf_value *cli_stored_instances(const cli_args *args) {
    rf_value *instances = rf_object(args->arena);
    read_log(args, instances);
    return instances;
}

static bool learn_kinds(const void *args) {
    return cli_learn_kinds(args);
}

rf_kind_learner cli_kind_learner(const cli_args *args) {
    return (rf_kind_learner){learn_kinds, args};
}
