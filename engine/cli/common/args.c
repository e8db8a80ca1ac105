// The table of flags, with their help texts and defaults.
#include "engine/cli/common/args.h"

#include "engine/base/phrases.h"

const cli_flag_spec cli_flags[CLI_FLAGS] = {
    [FLAG_FILENAME] = {"filename", 'f', TAKES_TEXT, "FILE|DIR|-",
                       .about = "manifests to read; repeatable"},
    [FLAG_RECURSIVE] = {"recursive", 'R', .about = "also read the folders below each DIR"},
    [FLAG_NAMESPACE] = {"namespace", 'n', TAKES_TEXT, "NAME",
                        .about = "the namespace of namespaced resources"},
    [FLAG_ALL_NAMESPACES] = {"all-namespaces", 'A', .about = "look in every namespace"},
    [FLAG_SELECTOR] = {"selector", 'l', TAKES_TEXT, "SELECTOR",
                       .about = "labels to match, as in 'tier=app,env in (dev,test)'"},
    [FLAG_ALL] = {"all", .about = "every resource of the KIND"},
    [FLAG_OUTPUT] = {"output", 'o', TAKES_FORMAT, "FORMAT", .about = "how to print"},
    [FLAG_NO_HEADERS] = {"no-headers", .about = "leave out a table's heading"},
    [FLAG_SHOW_LABELS] = {"show-labels", .about = "add a column of labels to the table"},
    [FLAG_FOR] = {"for", 0, TAKES_TEXT, "GOAL", .about = "what to wait for; repeatable"},
    [FLAG_OVERWRITE] = {"overwrite", .about = "replace the value that a KEY has"},
    [FLAG_IGNORE_NOT_FOUND] = {"ignore-not-found", .about = "an unknown NAME is no failure"},
    [FLAG_COMPOSED] = {"composed", .about = "allow a resource that its composite may make again"},
    [FLAG_ADOPT] = {"adopt", .about = "take over existing cloud objects that match"},
    [FLAG_GENERATION] = {"generation", 0, TAKES_COUNT, "N",
                         .about = "refuse unless the resource still has this generation"},
    [FLAG_SEEN] = {"seen", 0, TAKES_COUNT, "N",
                   .about = "refuse if a source has changed since the hold that gave N"},
    [FLAG_PRUNE] = {"prune", .about = "delete what -l matches and the manifests lack"},
    [FLAG_OUT] = {"out", 0, TAKES_TEXT, "FILE", .about = "save the plan, for apply --plan"},
    [FLAG_PLAN] = {"plan", 0, TAKES_TEXT, "FILE", .about = "take a saved plan's steps, or none"},
    [FLAG_DRY_RUN] = {"dry-run", .about = "show the plan, and change nothing"},
    [FLAG_DETAILED_EXITCODE] = {"detailed-exitcode", .about = "exit with 3 if there are changes"},
    [FLAG_NO_WAIT] = {"no-wait", .about = "return once the request is durable"},
    [FLAG_ONCE] = {"once", .about = "sweep, converge and exit"},
    [FLAG_POLL] = {"poll", 0, TAKES_DURATION, "DURATION",
                   .about = "least time between drift sweeps; 0 for none", .fallback = "60s"},
    [FLAG_OBSERVE_ONLY] = {"observe-only", .about = "read the cloud, and never write to it"},
    [FLAG_NAME] = {"name", 0, TAKES_TEXT, "NAME",
                   .about = "the worker's name in its events (default HOST-PID)"},
    [FLAG_TAKE_OVER_FROM] = {"take-over-from", 0, TAKES_TEXT, "ID",
                             .about = "move that cluster's resources to this one"},
    [FLAG_LISTEN] = {"listen", 0, TAKES_TEXT, "HOST:PORT",
                     .about = "serve /healthz, /readyz and /metrics, or for ui the page"},
    [FLAG_LOG_FORMAT] = {"log-format", 0, TAKES_FORMAT, "FORMAT", .about = "of standard error"},
    [FLAG_SCHEMA_REGISTRY] = {"schema-registry", 0, TAKES_TEXT, "URL",
                              .about = "for Avro in the Confluent wire format",
                              .variable = "REFOLD_SCHEMA_REGISTRY"},
    [FLAG_CHANGES_QUEUE] = {"changes-queue", 0, TAKES_TEXT, "URL",
                            .about = "the SQS queue that has CloudTrail's write events"},
    [FLAG_TIMEOUT] = {"timeout", 0, TAKES_DURATION, "DURATION",
                      .about = "how long to wait; 0 for ever", .fallback = "10m"},
    [FLAG_TEAM] = {"team", 0, TAKES_TEXT, "NAME", .about = "the team, if not the administrators",
                   .variable = "REFOLD_TEAM"},
    [FLAG_ACTOR] = {"actor", 0, TAKES_TEXT, "NAME", .about = "who asks, if not the login name",
                    .variable = "REFOLD_ACTOR"},
    [FLAG_REQUEST_ID] = {"request-id", 0, TAKES_TEXT, "ID",
                         .about = "names the request in the log (default random)"},
    [FLAG_SINCE] = {"since", 0, TAKES_TIME, "TIME", .about = "leave out earlier events"},
    [FLAG_UNTIL] = {"until", 0, TAKES_TIME, "TIME", .about = "leave out later events"},
    [FLAG_HTML] = {"html", 0, TAKES_TEXT, "FILE", .about = "also write a page with a timeline"},
    [FLAG_TYPE] = {"type", 0, TAKES_TEXT, "TYPE[,TYPE...]",
                   .about = "only these types of event, or 'drift'; repeatable"},
    [FLAG_VOID] = {"void", .about = "also show events that had no effect, and why"},
    [FLAG_FOLLOW] = {"follow", .about = "go on printing events as they come"},
    [FLAG_WATCH] = {"watch", 'w', .about = "go on printing resources as they change"},
    [FLAG_REVEAL] = {"reveal", .about = "print a Secret.v1 unsealed"},
    [FLAG_PARTITIONS] = {"partitions", 0, TAKES_COUNT, "N",
                         .about = "of the journal, for good (default 16)"},
    [FLAG_REPLICATION] = {"replication", 0, TAKES_COUNT, "N",
                          .about = "copies of each Kafka partition (default 3)"},
    [FLAG_AT] = {"at", 0, TAKES_MOMENT, "MOMENT", .about = "as of a TIME or a PARTITION:OFFSET"},
    [FLAG_FROM] = {"from", 0, TAKES_MOMENT, "MOMENT", .about = "a TIME or a PARTITION:OFFSET"},
    [FLAG_TO] = {"to", 0, TAKES_MOMENT, "MOMENT", .about = "a TIME or a PARTITION:OFFSET"},
    [FLAG_VERIFY] = {"verify", .about = "check every digest that the workers recorded"},
    [FLAG_REGION] = {"region", 0, TAKES_TEXT, "REGION", .about = "the region to list"},
    [FLAG_FROM_STATE] = {"from-state", 0, TAKES_TEXT, "FILE",
                         .about = "take the objects of a Terraform state; - for standard input"},
    [FLAG_PERMISSIONS] = {"permissions", .about = "only print the IAM policy that this needs"},
    [FLAG_READ_ONLY] = {"read-only", .about = "only what plan and --observe-only need"},
    [FLAG_CLOUD] = {"cloud", 0, TAKES_TEXT, "CLOUD", .about = "aws, gcp or kubernetes",
                    .fallback = "aws"},
    [FLAG_LOG] = {"log", 0, TAKES_TEXT, "LOG",
                  .about = "a folder, kafka://HOST:PORT/PREFIX or FILE.avro",
                  .fallback = CLI_DEFAULT_LOG, .variable = "REFOLD_LOG"},
    [FLAG_PROPERTY] = {"kafka-property", 'X', TAKES_TEXT, "KEY=VALUE",
                       .about = "a librdkafka property; repeatable"},
    [FLAG_KAFKA_CONFIG] = {"kafka-config", 0, TAKES_TEXT, "FILE",
                           .about = "librdkafka properties, one a line"},
    [FLAG_KEY_FILE] = {"key-file", 0, TAKES_TEXT, "FILE", .about = "the keys that seal secrets",
                       .variable = "REFOLD_KEY_FILE"},
    [FLAG_SNAPSHOTS] = {"snapshots", 0, TAKES_ON_OFF, "on|off",
                        .about = "the local cache of the log's state", .fallback = "on",
                        .variable = "REFOLD_SNAPSHOTS"},
    [FLAG_SNAPSHOT_DIR] = {"snapshot-dir", 0, TAKES_TEXT, "DIR", .about = "where that cache lives",
                           .variable = "REFOLD_SNAPSHOT_DIR"},
    [FLAG_CALL_TIMEOUT] = {"call-timeout", 0, TAKES_DURATION, "DURATION",
                           .about = "the deadline of one call", .fallback = "30s",
                           .variable = "REFOLD_CALL_TIMEOUT"},
    [FLAG_VISIBILITY_WINDOW] = {"visibility-window", 0, TAKES_DURATION, "DURATION",
                                .about = "how long a new object may stay unseen",
                                .variable = "REFOLD_VISIBILITY_WINDOW"},
    [FLAG_RATE_LIMIT] = {"rate-limit", 0, TAKES_ON_OFF, "on|off",
                         .about = "the built-in call budgets", .fallback = "on",
                         .variable = "REFOLD_RATE_LIMIT"},
    [FLAG_CONFIG_FILES] = {"config-files", 0, TAKES_ON_OFF, "on|off",
                           .about = "let a ProviderConfig read local files", .fallback = "off",
                           .variable = "REFOLD_CONFIG_FILES"},
    [FLAG_CONFIG_ENDPOINTS] = {"config-endpoints", 0, TAKES_ON_OFF, "on|off",
                               .about = "let one send local credentials elsewhere",
                               .fallback = "off", .variable = "REFOLD_CONFIG_ENDPOINTS"},
    [FLAG_KUBECONFIG] = {"kubeconfig", 0, TAKES_TEXT, "FILE",
                         .about = "the Kubernetes cluster; 'in-cluster' in a Pod",
                         .variable = "REFOLD_KUBECONFIG"},
    [FLAG_MAX_CALLS] = {"max-calls", 0, TAKES_COUNT, "N", .about = "cloud calls in flight at once",
                        .fallback = "128", .variable = "REFOLD_MAX_CALLS"},
    [FLAG_FUNCTION] = {"function", 0, TAKES_TEXT, "NAME=ADDRESS",
                       .about = "a composition function's HOST:PORT; repeatable",
                       .variable = "REFOLD_FUNCTIONS"},
    [FLAG_FUNCTION_TLS] = {"function-tls", 0, TAKES_TEXT, "DIR",
                           .about = "tls.crt, tls.key and ca.crt for functions"},
    [FLAG_FUNCTION_INSECURE] = {"function-insecure",
                                .about = "call functions on other hosts without TLS"},
    [FLAG_DELEGATE] = {"delegate", 0, TAKES_TEXT, "GROUP",
                       .about = "apply its kinds that refold lacks to the cluster; takes *",
                       .variable = "REFOLD_DELEGATE"},
    [FLAG_HELP] = {"help", 'h', .about = "show help"},
    [FLAG_VERSION] = {"version", .about = "show the version"},
};

// For the commands of Terraform and kubectl. By spelling alone, `unpause` would suggest `pause`.
static const char *counterpart_of(const char *name) {
    static const char *const counterparts[][2] = {
        {"destroy", "use `refold delete -f FILE`, which takes --dry-run"},
        {"refresh", "`refold plan -f FILE` shows drift"},
        {"rollout", "use `refold rollback --to MOMENT`, or `refold wait`"},
        {"show", "`refold get` shows resources, and `refold plan` prints a plan as it saves it"},
        {"unpause", "did you mean resume?"},
    };
    for (size_t i = 0; i < RF_COUNT(counterparts); i++)
        if (rf_eq(name, counterparts[i][0]))
            return counterparts[i][1];
    return NULL;
}

const cli_command *cli_command_named(const cli_command *commands, const char *name, rf_error *err) {
    RF_SCRATCH(scratch);
    rf_value *names = rf_list(&scratch);
    for (const cli_command *command = commands; command->name; command++) {
        if (rf_eq(command->name, name))
            return command;
        rf_push(&scratch, names, rf_string(&scratch, command->name));
    }
    const char *counterpart = counterpart_of(name);
    rf_fail(err, RF_BAD_INPUT, "unknown command \"%s\"; %s", name,
            counterpart
                ? counterpart
                : rf_did_you_mean(&scratch, name, names, "`refold help` lists the commands"));
    return NULL;
}

bool cli_command_takes(const cli_command *command, cli_flag flag) {
    return flag >= CLI_FIRST_SETTING || (command && (command->flags >> flag & 1));
}

const char *cli_flag_usage(rf_arena *arena, cli_flag flag) {
    const cli_flag_spec *spec = &cli_flags[flag];
    const char *letter = spec->letter ? rf_format(arena, "-%c,", spec->letter) : "";
    return rf_format(arena, "%s --%s %s", letter, spec->name,
                     spec->placeholder ? spec->placeholder : "");
}

const char *cli_flag_about(rf_arena *arena, const cli_command *command, cli_flag flag) {
    const cli_flag_spec *spec = &cli_flags[flag];
    rf_buf about = {.arena = arena};
    rf_buf_str(&about, spec->about);
    if (spec->takes == TAKES_FORMAT && command)
        rf_buf_format(&about, ": %s", command->formats);
    if (spec->fallback)
        rf_buf_format(&about, " (default %s)", spec->fallback);
    if (spec->variable)
        rf_buf_format(&about, " [$%s]", spec->variable);
    return about.data;
}
