// The unit-test harness's checks, and the main function that runs the tests.
#include "test/support/check.h"

#include <inttypes.h>
#include <setjmp.h>
#include <stdio.h>
#include <string.h>

enum { MOST_TESTS = 512 };

static struct {
    const char *name;
    check_fn *run;
} tests[MOST_TESTS];
static size_t test_count;
static jmp_buf on_failure;
static rf_arena test_arena;

void check_register(const char *name, check_fn *run) {
    tests[test_count].name = name;
    tests[test_count++].run = run;
}

void check_fail(const char *file, int line, const char *what) {
    printf("%s:%d: %s\n", file, line, what);
    longjmp(on_failure, 1);
}

void check_int(const char *file, int line, int64_t got, int64_t want) {
    if (got != want)
        check_fail(file, line, rf_format(&test_arena, "got %" PRId64 ", want %" PRId64, got, want));
}

void check_str(const char *file, int line, const char *got, const char *want) {
    if (!got != !want || !rf_eq(got, want))
        check_fail(
            file, line,
            rf_format(&test_arena, "got\n%s\nwant\n%s", got ? got : "NULL", want ? want : "NULL"));
}

void check_has(const char *file, int line, const char *text, const char *part) {
    if (!text || !strstr(text, part))
        check_fail(file, line,
                   rf_format(&test_arena, "\"%s\" lacks \"%s\"", text ? text : "NULL", part));
}

const rf_value *json(rf_arena *arena, const char *text) {
    char *quoted = rf_strdup(arena, text);
    for (char *c = quoted; (c = strchr(c, '\'')); c++)
        *c = '"';
    const rf_value *value = rf_json_read(arena, quoted);
    if (!value)
        check_fail(__FILE__, __LINE__, rf_format(arena, "bad JSON in a test: %s", text));
    return value;
}

static bool passes(check_fn *run) {
    if (setjmp(on_failure))
        return false;
    run(&test_arena);
    return true;
}

static bool named(const char *name, int argc, char **argv) {
    for (int i = 1; i < argc; i++)
        if (rf_eq(argv[i], name))
            return true;
    return false;
}

int main(int argc, char **argv) {
    int failed = 0, ran = 0;
    (void)setvbuf(stdout, NULL, _IOLBF, 0);
    for (size_t i = 0; i < test_count; i++) {
        if (named("--list", argc, argv)) {
            puts(tests[i].name);
        } else if (argc == 1 || named(tests[i].name, argc, argv)) {
            bool ok = passes(tests[i].run);
            rf_arena_free(&test_arena);
            printf("%s %s\n", ok ? "ok" : "FAIL", tests[i].name);
            failed += !ok;
        } else {
            continue;
        }
        ran++;
    }
    return failed || !ran;
}
