// `refold get -o manifest`: prints manifests as they were applied, ready to be applied again.
#include "engine/cli/rollback/manifests.h"

#include "engine/base/phrases.h"
#include "engine/cli/common/flags.h"
#include "engine/cli/common/output.h"
#include "engine/cli/common/search.h"
#include "engine/cli/common/setup.h"
#include "engine/harm/reviewed.h"
#include "engine/rollback/applied.h"
#include "engine/spec/label.h"
#include "refold/yaml.h"

#include <stdio.h>

// Why the resource has no manifest to print, or NULL.
static const char *why_left_out(rf_arena *arena, const cli_args *args, const rf_state *state,
                                const rf_resource *resource) {
    const char *manifest = rf_standing_manifest(resource);
    if (!manifest)
        return "is being deleted, which applying its manifest would call off";
    if (rf_is_plan(resource->key))
        return "is a saved plan, which runs only once";
    const char *parent = rf_composer_of(arena, args->catalog, state, manifest);
    return parent ? rf_format(arena, "is part of %s, so nobody applied it; -o yaml shows it",
                              rf_distinct_label(arena, args->catalog, state, parent))
                  : NULL;
}

// Whoever saves the output as a backup must not miss a namespace unawares.
static void note_other_namespaces(const cli_args *args, const rf_search *search,
                                  const rf_state *state) {
    if (search->named || search->all_namespaces || args->texts[FLAG_NAMESPACE])
        return;
    rf_search everywhere = *search;
    everywhere.all_namespaces = true;
    size_t count = 0;
    for (size_t i = 0; i < state->resource_count; i++) {
        RF_SCRATCH(scratch);
        const rf_resource *each = state->resources[i];
        count += !rf_search_may_match(search, each->key) &&
                 rf_search_may_match(&everywhere, each->key) &&
                 rf_search_matches_labels(search, each) &&
                 !why_left_out(&scratch, args, state, each);
    }
    if (count)
        cli_warning("this leaves out %s of other namespaces; -A prints all",
                    rf_counted(args->arena, count, "manifest"));
}

static cli_status print_manifests(const cli_args *args, rf_runtime *runtime, void *context) {
    const rf_search *search = context;
    const rf_state *state = runtime->state;
    rf_matches found;
    rf_error err;
    if (!rf_search_run(search, state, &found, &err))
        return cli_report(&err);
    cli_status status = CLI_DONE;
    size_t printed = 0;
    for (size_t i = 0; i < found.count; i++) {
        RF_SCRATCH(scratch);
        const rf_resource *resource = found.resources[i];
        const char *why = why_left_out(&scratch, args, state, resource);
        if (!why) {
            printf("%s%s", printed++ ? "---\n" : "",
                   rf_yaml(&scratch, rf_json_read(&scratch, rf_standing_manifest(resource))));
        } else if (search->named) {
            cli_error("%s %s", rf_distinct_label(&scratch, args->catalog, state, resource->key),
                      why);
            status = CLI_FAILED;
        }
    }
    if (!printed && !search->named)
        cli_say("No manifests found");
    note_other_namespaces(args, search, state);
    return cli_report_missing(args, &found) == CLI_DONE ? status : CLI_FAILED;
}

cli_status cli_get_manifests(const cli_args *args, rf_search *search) {
    if (cli_on(args, FLAG_WATCH) || cli_on(args, FLAG_REVEAL))
        return cli_misuse(args, "-o manifest takes neither --watch nor --reveal");
    if (rf_has_str(search->targets->ids, RF_REVISION_ID))
        return cli_misuse(args, "nobody applies a revision; get its Composition, with --at");
    rf_runtime_options options = cli_runtime_options(args, RF_RUNTIME_READER);
    options.from_snapshot = true;
    return cli_with_runtime(args, &options, print_manifests, search);
}
