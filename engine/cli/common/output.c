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

typedef enum { INFO, WARNING, ERROR } line_level;

static const struct {
    const char *name;   // in JSON
    const char *prefix; // in text
} levels[] = {
    [INFO] = {"info", ""}, [WARNING] = {"warning", "warning: "}, [ERROR] = {"error", "error: "}};

static bool says_json;

void cli_use_json(void) {
    says_json = true;
}

static void write_json(int64_t time, line_level level, const char *line, const rf_value *fields) {
    RF_SCRATCH(scratch);
    rf_value *entry = fields ? rf_edit(&scratch, fields) : rf_object(&scratch);
    rf_set_str(&scratch, entry, "time", rf_time_text(&scratch, time, true));
    rf_set_str(&scratch, entry, "level", levels[level].name);
    rf_set_str(&scratch, entry, "message", rf_safe_line(&scratch, line));
    (void)fprintf(stderr, "%s\n", rf_json_line(&scratch, entry));
}

static void log_line(int64_t time, line_level level, const char *line, const rf_value *fields) {
    RF_SCRATCH(scratch);
    if (says_json)
        write_json(time, level, line, fields);
    else
        cli_say("%s %s%s", rf_time_text(&scratch, time, true), levels[level].prefix, line);
}

void cli_log(int64_t time, const char *subject, const char *words, const rf_value *fields) {
    RF_SCRATCH(scratch);
    log_line(time, INFO, rf_blank(subject) ? words : rf_format(&scratch, "%s: %s", subject, words),
             fields);
}

void cli_log_warning(int64_t time, const char *line) {
    log_line(time, WARNING, line, NULL);
}

__attribute__((format(printf, 3, 0))) static void write_line(FILE *to, line_level level,
                                                             const char *format, va_list args) {
    RF_SCRATCH(scratch);
    char line[2 * RF_LONGEST_LINE];
    size_t start = (size_t)snprintf(line, sizeof line, "%s", levels[level].prefix);
    (void)vsnprintf(line + start, sizeof line - start, format, args);
    if (to == stderr)
        (void)fflush(stdout); // keeps the order when stdout and stderr go to one place
    if (says_json && to == stderr)
        write_json(rf_clock_now(), level, line + start, NULL);
    else
        (void)fprintf(to, "%s\n", rf_safe_line(&scratch, line));
}

void cli_result(const char *format, ...) {
    va_list args;
    va_start(args, format);
    write_line(stdout, INFO, format, args);
    va_end(args);
}

void cli_say(const char *format, ...) {
    va_list args;
    va_start(args, format);
    write_line(stderr, INFO, format, args);
    va_end(args);
}

void cli_warning(const char *format, ...) {
    va_list args;
    va_start(args, format);
    write_line(stderr, WARNING, format, args);
    va_end(args);
}

void cli_error(const char *format, ...) {
    va_list args;
    va_start(args, format);
    write_line(stderr, ERROR, format, args);
    va_end(args);
}

void cli_warn(const char *line) {
    cli_warning("%s", line);
}

void cli_inform(const char *line) {
    cli_say("%s", line);
}

cli_status cli_report(const rf_error *err) {
    cli_error("%s", err->text);
    return err->code == RF_BAD_INPUT ? CLI_BAD_INPUT : CLI_FAILED;
}

cli_status cli_misuse(const cli_args *args, const char *problem) {
    cli_error("%s; usage: refold %s %s", problem, args->command->name, args->command->usage);
    return CLI_BAD_INPUT;
}

cli_status cli_flush(cli_status status) {
    int failure = fflush(stdout) == 0 ? 0 : errno;
    if (!ferror(stdout))
        return status;
    // Stay silent if the reader of a pipe closed it on purpose, as `head` does.
    struct pollfd out = {.fd = STDOUT_FILENO};
    if (poll(&out, 1, 0) <= 0 || !(out.revents & POLLERR))
        cli_error("cannot write to standard output: %s",
                  failure ? strerror(failure) : "it is closed or full");
    return status == CLI_DONE || status == CLI_CHANGES ? CLI_FAILED : status;
}

void cli_print_policies(const rf_value *documents) {
    RF_EACH(document, documents)
        (void)puts(rf_str(document->value));
    if (rf_count(documents) > 1)
        cli_warning("one policy would be too large, so these are %zu; attach them all",
                    rf_count(documents));
}
