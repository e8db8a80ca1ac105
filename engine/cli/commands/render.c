// `refold render`: prints what claims and composites are made of.
#include "engine/cli/commands/commands.h"
#include "engine/cli/common/flags.h"
#include "engine/cli/common/inputs.h"
#include "engine/cli/common/output.h"
#include "engine/cli/common/setup.h"
#include "engine/runtime/preview.h"
#include "refold/yaml.h"

#include <stdio.h>

static bool has_claim_or_composite(const rf_manifests *set) {
    for (size_t i = 0; i < set->count; i++)
        if (set->manifests[i].kind->definition)
            return true;
    return false;
}

cli_status cli_render(const cli_args *args) {
    rf_manifests set;
    if (!cli_read_inputs(args, RF_READ_TO_RENDER, &set))
        return CLI_BAD_INPUT;
    rf_offline_rendering result;
    rf_error err;
    rf_runtime_options options = cli_runtime_options(args, RF_RUNTIME_READER);
    bool rendered = rf_preview(&set, &options, &result, &err);
    RF_EACH(line, result.warnings)
        cli_warn(rf_str(line->value));
    if (!rendered)
        return cli_report(&err);
    if (!has_claim_or_composite(&set))
        return cli_misuse(args, "the manifests have no claim or composite");
    if (!rf_count(result.resources))
        cli_warn("the composites compose no resources");
    rf_value *list = rf_object(args->arena);
    rf_set_str(args->arena, list, "apiVersion", "v1");
    rf_set_str(args->arena, list, "kind", "List");
    rf_set(args->arena, list, "items", result.resources);
    bool json = rf_eq(cli_text(args, FLAG_OUTPUT), "json");
    if (json)
        (void)puts(rf_json_pretty(args->arena, list));
    RF_EACH(each, json ? NULL : result.resources)
        printf("---\n%s", rf_yaml(args->arena, each->value));
    return CLI_DONE;
}
