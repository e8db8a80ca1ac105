// The commands that append a request: `apply`, `delete`, `approve`, `pause` and `resume`.
#include "engine/cli/commands/commands.h"
#include "engine/cli/common/flags.h"
#include "engine/cli/common/inputs.h"
#include "engine/cli/common/output.h"
#include "engine/cli/common/plan_file.h"
#include "engine/cli/common/request.h"
#include "engine/cli/kubectl/metadata.h"

static cli_status apply_plan(const cli_args *args) {
    static const cli_flag decided[] = {FLAG_FILENAME, FLAG_RECURSIVE, FLAG_NAMESPACE,
                                       FLAG_ADOPT,    FLAG_PRUNE,     FLAG_SELECTOR};
    for (size_t i = 0; i < RF_COUNT(decided); i++)
        if (args->texts[decided[i]])
            return cli_misuse(args, rf_format(args->arena,
                                              "a saved plan says what to apply, so give --%s to "
                                              "`refold plan --out` instead",
                                              cli_flags[decided[i]].name));
    if (rf_count(args->texts[FLAG_PLAN]) > 1)
        return cli_misuse(args, "give one --plan");
    rf_saved_plan saved;
    return cli_read_plan_file(args, &saved) ? cli_request_plan(args, &saved) : CLI_BAD_INPUT;
}

cli_status cli_apply(const cli_args *args) {
    if (args->texts[FLAG_PLAN])
        return apply_plan(args);
    cli_apply_inputs inputs;
    if (!cli_read_apply_inputs(args, &inputs))
        return CLI_BAD_INPUT;
    return cli_request_manifests(args, RF_OP_APPLY, &inputs.set, inputs.prune);
}

cli_status cli_delete(const cli_args *args) {
    if (!cli_on(args, FLAG_DRY_RUN) &&
        (args->texts[FLAG_OUTPUT] || args->texts[FLAG_DETAILED_EXITCODE]))
        return cli_misuse(args, "-o and --detailed-exitcode are for a preview; add --dry-run");
    if (!args->texts[FLAG_FILENAME])
        return cli_request_named(args, RF_OP_DELETE);
    if (rf_count(args->operands))
        return cli_misuse(args, "give either -f or names");
    if (args->texts[FLAG_SELECTOR] || args->texts[FLAG_ALL_NAMESPACES])
        return cli_misuse(args, "-f takes neither -l nor -A");
    // Ask to delete even a resource that the journal doesn't have: a request to apply it may still
    // be waiting for admission.
    rf_manifests set;
    if (!cli_read_inputs(args, RF_READ_NAMES, &set))
        return CLI_BAD_INPUT;
    return cli_request_manifests(args, RF_OP_DELETE, &set, NULL);
}

cli_status cli_approve(const cli_args *args) {
    return cli_request_named(args, RF_OP_APPROVE);
}

cli_status cli_pause(const cli_args *args) {
    return cli_chooses_resources(args) ? cli_set_paused(args, true)
                                       : cli_request_switch(args, RF_OP_PAUSE);
}

cli_status cli_resume(const cli_args *args) {
    return cli_chooses_resources(args) ? cli_set_paused(args, false)
                                       : cli_request_switch(args, RF_OP_RESUME);
}
