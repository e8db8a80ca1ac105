// Writes lines for people, as text or as JSON.
#include "engine/cli/common/output.h"

#include "engine/base/phrases.h"
#include "engine/runtime/system.h"

#include <errno.h>
#include <poll.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

static bool says_json;

void cli_use_json(void) {
    says_json = true;
}

// The level comes from the prefix that the line has as text: "error: ", "warning: " or none.
static void write_json(int64_t time, const char *line, const rf_value *fields) {
    RF_SCRATCH(scratch);
    bool error = rf_starts(line, "error: "), warning = rf_starts(line, "warning: ");
    const char *level = warning ? "warning" : "info";
    rf_value *entry = fields ? rf_edit(&scratch, fields) : rf_object(&scratch);
    rf_set_str(&scratch, entry, "time", rf_time_text(&scratch, time, true));
    rf_set_str(&scratch, entry, "level", error ? "error" : level);
    rf_set_str(&scratch, entry, "message",
               rf_safe_line(&scratch, error || warning ? strchr(line, ' ') + 1 : line));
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
    char line[2 * RF_LONGEST_LINE];
    (void)vsnprintf(line, sizeof line, format, args);
    if (says_json && to == stderr)
        write_json(rf_clock_now(), line, NULL);
    else
        (void)fprintf(to, "%s\n", rf_safe_line(&scratch, line));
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
    (void)fflush(stdout); // keeps the order when stdout and stderr go to one place
    write_line(stderr, format, args);
    va_end(args);
}

void cli_warn(const char *line) {
    cli_say("warning: %s", line);
}

void cli_inform(const char *line) {
    cli_say("%s", line);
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
    // Stay silent if the reader of a pipe closed it on purpose, as `head` does.
    struct pollfd out = {.fd = STDOUT_FILENO};
    if (poll(&out, 1, 0) <= 0 || !(out.revents & POLLERR))
        cli_say("error: cannot write to standard output: %s",
                failure ? strerror(failure) : "it is closed or full");
    return status == CLI_DONE || status == CLI_CHANGES ? CLI_FAILED : status;
}
