// `refold permissions`: prints what the credentials must be allowed, for some manifests or the
// log's.
#include "engine/cli/commands/commands.h"
#include "engine/cli/common/flags.h"
#include "engine/cli/common/inputs.h"
#include "engine/cli/common/output.h"
#include "engine/cli/common/setup.h"
#include "engine/runtime/needs.h"
#include "engine/runtime/preview.h"
#include "refold/changes.h"

static cli_status print_permissions(const cli_args *args, const rf_needs *needs) {
    const char *cloud = cli_text(args, FLAG_CLOUD);
    rf_value *others = rf_object(args->arena);
    rf_error err;
    const rf_value *permissions = rf_needs_permissions(needs, cloud, others, &err);
    if (!permissions)
        return cli_report(&err);
    RF_EACH(function, needs->functions)
        cli_warning("what %s composes can't be known in advance, so only what it has composed so "
                    "far counts; run this again without -f once the claims are applied",
                    function->key);
    RF_EACH(other, others)
        cli_say("some kinds are of %s; add --cloud %s to list what they need", other->key,
                other->key);
    if (!rf_count(permissions)) {
        cli_error("no manifest has a kind of %s, so there is nothing to allow", cloud);
        return CLI_FAILED;
    }
    const rf_value *documents = rf_cloud_permission_documents(args->arena, cloud, permissions);
    const char *queue = cli_text(args, FLAG_CHANGES_QUEUE);
    documents = queue ? rf_change_queue_allow(args->arena, documents, queue, &err) : documents;
    if (!documents)
        return cli_report(&err);
    cli_print_policies(documents);
    return CLI_DONE;
}

static cli_status print_for_files(const cli_args *args, const rf_needs *needs) {
    const char *composite = rf_needs_uncomposed(needs);
    if (!composite)
        return print_permissions(args, needs);
    cli_error("%s has no Composition here or in the log; give it with -f", composite);
    return CLI_BAD_INPUT;
}

static cli_status print_for_log(const cli_args *args, const rf_state *state, rf_needs *needs) {
    rf_error err;
    if (!rf_needs_add_state(needs, state, &err))
        return cli_report(&err);
    const char *composite = rf_needs_uncomposed(needs);
    if (composite)
        cli_warning("%s has no Composition in the log, so what it needs is left out; apply one, "
                    "and run this again",
                    composite);
    return print_permissions(args, needs);
}

static cli_status print_with_log(const cli_args *args, rf_runtime *runtime, void *context) {
    rf_needs *needs = context;
    const rf_state *state = runtime->state;
    if (!args->texts[FLAG_FILENAME])
        return print_for_log(args, state, needs);
    rf_needs_compose_from(needs, state);
    return print_for_files(args, needs);
}

// Adds what the functions of the files' Compositions compose for the files' claims and composites.
static cli_status add_composed(const cli_args *args, const rf_manifests *set, rf_needs *needs) {
    rf_runtime_options options = cli_runtime_options(args, RF_RUNTIME_READER);
    rf_offline_rendering result;
    rf_error err;
    bool rendered = rf_preview(set, &options, &result, &err);
    RF_EACH(line, result.warnings)
        cli_warn(rf_str(line->value));
    if (!rendered)
        return cli_report(&err);
    if (!rf_count(result.resources)) {
        cli_error("only calling %s shows what it composes; give a claim or a composite with -f too",
                  rf_begin(needs->functions)->key);
        return CLI_BAD_INPUT;
    }
    RF_EACH(each, result.resources) {
        const rf_kind *kind = rf_kind_of_manifest(
            args->catalog, rf_get_str(each->value, "apiVersion"), rf_get_str(each->value, "kind"));
        if (kind)
            rf_needs_add(needs, kind, each->value);
    }
    return CLI_DONE;
}

cli_status cli_permissions(const cli_args *args) {
    if (!rf_cloud_permission_documents(args->arena, cli_text(args, FLAG_CLOUD), NULL))
        return cli_misuse(args, "--cloud takes aws, gcp or kubernetes");
    if (cli_text(args, FLAG_CHANGES_QUEUE) && !rf_eq(cli_text(args, FLAG_CLOUD), "aws"))
        return cli_misuse(args, "--changes-queue is only for --cloud aws");
    rf_needs needs = {args->arena, args->catalog, .read_only = cli_on(args, FLAG_READ_ONLY)};
    if (args->texts[FLAG_FILENAME]) {
        rf_manifests set;
        if (!cli_read_inputs(args, RF_READ_WHOLE, &set))
            return CLI_BAD_INPUT;
        for (size_t i = 0; i < set.count; i++)
            rf_needs_add(&needs, set.manifests[i].kind, set.manifests[i].value);
        cli_status status = needs.functions ? add_composed(args, &set, &needs) : CLI_DONE;
        if (status != CLI_DONE)
            return status;
        if (!rf_needs_uncomposed(&needs) || rf_log_is_unmade(cli_text(args, FLAG_LOG)))
            return print_for_files(args, &needs);
    }
    if (rf_log_is_unmade(cli_text(args, FLAG_LOG))) {
        cli_error("there is no log in %s; give manifests with -f, or name a log with --log",
                  cli_text(args, FLAG_LOG));
        return CLI_BAD_INPUT;
    }
    rf_runtime_options options = cli_runtime_options(args, RF_RUNTIME_READER);
    options.from_snapshot = true;
    return cli_with_runtime(args, &options, print_with_log, &needs);
}
