// Runs trace files, and compares or rewrites the output that each block expects.
#include "test/traces/runner/runner.h"

#include "refold/yaml.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define SEPARATOR "----"

static const char usage[] = "usage: trace [--rewrite] FILE...\n"
                            "\n"
                            "  --rewrite  replace what each file expects with what happens\n";

static const struct {
    const char *name;
    command_handler *run;
} commands[] = {
    {"apply", apply_manifest},
    {"adopt", apply_manifest},
    {"compose", apply_composition},
    {"admitted", apply_unchecked},
    {"delete", request_for_each},
    {"prune", request_for_each},
    {"approve", request_for_each},
    {"run", run_steps},
    {"converge", converge},
    {"wait", pass_time},
    {"sweep", sweep},
    {"reply", script_reply},
    {"land", land_late_call},
    {"outside", change_cloud},
    {"cloud", print_cloud},
    {"status", print_status},
};

static bool run_line(runner *r, const char *line, rf_error *err) {
    command c = {0};
    size_t length = strcspn(line, "{"), count = 0;
    char *rest = rf_strndup(sim.arena, line, length);
    for (const char *word; count < MOST_WORDS && (word = strtok_r(rest, " ", &rest));)
        c.words[count++] = word;
    if (line[length] &&
        !(c.fields = rf_yaml_parse(sim.arena, "its fields", rf_bytes_of(line + length), err)))
        return false;
    for (size_t i = 0; i < RF_COUNT(commands); i++)
        if (rf_eq(c.words[0], commands[i].name))
            return commands[i].run(r, &c, err);
    return rf_fail(err, RF_BAD_INPUT, "there is no such command");
}

// Gives the file as it should be: its own comments and commands, and after each separator the
// output of the commands since the last one. A blank line ends the expected output.
static const char *run_text(runner *r, char *text, rf_error *err) {
    rf_buf file = {.arena = sim.arena};
    bool in_output = false;
    int number = 1;
    for (const char *line; text && *text && (line = strsep(&text, "\n")); number++) {
        in_output &= *line != '\0';
        if (in_output)
            continue;
        rf_buf_format(&file, "%s\n", line);
        in_output = rf_eq(line, SEPARATOR);
        if (in_output) {
            rf_buf_str(&file, rf_buf_text(&r->output));
            r->output = (rf_buf){.arena = sim.arena};
        } else if (*line && *line != '#' && !run_line(r, line, err)) {
            rf_wrap(err, "line %d", number);
            return NULL;
        }
    }
    if (!r->output.size)
        return rf_buf_text(&file);
    rf_fail(err, RF_BAD_INPUT, "the last commands need a line " SEPARATOR " after them");
    return NULL;
}

static const char *run_in_new_world(rf_arena *arena, const char *text, rf_error *err) {
    runner r = {.catalog = sim_catalog(err), .output.arena = arena, .quiet = true};
    if (!r.catalog)
        return NULL;
    sim = (sim_world){.arena = arena, .now = RF_HOUR, .state = rf_state_new(1)};
    sim.setup.codec = rf_codec_new(err);
    for (size_t i = 0; i < SIM_KINDS; i++)
        sim.setup.kinds[i] = rf_catalog_at(r.catalog, i);
    r.graph = rf_graph_new(sim.state, r.catalog);
    record(&r, &(rf_event){RF_CREATED, .created = {SIM_LOG_ID, 1, RF_FORMAT_VERSION}});
    r.quiet = false;
    const char *result = run_text(&r, rf_strdup(arena, text), err);
    rf_map_free(&r.reconciles);
    rf_graph_free(r.graph);
    rf_state_free(sim.state);
    rf_codec_free(sim.setup.codec);
    rf_map_free(&sim.parsed);
    sim.arena = NULL;
    rf_catalog_free(r.catalog);
    return result;
}

static const char *read_file(rf_arena *arena, const char *path, rf_error *err) {
    FILE *file = fopen(path, "r");
    char *text = NULL;
    size_t size = 0;
    const char *copy =
        file && getdelim(&text, &size, '\0', file) > 0 ? rf_strdup(arena, text) : NULL;
    free(text);
    if (file)
        (void)fclose(file);
    if (!copy)
        rf_fail(err, RF_BAD_INPUT, "it is empty, or can't be read");
    return copy;
}

static bool write_file(const char *path, const char *text, rf_error *err) {
    FILE *file = fopen(path, "w");
    bool written = file && fputs(text, file) >= 0;
    return (file && fclose(file) == 0 && written) || rf_fail(err, RF_FATAL, "it can't be written");
}

static bool compare(const char *expected, const char *actual, rf_error *err) {
    for (int number = 1; *expected || *actual; number++) {
        int wanted = (int)strcspn(expected, "\n"), got = (int)strcspn(actual, "\n");
        if (wanted != got || memcmp(expected, actual, (size_t)got) != 0)
            return rf_fail(err, RF_BAD_INPUT, "line %d\n  expected: %.*s\n       got: %.*s", number,
                           wanted, expected, got, actual);
        expected += wanted + (expected[wanted] != '\0');
        actual += got + (actual[got] != '\0');
    }
    return true;
}

static bool run_file(const char *path, bool rewrite, rf_error *err) {
    RF_SCRATCH(arena);
    const char *expected = read_file(&arena, path, err);
    const char *actual = expected ? run_in_new_world(&arena, expected, err) : NULL;
    return actual && (rewrite ? write_file(path, actual, err) : compare(expected, actual, err));
}

int main(int argc, char **argv) {
    bool rewrite = rf_eq(argv[1], "--rewrite");
    if (argc < 2 + rewrite || argv[1 + rewrite][0] == '-') {
        (void)fputs(usage, stderr);
        return 2;
    }
    int failures = 0;
    for (int i = 1 + rewrite; i < argc; i++) {
        rf_error err;
        if (run_file(argv[i], rewrite, &err))
            continue;
        (void)fprintf(stderr, "%s: %s\n", argv[i], err.text);
        failures++;
    }
    return failures > 0;
}
