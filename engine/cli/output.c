#include "engine/cli/output.h"

#include "engine/runtime/runtime.h"
#include "refold/manifest.h"
#include "refold/suggest.h"

#include <errno.h>
#include <inttypes.h>
#include <poll.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#define LONGEST_LINE 2000

static bool says_json;

const char *cli_safe(rf_arena *arena, const char *text) {
    return rf_one_line(arena, text, LONGEST_LINE);
}

void cli_use_json(void) {
    says_json = true;
}

// A line's level is the word that it starts with in text.
static void write_json(int64_t time, const char *line, const rf_value *fields) {
    RF_SCRATCH(scratch);
    bool error = rf_starts(line, "error: "), warning = rf_starts(line, "warning: ");
    const char *level = warning ? "warning" : "info";
    rf_value *entry = fields ? rf_edit(&scratch, fields) : rf_object(&scratch);
    rf_set_str(&scratch, entry, "time", rf_time_text(&scratch, time, true));
    rf_set_str(&scratch, entry, "level", error ? "error" : level);
    rf_set_str(&scratch, entry, "message",
               cli_safe(&scratch, error || warning ? strchr(line, ' ') + 1 : line));
    (void)fprintf(stderr, "%s\n", rf_json_line(&scratch, entry));
}

void cli_log(int64_t time, const char *subject, const char *words, const rf_value *fields) {
    RF_SCRATCH(scratch);
    const char *line = rf_blank(subject) ? words : rf_format(&scratch, "%s: %s", subject, words);
    if (says_json)
        write_json(time, line, fields);
    else
        cli_say("%s %s", rf_time_text(&scratch, time, true), line);
}

__attribute__((format(printf, 2, 0))) static void write_line(FILE *to, const char *format,
                                                             va_list args) {
    RF_SCRATCH(scratch);
    char line[2 * LONGEST_LINE];
    (void)vsnprintf(line, sizeof line, format, args);
    if (says_json && to == stderr)
        write_json(cli_now(), line, NULL);
    else
        (void)fprintf(to, "%s\n", cli_safe(&scratch, line));
}

void cli_result(const char *format, ...) {
    va_list args;
    va_start(args, format);
    write_line(stdout, format, args);
    va_end(args);
}

void cli_say(const char *format, ...) {
    va_list args;
    va_start(args, format);
    (void)fflush(stdout); // keeps the order when both go to one place
    write_line(stderr, format, args);
    va_end(args);
}

void cli_warn(const char *line) {
    cli_say("warning: %s", line);
}

cli_status cli_report(const rf_error *err) {
    cli_say("error: %s", err->text);
    return err->code == RF_BAD_INPUT ? CLI_BAD_INPUT : CLI_FAILED;
}

cli_status cli_misuse(const cli_args *args, const char *problem) {
    cli_say("error: %s; usage: refold %s %s", problem, args->command->name, args->command->usage);
    return CLI_BAD_INPUT;
}

cli_status cli_flush(cli_status status) {
    int failure = fflush(stdout) == 0 ? 0 : errno;
    if (!ferror(stdout))
        return status;
    // A reader that has had enough, such as `head`, needs no telling.
    struct pollfd out = {.fd = STDOUT_FILENO};
    if (poll(&out, 1, 0) <= 0 || !(out.revents & POLLERR))
        cli_say("error: cannot write to standard output: %s",
                failure ? strerror(failure) : "it is closed or full");
    return status == CLI_DONE || status == CLI_CHANGES ? CLI_FAILED : status;
}

const char *cli_did_you_mean(rf_arena *arena, const char *word, const rf_value *candidates,
                             const char *otherwise) {
    const char *close = rf_suggest(word, candidates);
    return close ? rf_format(arena, "did you mean %s?", close) : otherwise;
}

const char *cli_counted(rf_arena *arena, size_t count, const char *noun) {
    return rf_format(arena, "%zu %s%s", count, noun, count == 1 ? "" : "s");
}

const char *cli_age(rf_arena *arena, int64_t duration) {
    static const struct {
        char name;
        int64_t size;
    } units[] = {{'d', 24 * RF_HOUR}, {'h', RF_HOUR}, {'m', RF_MINUTE}, {'s', RF_SECOND}};
    duration = duration < 0 ? 0 : duration;
    size_t at = 0, last = RF_COUNT(units) - 1;
    while (at < last && duration < 2 * units[at].size)
        at++;
    int64_t whole = duration / units[at].size;
    int64_t rest = at < last && whole < 10 ? duration % units[at].size / units[at + 1].size : 0;
    if (!rest)
        return rf_format(arena, "%" PRId64 "%c", whole, units[at].name);
    return rf_format(arena, "%" PRId64 "%c%" PRId64 "%c", whole, units[at].name, rest,
                     units[at + 1].name);
}

const char *cli_joined(rf_arena *arena, const rf_value *list, const char *between) {
    rf_buf text = {.arena = arena};
    RF_EACH(item, list) {
        rf_buf_format(&text, "%s%s", text.size ? between : "", rf_text_of(arena, item->value));
    }
    return rf_buf_text(&text);
}
