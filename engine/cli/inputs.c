#include "engine/cli/inputs.h"

#include "engine/cli/definitions.h"
#include "engine/cli/flags.h"
#include "engine/cli/namespace.h"
#include "engine/cli/output.h"
#include "engine/spec/isolation.h"
#include "refold/event.h"
#include "refold/manifest.h"

#include <dirent.h>
#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#define LARGEST_INPUT_MIB 256
#define MOST_PROBLEMS_SHOWN 100

typedef struct {
    const char *path;
    rf_bytes text;
} input;

// Gathers the texts, so that they can be read again when more kinds are known.
typedef struct {
    const cli_args *args;
    rf_manifests *set;
    rf_buf inputs;
    const char *top; // the folder that -f named; NULL for cli_names_below
    bool incomplete; // some input is missing from them
} gathering;

static void add_problem(gathering *g, const char *path, const char *cause) {
    rf_manifests *set = g->set;
    g->incomplete = true;
    if (!set->problems)
        set->problems = rf_list(set->arena);
    rf_push(set->arena, set->problems,
            rf_string(set->arena, rf_format(set->arena, "%s: %s", path, cause)));
}

static void read_stream(gathering *g, const char *path, FILE *stream) {
    rf_manifests *set = g->set;
    rf_buf text = {.arena = set->arena};
    char block[65536];
    while (!feof(stream)) {
        size_t size = fread(block, 1, sizeof block, stream);
        if (ferror(stream)) {
            add_problem(g, path, strerror(errno));
            return;
        }
        if (text.size + size > (size_t)LARGEST_INPUT_MIB << 20) {
            add_problem(g, path,
                        rf_format(set->arena, "larger than %d MiB; split it", LARGEST_INPUT_MIB));
            return;
        }
        rf_buf_add(&text, block, size);
    }
    input one = {path, {rf_buf_text(&text), text.size}};
    rf_buf_add(&g->inputs, &one, sizeof one);
    cli_read_in_namespace(set, path, one.text, cli_text(g->args, FLAG_NAMESPACE));
}

static void read_file(gathering *g, const char *path) {
    FILE *stream = fopen(path, "re");
    if (!stream) {
        add_problem(g, path, strerror(errno));
        return;
    }
    read_stream(g, path, stream);
    (void)fclose(stream);
}

static bool is_folder(const char *path) {
    struct stat info;
    return !rf_eq(path, "-") && stat(path, &info) == 0 && S_ISDIR(info.st_mode);
}

// Whether it links to a folder outside `top`, or to something that is missing and may be one.
static bool links_to_unread_folder(const char *top, const char *path) {
    char inside[PATH_MAX], target[PATH_MAX];
    if (!realpath(path, target) || !realpath(top, inside))
        return true;
    size_t size = strlen(inside);
    return is_folder(path) &&
           !(rf_starts(target, inside) && (!target[size] || target[size] == '/'));
}

static bool is_given(const cli_args *args, const char *path) {
    struct stat linked, given;
    RF_EACH(each, stat(path, &linked) == 0 ? args->texts[FLAG_FILENAME] : NULL)
        if (stat(rf_str(each->value), &given) == 0 && given.st_dev == linked.st_dev &&
            given.st_ino == linked.st_ino)
            return true;
    return false;
}

static void read_folder(gathering *g, const char *folder, bool deep);

static void skip_link(gathering *g, const char *path) {
    if (!g->top) // cli_names_below follows one link, though none beyond it
        read_folder(&(gathering){g->args, g->set, .inputs.arena = g->args->arena, .top = path},
                    path, true);
    else if (links_to_unread_folder(g->top, path) && !is_given(g->args, path))
        add_problem(g, path,
                    "a linked folder isn't read, so --prune would delete what is in it; give it "
                    "with another -f, or remove the link");
}

// Links to folders aren't followed, so the walk ends.
static void read_folder(gathering *g, const char *folder, bool deep) {
    rf_manifests *set = g->set;
    struct dirent **entries = NULL;
    int count = scandir(folder, &entries, NULL, alphasort);
    if (count < 0)
        add_problem(g, folder, strerror(errno));
    for (int i = 0; i < count; i++) {
        const char *name = entries[i]->d_name;
        const char *path =
            rf_format(set->arena, "%s%s%s", folder, rf_ends(folder, "/") ? "" : "/", name);
        struct stat info;
        bool found = lstat(path, &info) == 0;
        if (found && S_ISDIR(info.st_mode)) {
            if (deep && !rf_eq(name, ".") && !rf_eq(name, ".."))
                read_folder(g, path, deep);
        } else if (rf_ends(name, ".yaml") || rf_ends(name, ".yml") || rf_ends(name, ".json")) {
            read_file(g, path);
        } else if (found && S_ISLNK(info.st_mode) && cli_on(g->args, FLAG_PRUNE)) {
            skip_link(g, path);
        }
        free(entries[i]);
    }
    free(entries);
}

rf_manifests cli_names_below(const cli_args *args) {
    rf_manifests set = {.arena = args->arena, .catalog = args->catalog, .reading = RF_READ_NAMES};
    RF_EACH(path, cli_on(args, FLAG_RECURSIVE) ? NULL : args->texts[FLAG_FILENAME]) {
        if (is_folder(rf_str(path->value)))
            read_folder(&(gathering){args, &set, .inputs.arena = args->arena}, rf_str(path->value),
                        true);
    }
    return set;
}

static void read_input(gathering *g, const char *path) {
    g->top = path;
    if (rf_eq(path, "-"))
        read_stream(g, "<stdin>", stdin);
    else if (is_folder(path))
        read_folder(g, path, cli_on(g->args, FLAG_RECURSIVE));
    else
        read_file(g, path);
}

static void report_problems(const rf_manifests *set) {
    size_t count = rf_count(set->problems);
    for (size_t i = 0; i < count && i < MOST_PROBLEMS_SHOWN; i++)
        cli_say("%s", rf_str(rf_item(set->problems, i)));
    if (count > MOST_PROBLEMS_SHOWN)
        cli_say("and %s", cli_counted(set->arena, count - MOST_PROBLEMS_SHOWN, "more problem"));
}

static bool is_xrd(const rf_manifest *manifest) {
    return rf_eq(manifest->kind->id, RF_XRD_ID);
}

// Whether there are any.
static bool define_kinds(const cli_args *args, const rf_manifests *set) {
    bool any = false;
    for (size_t i = 0; i < set->count; i++) {
        if (is_xrd(&set->manifests[i]))
            rf_catalog_define(args->catalog, set->manifests[i].key, set->manifests[i].json,
                              RF_NONE);
        any |= is_xrd(&set->manifests[i]);
    }
    return any;
}

static void read_again(const gathering *g, bool defers) {
    const input *inputs = (const void *)g->inputs.data;
    *g->set = (rf_manifests){g->set->arena, g->set->catalog, g->set->reading, .defers = defers,
                             .refused_groups = g->set->refused_groups};
    for (size_t i = 0; i < g->inputs.size / sizeof *inputs; i++)
        cli_read_in_namespace(g->set, inputs[i].path, inputs[i].text,
                              cli_text(g->args, FLAG_NAMESPACE));
}

// A claim may come before its XRD, or without it. The inputs' own XRDs win over the log's.
static void read_deferred(const gathering *g) {
    if (!g->set->deferred || g->incomplete)
        return;
    if (define_kinds(g->args, g->set))
        read_again(g, true);
    if (!g->set->deferred)
        return;
    cli_learn_kinds(g->args);
    define_kinds(g->args, g->set);
    read_again(g, false);
}

// Admission takes them in order, and must know a kind before it meets one.
static void put_xrds_first(rf_manifests *set) {
    size_t next = 0;
    for (size_t i = 0; i < set->count; i++) {
        rf_manifest one = set->manifests[i];
        if (!is_xrd(&one))
            continue;
        memmove(set->manifests + next + 1, set->manifests + next, (i - next) * sizeof one);
        set->manifests[next++] = one;
    }
}

// Admission does the same. It comes last here, since -n may have moved a manifest.
static void check_namespaces(gathering *g) {
    const rf_manifests *set = g->set;
    for (const rf_manifest *each = set->manifests; each < set->manifests + set->count; each++) {
        RF_SCRATCH(scratch);
        const char *foreign = rf_foreign_secret(&scratch, each->kind, each->value);
        if (foreign)
            add_problem(g, rf_format(&scratch, "%s:%d", each->file, each->line), foreign);
    }
}

static size_t tally(const rf_manifests *set) {
    return set->count + set->deferred + rf_count(set->problems);
}

bool cli_read_inputs(const cli_args *args, rf_reading reading, rf_manifests *set) {
    *set = (rf_manifests){args->arena, args->catalog, reading, .defers = true};
    gathering g = {args, set, .inputs.arena = args->arena};
    if (!args->texts[FLAG_FILENAME]) {
        cli_misuse(args, "no manifests given");
        return false;
    }
    RF_EACH(path, args->texts[FLAG_FILENAME]) {
        size_t before = tally(set);
        read_input(&g, rf_str(path->value));
        // The command that was to write it may have failed.
        if (cli_on(args, FLAG_PRUNE) && tally(set) == before)
            add_problem(
                &g, rf_eq(rf_str(path->value), "-") ? "<stdin>" : rf_str(path->value),
                "no manifests found, and --prune refuses an empty input; check what made it");
    }
    read_deferred(&g);
    put_xrds_first(set);
    check_namespaces(&g);
    if (!rf_manifests_finish(set) || rf_count(set->problems)) {
        report_problems(set);
        return false;
    }
    RF_EACH(warning, set->warnings)
        cli_say("warning: %s", rf_str(warning->value));
    if (!set->count && !is_folder(cli_text(args, FLAG_FILENAME)))
        cli_say("error: no manifests found");
    else if (!set->count)
        cli_say("error: no manifests found; a folder gives its .yaml, .yml and .json files%s",
                cli_on(args, FLAG_RECURSIVE) ? "" : ", and -R goes deeper");
    return set->count > 0;
}
