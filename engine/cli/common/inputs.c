// Finds and reads the files that -f and -R name. engine/manifest/inputs.c turns them into
// manifests.
#include "engine/cli/common/inputs.h"

#include "engine/base/phrases.h"
#include "engine/cli/common/flags.h"
#include "engine/cli/common/output.h"
#include "engine/cli/common/setup.h"
#include "engine/manifest/inputs.h"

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
    const cli_args *args;
    rf_inputs *inputs;
    const char *top; // the folder that -f named; NULL in unread_manifests
} folder_walk;

static void read_stream(const folder_walk *walk, const char *path, FILE *stream) {
    rf_arena *arena = walk->args->arena;
    rf_buf text = {.arena = arena};
    char block[65536];
    while (!feof(stream)) {
        size_t size = fread(block, 1, sizeof block, stream);
        if (ferror(stream)) {
            rf_inputs_add_problem(walk->inputs, path, strerror(errno));
            return;
        }
        if (text.size + size > (size_t)LARGEST_INPUT_MIB << 20) {
            rf_inputs_add_problem(
                walk->inputs, path,
                rf_format(arena, "larger than %d MiB; split it", LARGEST_INPUT_MIB));
            return;
        }
        rf_buf_add(&text, block, size);
    }
    rf_inputs_add(walk->inputs, path, (rf_bytes){rf_buf_text(&text), text.size});
}

static void read_file(const folder_walk *walk, const char *path) {
    FILE *stream = fopen(path, "re");
    if (!stream) {
        rf_inputs_add_problem(walk->inputs, path, strerror(errno));
        return;
    }
    read_stream(walk, path, stream);
    (void)fclose(stream);
}

static bool is_folder(const char *path) {
    struct stat info;
    return !rf_eq(path, "-") && stat(path, &info) == 0 && S_ISDIR(info.st_mode);
}

// Whether the path links to a folder outside `top`, or to something that is missing and might be
// such a folder.
static bool links_to_unread_folder(const char *top, const char *path) {
    char inside[PATH_MAX], target[PATH_MAX];
    if (!realpath(path, target) || !realpath(top, inside))
        return true;
    size_t size = strlen(inside);
    return is_folder(path) &&
           !(rf_starts(target, inside) && (!target[size] || target[size] == '/'));
}

// Whether some -f names the same file or folder as the path.
static bool is_given(const cli_args *args, const char *path) {
    struct stat linked, given;
    RF_EACH(each, stat(path, &linked) == 0 ? args->texts[FLAG_FILENAME] : NULL)
        if (stat(rf_str(each->value), &given) == 0 && given.st_dev == linked.st_dev &&
            given.st_ino == linked.st_ino)
            return true;
    return false;
}

static void read_folder(const folder_walk *walk, const char *folder, bool deep);

// A link to a folder is not followed. With --prune that is an error, since the resources in the
// folder would be deleted.
static void skip_link(const folder_walk *walk, const char *path) {
    if (!walk->top) // unread_manifests follows one link, though none beyond it
        read_folder(&(folder_walk){walk->args, walk->inputs, .top = path}, path, true);
    else if (links_to_unread_folder(walk->top, path) && !is_given(walk->args, path))
        rf_inputs_add_problem(
            walk->inputs, path,
            "a linked folder isn't read, so --prune would delete what is in it; give it "
            "with another -f, or remove the link");
}

// Links to folders aren't followed, so a cycle of links can't make the walk endless.
static void read_folder(const folder_walk *walk, const char *folder, bool deep) {
    rf_arena *arena = walk->args->arena;
    struct dirent **entries = NULL;
    int count = scandir(folder, &entries, NULL, alphasort);
    if (count < 0)
        rf_inputs_add_problem(walk->inputs, folder, strerror(errno));
    for (int i = 0; i < count; i++) {
        const char *name = entries[i]->d_name;
        const char *path =
            rf_format(arena, "%s%s%s", folder, rf_ends(folder, "/") ? "" : "/", name);
        struct stat info;
        bool found = lstat(path, &info) == 0;
        if (found && S_ISDIR(info.st_mode)) {
            if (deep && !rf_eq(name, ".") && !rf_eq(name, ".."))
                read_folder(walk, path, deep);
        } else if (rf_ends(name, ".yaml") || rf_ends(name, ".yml") || rf_ends(name, ".json")) {
            read_file(walk, path);
        } else if (found && S_ISLNK(info.st_mode) && cli_on(walk->args, FLAG_PRUNE)) {
            skip_link(walk, path);
        }
        free(entries[i]);
    }
    free(entries);
}

static rf_inputs new_inputs(const cli_args *args, rf_reading reading, rf_manifests *set) {
    return rf_inputs_new(set, args->arena, args->catalog, reading, cli_text(args, FLAG_NAMESPACE));
}

// The manifests that -R would have found in the folders that -f names, as far as they can be read.
// Empty if -R was given.
static rf_manifests unread_manifests(const void *context) {
    const cli_args *args = ((const cli_apply_inputs *)context)->args;
    rf_manifests set;
    rf_inputs inputs = new_inputs(args, RF_READ_NAMES, &set);
    set.defers = false; // there is no second reading
    RF_EACH(path, cli_on(args, FLAG_RECURSIVE) ? NULL : args->texts[FLAG_FILENAME]) {
        if (is_folder(rf_str(path->value)))
            read_folder(&(folder_walk){args, .inputs = &inputs}, rf_str(path->value), true);
    }
    return set;
}

static void read_input(const folder_walk *walk, const char *path) {

    if (rf_eq(path, "-"))
        read_stream(walk, "<stdin>", stdin);
    else if (is_folder(path))
        read_folder(walk, path, cli_on(walk->args, FLAG_RECURSIVE));
    else
        read_file(walk, path);
}

static void report_problems(const rf_manifests *set) {
    size_t count = rf_count(set->problems);
    for (size_t i = 0; i < count && i < MOST_PROBLEMS_SHOWN; i++)
        cli_say("%s", rf_str(rf_item(set->problems, i)));
    if (count > MOST_PROBLEMS_SHOWN)
        cli_say("and %s", rf_counted(set->arena, count - MOST_PROBLEMS_SHOWN, "more problem"));
}

static size_t documents_and_problems(const rf_manifests *set) {
    return set->count + set->deferred + set->packages + rf_count(set->problems);
}

static bool read_all(const cli_args *args, rf_inputs inputs) {
    const rf_manifests *set = inputs.set;
    if (!args->texts[FLAG_FILENAME]) {
        cli_misuse(args, "no manifests given");
        return false;
    }
    RF_EACH(path, args->texts[FLAG_FILENAME]) {
        size_t before = documents_and_problems(set);
        read_input(&(folder_walk){args, &inputs, .top = rf_str(path->value)}, rf_str(path->value));
        // An empty input may mean that its generator, such as `helm template`, failed.
        if (cli_on(args, FLAG_PRUNE) && documents_and_problems(set) == before)
            rf_inputs_add_problem(
                &inputs, rf_eq(rf_str(path->value), "-") ? "<stdin>" : rf_str(path->value),
                "no manifests found, and --prune refuses an empty input; check what made it");
    }
    if (!rf_inputs_finish(&inputs, cli_kind_learner(args))) {
        report_problems(set);
        return false;
    }
    RF_EACH(warning, set->warnings)
        cli_warning("%s", rf_str(warning->value));
    if (set->count || set->packages)
        return true;
    if (!is_folder(cli_text(args, FLAG_FILENAME)))
        cli_error("no manifests found");
    else
        cli_error("no manifests found; a folder gives its .yaml, .yml and .json files%s",
                  cli_on(args, FLAG_RECURSIVE) ? "" : ", and -R goes deeper");
    return false;
}

bool cli_read_inputs(const cli_args *args, rf_reading reading, rf_manifests *set) {
    return read_all(args, new_inputs(args, reading, set));
}

static rf_stored load_stored(const void *context) {
    const cli_args *args = context;
    return (rf_stored){cli_stored_instances(args), .keys = args->keys};
}

static bool read_edits(const cli_args *args, rf_manifests *set) {
    rf_inputs inputs = new_inputs(args, RF_READ_WHOLE, set);
    inputs.load_stored = load_stored;
    inputs.context = args;
    return read_all(args, inputs);
}

static const char *prune_misuse(const cli_args *args) {
    const char *selector = cli_text(args, FLAG_SELECTOR);
    if (!cli_on(args, FLAG_PRUNE))
        return selector ? "-l says what to prune, so it needs --prune" : NULL;
    if (!selector || !selector[strspn(selector, " \t\r\n")])
        return "--prune needs -l SELECTOR, to say which resources these manifests stand for";
    if (rf_count(args->texts[FLAG_SELECTOR]) > 1)
        return "--prune takes one -l; join selectors with commas";
    return cli_on(args, FLAG_NO_WAIT) ? "--prune waits for what is applied, so drop --no-wait"
                                      : NULL;
}

static bool selects(const void *context, const rf_value *labels) {
    return rf_selector_matches(((const cli_apply_inputs *)context)->selector, labels);
}

static bool read_to_prune(const cli_args *args, cli_apply_inputs *inputs) {
    rf_error err;
    inputs->selector = rf_selector_parse(args->arena, cli_text(args, FLAG_SELECTOR), &err);
    if (!inputs->selector) {
        cli_report(&err);
        return false;
    }
    if (!read_edits(args, &inputs->set))
        return false;
    rf_prune prune = {&inputs->set, selects, unread_manifests, .context = inputs};
    inputs->prune = rf_memdup(args->arena, &prune, sizeof prune);
    if (rf_prune_matches_applied(&prune))
        return true;
    cli_error("no given manifest matches -l %s, so --prune would delete all that does; "
              "correct -f or -l, or use `refold delete`",
              cli_text(args, FLAG_SELECTOR));
    return false;
}

bool cli_read_apply_inputs(const cli_args *args, cli_apply_inputs *inputs) {
    *inputs = (cli_apply_inputs){.args = args};
    const char *misuse = prune_misuse(args);
    if (misuse) {
        cli_misuse(args, misuse);
        return false;
    }
    return cli_on(args, FLAG_PRUNE) ? read_to_prune(args, inputs) : read_edits(args, &inputs->set);
}
