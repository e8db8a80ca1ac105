// Flags, commands and the parsed command line. Parsing, help, the manual page and shell completion
// are all driven by the tables of flags and commands.
#ifndef ENGINE_CLI_COMMON_ARGS_H
#define ENGINE_CLI_COMMON_ARGS_H

#include "refold/kind.h"

typedef enum {
    FLAG_FILENAME,
    FLAG_RECURSIVE,
    FLAG_NAMESPACE,
    FLAG_ALL_NAMESPACES,
    FLAG_SELECTOR,
    FLAG_ALL,
    FLAG_OUTPUT,
    FLAG_NO_HEADERS,
    FLAG_SHOW_LABELS,
    FLAG_FOR,
    FLAG_OVERWRITE,
    FLAG_IGNORE_NOT_FOUND,
    FLAG_COMPOSED,
    FLAG_ADOPT,
    FLAG_GENERATION,
    FLAG_SEEN,
    FLAG_PRUNE,
    FLAG_OUT,
    FLAG_PLAN,
    FLAG_DRY_RUN,
    FLAG_DETAILED_EXITCODE,
    FLAG_NO_WAIT,
    FLAG_ONCE,
    FLAG_POLL,
    FLAG_OBSERVE_ONLY,
    FLAG_NAME,
    FLAG_LISTEN,
    FLAG_TAKE_OVER_FROM,
    FLAG_LOG_FORMAT,
    FLAG_SCHEMA_REGISTRY,
    FLAG_CHANGES_QUEUE,
    FLAG_TIMEOUT,
    FLAG_TEAM,
    FLAG_ACTOR,
    FLAG_REQUEST_ID,
    FLAG_SINCE,
    FLAG_UNTIL,
    FLAG_HTML,
    FLAG_TYPE,
    FLAG_VOID,
    FLAG_FOLLOW,
    FLAG_WATCH,
    FLAG_REVEAL,
    FLAG_PARTITIONS,
    FLAG_REPLICATION,
    FLAG_AT,
    FLAG_FROM,
    FLAG_TO,
    FLAG_VERIFY,
    FLAG_REGION,
    FLAG_FROM_STATE,
    FLAG_PERMISSIONS,
    FLAG_READ_ONLY,
    FLAG_CLOUD,
    // The settings, which every command takes.
    FLAG_LOG,
    FLAG_PROPERTY,
    FLAG_KAFKA_CONFIG,
    FLAG_KEY_FILE,
    FLAG_SNAPSHOTS,
    FLAG_SNAPSHOT_DIR,
    FLAG_CALL_TIMEOUT,
    FLAG_VISIBILITY_WINDOW,
    FLAG_RATE_LIMIT,
    FLAG_CONFIG_FILES,
    FLAG_CONFIG_ENDPOINTS,
    FLAG_KUBECONFIG,
    FLAG_MAX_CALLS,
    FLAG_FUNCTION,
    FLAG_FUNCTION_TLS,
    FLAG_FUNCTION_INSECURE,
    FLAG_DELEGATE,
    FLAG_HELP,
    FLAG_VERSION,
    CLI_FLAGS
} cli_flag;

#define CLI_FIRST_SETTING FLAG_LOG
#define CLI_DEFAULT_LOG "./.refold"

typedef enum {
    TAKES_NOTHING, // a switch; `--flag=false` turns it off again
    TAKES_TEXT,
    TAKES_DURATION,
    TAKES_TIME,
    TAKES_MOMENT, // a time, or PARTITION:OFFSET
    TAKES_COUNT,
    TAKES_ON_OFF,
    TAKES_FORMAT, // one of the command's formats
} cli_takes;

typedef struct {
    const char *name; // without its dashes
    char letter;      // or 0
    cli_takes takes;
    const char *placeholder;
    const char *about;
    const char *fallback, *variable; // its default and its environment variable, or NULL
} cli_flag_spec;

typedef struct cli_args cli_args;

typedef enum { CLI_DONE, CLI_FAILED, CLI_BAD_INPUT, CLI_CHANGES } cli_status; // the exit statuses

typedef cli_status cli_run(const cli_args *args);

typedef struct {
    const char *name;
    cli_run *run;
    const char *usage;    // what follows the name in the usage line
    const char *summary;  // one line
    const char *details;  // whole lines
    const char *examples; // whole lines
    const char *formats;  // for --output, as "a|b"; the first is the default
    uint64_t flags;       // a bit for each cli_flag that it takes, apart from the settings
    bool has_operands;
} cli_command;

// The command line, checked against the tables.
struct cli_args {
    rf_arena *arena;             // lives as long as the command
    const cli_command *commands; // the table; ended by one whose name is NULL
    rf_catalog *catalog;         // set by main
    struct rf_keys *keys;        // set by main; NULL if there are none
    const cli_command *command;  // NULL if none was named
    rf_value *operands;          // strings, after the command's name
    rf_value *texts[CLI_FLAGS];  // each flag's values in order; NULL if it wasn't given
    // For each flag that isn't text: its last value on the command line, or else in its environment
    // variable, or else its default. RF_NONE if it has none, or the command doesn't take it.
    int64_t numbers[CLI_FLAGS];
};

extern const cli_flag_spec cli_flags[CLI_FLAGS];

// NULL, with a suggestion in err, for an unknown name.
const cli_command *cli_command_named(const cli_command *commands, const char *name, rf_error *err);
bool cli_command_takes(const cli_command *command, cli_flag flag);

// The two columns of a flag's line in the help, such as "-f, --filename FILE" and what it does. The
// command may be NULL.
const char *cli_flag_usage(rf_arena *arena, cli_flag flag);
const char *cli_flag_about(rf_arena *arena, const cli_command *command, cli_flag flag);

#endif
