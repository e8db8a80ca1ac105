// Parses the command line, and checks each value against the table of flags.
#include "engine/cli/common/flags.h"

#include "engine/base/phrases.h"
#include "engine/query/moment.h"
#include "refold/request.h"

#include <stdlib.h>
#include <string.h>

#define LONGEST_NAMESPACE 63
#define LONGEST_LABEL 256 // in bytes, for a name that is recorded in events

typedef struct {
    cli_args *args;
    const char *const *words;
    size_t count, next;
    const char *unknown; // the first flag that no command has
} parser;

static const char *from_environment(cli_flag flag) {
    const char *text = cli_flags[flag].variable ? getenv(cli_flags[flag].variable) : NULL;
    // An empty team usually comes from an unset variable, and must not mean the administrators.
    return rf_blank(text) && flag != FLAG_TEAM ? NULL : text;
}

const char *cli_text(const cli_args *args, cli_flag flag) {
    const rf_value *given = args->texts[flag];
    if (given)
        return rf_str(rf_item(given, rf_count(given) - 1));
    const char *text = from_environment(flag);
    return text ? text : cli_flags[flag].fallback;
}

bool cli_on(const cli_args *args, cli_flag flag) {
    return args->numbers[flag] == 1;
}

// Whether a space has split a Kafka property. Its value would then be read as an operand, which
// errors quote, though it may be a secret. An empty value is allowed where it can't be that.
static bool is_split_property(const parser *p, const char *text) {
    const char *next = p->next < p->count ? p->words[p->next] : "-";
    if (!strchr(text, '='))
        return true;
    bool lacks_secret =
        !strchr(text, '=')[1] && (strstr(text, "password") || strstr(text, "secret"));
    return lacks_secret && next[0] != '-' &&
           (p->args->command || !cli_command_named(p->args->commands, next, &(rf_error){0}));
}

// The flag that `--NAME` or `-LETTER` is, or CLI_FLAGS.
static cli_flag flag_written(const char *word) {
    for (cli_flag flag = 0; word[0] == '-' && word[1] && flag < CLI_FLAGS; flag++)
        if (word[1] == '-' ? rf_eq(word + 2, cli_flags[flag].name)
                           : word[1] == cli_flags[flag].letter && !word[2])
            return flag;
    return CLI_FLAGS;
}

static const char *name_in(rf_arena *arena, const char *word) {
    return rf_strndup(arena, word, strcspn(word, "="));
}

// With an unset variable, `--actor $WHO --dry-run` must not lose its --dry-run.
static bool has_value_next(const parser *p) {
    return p->next < p->count &&
           flag_written(name_in(p->args->arena, p->words[p->next])) == CLI_FLAGS;
}

// `attached` is the value in `--flag=VALUE` or `-fVALUE`, or NULL.
static bool take_value(parser *p, cli_flag flag, const char *attached, rf_error *err) {
    const cli_flag_spec *spec = &cli_flags[flag];
    rf_arena *arena = p->args->arena;
    const char *text = attached;
    if (!text && spec->takes == TAKES_NOTHING)
        text = "true";
    else if (!text && has_value_next(p))
        text = p->words[p->next++];
    if (!text)
        return rf_fail(err, RF_BAD_INPUT, "--%s needs a value: %s", spec->name, spec->placeholder);
    if (flag == FLAG_PROPERTY && is_split_property(p, text))
        return rf_fail(err, RF_BAD_INPUT,
                       "--%s takes KEY=VALUE, with no space around the =", spec->name);
    if (!p->args->texts[flag])
        p->args->texts[flag] = rf_list(arena);
    rf_push(arena, p->args->texts[flag], rf_string(arena, text));
    return true;
}

static bool note_unknown(parser *p, const char *word) {
    p->unknown = p->unknown ? p->unknown : name_in(p->args->arena, word);
    return true;
}

static bool take_long(parser *p, const char *word, rf_error *err) {
    const char *name = name_in(p->args->arena, word), *rest = word + strlen(name);
    cli_flag flag = flag_written(name);
    return flag == CLI_FLAGS ? note_unknown(p, word)
                             : take_value(p, flag, *rest ? rest + 1 : NULL, err);
}

// Terraform's flags have one dash. As letters, `-no-wait` would name the namespace "o-wait".
static bool is_long_with_one_dash(rf_arena *arena, const char *word) {
    static const char *const habits[] = {"-force", "-lock", "-lock-timeout", "-no-color",
                                         "-nowait"};
    const char *name = name_in(arena, word);
    for (size_t i = 0; i < RF_COUNT(habits); i++)
        if (rf_eq(name, habits[i]))
            return true;
    return flag_written(rf_format(arena, "-%s", name)) != CLI_FLAGS;
}

// Takes `-R`, `-Rf FILE`, `-ojson` and `-o=json`.
static bool take_letters(parser *p, const char *word, rf_error *err) {
    if (is_long_with_one_dash(p->args->arena, word))
        return note_unknown(p, word);
    for (const char *letter = word + 1; *letter; letter++) {
        cli_flag flag = flag_written((char[]){'-', *letter, '\0'});
        if (flag == CLI_FLAGS)
            return note_unknown(p, word);
        if (letter[1] == '=')
            return take_value(p, flag, letter + 2, err);
        if (cli_flags[flag].takes != TAKES_NOTHING)
            return take_value(p, flag, letter[1] ? letter + 1 : NULL, err);
        if (!take_value(p, flag, NULL, err))
            return false;
    }
    return true;
}

static bool refuse_flag(const cli_args *args, const char *written, rf_error *err) {
    rf_arena *arena = args->arena;
    rf_value *known = rf_list(arena);
    for (cli_flag flag = 0; flag < CLI_FLAGS; flag++)
        if (!args->command || cli_command_takes(args->command, flag))
            rf_push(arena, known, rf_string(arena, rf_format(arena, "--%s", cli_flags[flag].name)));
    const char *name = args->command ? args->command->name : "refold";
    const char *see = args->command ? rf_format(arena, "`refold help %s` lists its flags", name)
                                    : "see `refold help`";
    bool wants_plan = rf_eq(name, "apply") ? rf_eq(written, "--dry-run")
                                           : rf_eq(name, "diff") && rf_eq(written, "--filename");
    if (wants_plan)
        return rf_fail(err, RF_BAD_INPUT,
                       "%s has no flag %s; `refold plan -f FILE` shows what apply would do", name,
                       written);
    if (args->command && rf_eq(written, "--team"))
        return rf_fail(err, RF_BAD_INPUT,
                       "%s has no flag --team, as it sends no team's requests; leave it out, or "
                       "set REFOLD_TEAM for all commands",
                       name);
    return rf_fail(err, RF_BAD_INPUT, "%s has no flag %s; %s", name, written,
                   rf_did_you_mean(arena, written, known, see));
}

static bool take_operand(parser *p, const char *word, rf_error *err) {
    cli_args *args = p->args;
    if (args->command) {
        rf_push(args->arena, args->operands, rf_string(args->arena, word));
        return true;
    }
    args->command = cli_command_named(args->commands, word, err);
    // If the word is not a command and follows an unknown flag, it may be that flag's value. So the
    // error names the flag.
    return args->command || (p->unknown && refuse_flag(args, p->unknown, err));
}

static bool read_time(const char *text, int64_t now, int64_t *time) {
    if (rf_time_parse(text, time))
        return true;
    RF_SCRATCH(scratch);
    size_t length = strlen(text) - (rf_ends(text, " ago") ? strlen(" ago") : 0);
    int64_t ago = 0;
    if (!rf_eq(text, "now") && !rf_duration_parse(rf_strndup(&scratch, text, length), &ago))
        return false;
    *time = now - ago;
    return true;
}

static bool read_count(const char *text, int64_t *count) {
    size_t digits = strspn(text, "0123456789");
    *count = digits <= 9 && !text[digits] ? strtoll(text, NULL, 10) : 0;
    return *count > 0;
}

static bool is_one_of(const char *text, const char *choices) {
    RF_SCRATCH(scratch);
    return !strchr(text, '|') &&
           strstr(rf_format(&scratch, "|%s|", choices), rf_format(&scratch, "|%s|", text));
}

// A format that ends in = takes some text after it.
static bool is_format(const char *text, const char *formats) {
    RF_SCRATCH(scratch);
    size_t name = strcspn(text, "=");
    return !text[name] ? is_one_of(text, formats)
                       : text[name + 1] && is_one_of(rf_strndup(&scratch, text, name + 1), formats);
}

static const char *check_text(cli_flag flag, const char *text) {
    // An empty value usually comes from an unset shell variable. `-l "$X"` must not select
    // everything, and `--log "$X"` must not fall back on another log.
    if (rf_blank(text))
        return "a value";
    size_t length = strlen(text);
    if (flag == FLAG_NAMESPACE &&
        (length > LONGEST_NAMESPACE || text[0] == '-' || text[length - 1] == '-' ||
         text[strspn(text, "abcdefghijklmnopqrstuvwxyz0123456789-")]))
        return "up to 63 lower-case letters, digits and inner dashes";
    if (flag == FLAG_TEAM && !rf_is_team_name(text))
        return "up to 40 lower-case letters, digits and inner dashes";
    bool is_label = flag == FLAG_ACTOR || flag == FLAG_REQUEST_ID || flag == FLAG_NAME;
    if (is_label && (length > LONGEST_LABEL || !rf_is_utf8(rf_bytes_of(text))))
        return "at most 256 bytes of UTF-8";
    return NULL;
}

// Stores the flag's value in args->numbers. Returns NULL, or for a bad value a description of what
// the flag takes.
static const char *convert(cli_args *args, cli_flag flag, const char *text, int64_t now) {
    int64_t *number = &args->numbers[flag];
    switch (cli_flags[flag].takes) {
    case TAKES_NOTHING:
        *number = rf_eq(text, "true");
        return is_one_of(text, "true|false") ? NULL : "true or false";
    case TAKES_ON_OFF:
        *number = rf_eq(text, "on");
        return is_one_of(text, "on|off") ? NULL : "on or off";
    case TAKES_DURATION:
        if (!rf_duration_parse(text, number))
            return "a duration such as 30s or 10m";
        return flag == FLAG_CALL_TIMEOUT && *number == 0 ? "a duration above zero" : NULL;
    case TAKES_TIME:
        return read_time(text, now, number) ? NULL
                                            : "a time such as 2025-01-31T09:00:00Z or '10m ago'";
    case TAKES_MOMENT:
        return rf_position_parse(text, &(int32_t){0}, &(int64_t){0}) || read_time(text, now, number)
                   ? NULL
                   : "a time such as 2025-01-31T09:00:00Z or '10m ago', or PARTITION:OFFSET";
    case TAKES_COUNT:
        return read_count(text, number) ? NULL : "a whole number above zero";
    case TAKES_FORMAT:
        return is_format(text, args->command->formats) ? NULL : args->command->formats;
    case TAKES_TEXT:
        break;
    }
    return check_text(flag, text);
}

static bool check_flag(cli_args *args, cli_flag flag, int64_t now, rf_error *err) {
    const cli_flag_spec *spec = &cli_flags[flag];
    const char *written = rf_format(args->arena, "--%s", spec->name);
    args->numbers[flag] = RF_NONE;
    if (!cli_command_takes(args->command, flag))
        return !args->texts[flag] || !args->command || refuse_flag(args, written, err);
    // If the last one won, `delete -l env=dev -l app=shop` would delete in every env.
    if (flag == FLAG_SELECTOR && rf_count(args->texts[flag]) > 1)
        return rf_fail(err, RF_BAD_INPUT, "give one -l; join selectors with commas");
    if ((flag == FLAG_OUT || flag == FLAG_CHANGES_QUEUE) && rf_count(args->texts[flag]) > 1)
        return rf_fail(err, RF_BAD_INPUT, "give one %s", written);
    const char *text = cli_text(args, flag);
    const char *wanted = text ? convert(args, flag, text, now) : NULL;
    return !wanted || rf_fail(err, RF_BAD_INPUT, "%s takes %s, not \"%s\"",
                              args->texts[flag] ? written : spec->variable, wanted, text);
}

static bool check(cli_args *args, int64_t now, rf_error *err) {
    for (cli_flag flag = 0; flag < CLI_FLAGS; flag++)
        if (!check_flag(args, flag, now, err))
            return false;
    const cli_command *command = args->command;
    const char *operand = rf_str(rf_item(args->operands, 0));
    if (!operand || command->has_operands || cli_on(args, FLAG_HELP))
        return true;
    if (cli_command_takes(command, FLAG_FILENAME))
        return rf_fail(
            err, RF_BAD_INPUT, "unexpected \"%s\"; put -f before each file or folder%s", operand,
            cli_command_takes(command, FLAG_PLAN) ? ", or --plan before a saved plan" : "");
    return rf_fail(err, RF_BAD_INPUT, "unexpected \"%s\"; see `refold help %s`", operand,
                   command->name);
}

bool cli_parse(cli_args *args, const char *const *words, size_t count, int64_t now, rf_error *err) {
    parser p = {.args = args, .words = words, .count = count};
    args->operands = rf_list(args->arena);
    bool flags_ended = false, ok = true;
    while (ok && p.next < count) {
        const char *word = words[p.next++];
        if (flags_ended || word[0] != '-' || !word[1])
            ok = take_operand(&p, word, err);
        else if (rf_eq(word, "--"))
            flags_ended = true;
        else
            ok = word[1] == '-' ? take_long(&p, word, err) : take_letters(&p, word, err);
    }
    return ok && (p.unknown ? refuse_flag(args, p.unknown, err) : check(args, now, err));
}
