// `refold discover`: prints manifests for the cloud objects that no resource holds.
#include "engine/base/phrases.h"
#include "engine/cli/commands/commands.h"
#include "engine/cli/common/flags.h"
#include "engine/cli/common/output.h"
#include "engine/cli/common/setup.h"
#include "engine/discovering/discovering.h"
#include "engine/query/search.h"
#include "refold/cluster_object.h"
#include "refold/whole_match.h"
#include "refold/yaml.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

static bool learn_nothing(const void *context) {
    (void)context;
    return false;
}

// A word such as "bucket" that fits kinds of both clouds means those of --cloud.
static bool add_kinds(const cli_args *args, const rf_search_target *target, rf_value *kinds,
                      rf_error *err) {
    rf_value *near = rf_list(args->arena), *far = rf_list(args->arena);
    bool either = cli_text(args, FLAG_FROM_STATE) && !args->texts[FLAG_CLOUD];
    RF_EACH(id, target->name ? NULL : target->ids) {
        const rf_kind *kind =
            rf_kind_of_key(args->catalog, rf_format(args->arena, "%s/", rf_str(id->value)));
        if (kind && !kind->local && !rf_is_cluster_kind(kind))
            rf_push(args->arena,
                    either || rf_eq(kind->cloud, cli_text(args, FLAG_CLOUD)) ? near : far,
                    rf_string(args->arena, kind->id));
    }
    RF_EACH(id, rf_count(near) ? near : far)
        rf_push(args->arena, kinds, id->value);
    if (target->name)
        return rf_fail(err, RF_BAD_INPUT, "discover takes whole kinds, and no names");
    return rf_count(near) || rf_count(far) ||
           rf_fail(err, RF_BAD_INPUT, "\"%s\" is not a kind of AWS or Google Cloud", target->word);
}

static bool read_kinds(const cli_args *args, rf_survey_terms *terms, rf_error *err) {
    rf_value *kinds = rf_list(args->arena);
    RF_EACH(word, args->operands) {
        rf_search_terms alone = {.words = rf_with(args->arena, NULL, "[0]", word->value),
                                 .learner = {learn_nothing, NULL}};
        rf_search search;
        if (!rf_search_parse(args->arena, args->catalog, &alone, &search, err))
            return false;
        for (size_t i = 0; i < search.count; i++)
            if (!add_kinds(args, &search.targets[i], kinds, err))
                return false;
    }
    terms->kinds = rf_count(args->operands) ? kinds : NULL;
    return true;
}

// Reading stops just past the limit, which the parser then reports.
static bool read_state(const cli_args *args, const char *path, rf_tfstate *state, rf_error *err) {
    FILE *stream = rf_eq(path, "-") ? stdin : fopen(path, "re");
    if (!stream)
        return rf_fail(err, RF_BAD_INPUT, "%s: %s", path, strerror(errno));
    RF_SCRATCH(scratch);
    rf_buf text = {.arena = &scratch};
    char block[65536];
    while (!feof(stream) && !ferror(stream) && text.size <= RF_LARGEST_TFSTATE)
        rf_buf_add(&text, block, fread(block, 1, sizeof block, stream));
    bool read =
        ferror(stream)
            ? rf_fail(err, RF_BAD_INPUT, "%s", strerror(errno))
            : rf_tfstate_parse(args->arena, (rf_bytes){rf_buf_text(&text), text.size}, state, err);
    if (stream != stdin)
        (void)fclose(stream);
    return read || rf_wrap(err, "%s", path);
}

static cli_status print_permissions(const cli_args *args, rf_survey_terms *terms) {
    const rf_kind *named =
        rf_kind_of_key(args->catalog, rf_format(args->arena, "%s/",
                                                rf_text_of(args->arena, rf_item(terms->kinds, 0))));
    if (named && !args->texts[FLAG_CLOUD])
        terms->cloud = named->cloud;
    rf_buf found = rf_survey_uses(args->arena, terms);
    const rf_kind_use *uses = (const void *)found.data;
    rf_value *permissions = rf_object(args->arena);
    rf_error err;
    for (size_t i = 0; i < found.size / sizeof *uses; i++)
        if (!rf_cloud_add_permissions(args->arena, &uses[i], permissions, &err))
            return cli_report(&err);
    if (!rf_count(permissions))
        return cli_misuse(args, "none of these kinds can be listed in that cloud");
    const rf_value *documents =
        rf_cloud_permission_documents(args->arena, terms->cloud, permissions);
    cli_print_policies(documents);
    return CLI_DONE;
}

static cli_status print_findings(const cli_args *args, const rf_findings *found) {
    rf_value *list = rf_object(args->arena);
    rf_set_str(args->arena, list, "apiVersion", "v1");
    rf_set_str(args->arena, list, "kind", "List");
    rf_set(args->arena, list, "items", found->manifests);
    bool json = rf_eq(cli_text(args, FLAG_OUTPUT), "json");
    if (json)
        (void)puts(rf_json_pretty(args->arena, list));
    RF_EACH(each, json ? NULL : found->manifests)
        printf("---\n%s", rf_yaml(args->arena, each->value));
    RF_EACH(line, found->notes)
        cli_warn(rf_str(line->value));
    cli_say("found %s to adopt, and %zu that this log manages already",
            rf_counted(args->arena, rf_count(found->manifests), "object"), found->held);
    RF_EACH(line, found->failures)
        cli_error("%s", rf_str(line->value));
    if (!rf_count(found->failures))
        return CLI_DONE;
    cli_say("the output lacks those, and nothing goes on trying; run discover again, or name "
            "only the KINDs that you need");
    return CLI_FAILED;
}

static cli_status run_survey(const cli_args *args, const rf_survey_terms *terms,
                             const rf_runtime_options *options) {
    rf_error err;
    rf_survey *survey = rf_survey_new(args->arena, terms, &err);
    if (!survey)
        return cli_misuse(args, err.text);
    bool ran = rf_survey_run(survey, options, &err);
    rf_findings found = ran ? rf_survey_finish(survey) : (rf_findings){0};
    rf_survey_free(survey);
    return ran ? print_findings(args, &found) : cli_report(&err);
}

static cli_status survey_with_log(const cli_args *args, rf_runtime *runtime, void *context) {
    rf_survey_terms *terms = context;
    terms->state = runtime->state;
    return run_survey(args, terms, &runtime->options);
}

static cli_status survey_on(const cli_args *args, rf_survey_terms *terms) {
    rf_runtime_options options = cli_runtime_options(args, RF_RUNTIME_READER);
    options.from_snapshot = true;
    options.keys = cli_keys_of(args, false);
    if (!rf_log_is_unmade(options.log.location))
        return cli_with_runtime(args, &options, survey_with_log, terms);
    if (!rf_eq(options.log.location, CLI_DEFAULT_LOG))
        cli_say("there is no log at %s yet; apply would make one", options.log.location);
    rf_state *empty = rf_state_new(1);
    terms->state = empty;
    cli_status status = run_survey(args, terms, &options);
    rf_state_free(empty);
    return status;
}

static const char *misuse_in(const cli_args *args, const rf_survey_terms *terms) {
    if (!rf_eq(terms->cloud, "aws") && !rf_eq(terms->cloud, "gcp"))
        return "--cloud takes aws or gcp";
    if (rf_count(args->texts[FLAG_REGION]) > 1 || rf_count(args->texts[FLAG_FROM_STATE]) > 1)
        return "give one --region or --from-state, and run the command again for the next";
    if (terms->region && !rf_whole_match(args->arena, "[a-z][a-z0-9-]{0,62}", terms->region))
        return "--region takes a region's name, such as eu-north-1";
    if (terms->namespace &&
        !rf_whole_match(args->arena, "[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?", terms->namespace))
        return "--namespace takes lower-case letters, digits and hyphens";
    return NULL;
}

cli_status cli_discover(const cli_args *args) {
    rf_survey_terms terms = {.catalog = args->catalog,
                             .cloud = cli_text(args, FLAG_CLOUD),
                             .region = cli_text(args, FLAG_REGION),
                             .namespace = cli_text(args, FLAG_NAMESPACE)};
    const char *misuse = misuse_in(args, &terms), *path = cli_text(args, FLAG_FROM_STATE);
    if (misuse)
        return cli_misuse(args, misuse);
    rf_error err;
    rf_tfstate terraform;
    if (!read_kinds(args, &terms, &err) || (path && !read_state(args, path, &terraform, &err)))
        return cli_report(&err);
    terms.terraform = path ? &terraform : NULL;
    return cli_on(args, FLAG_PERMISSIONS) ? print_permissions(args, &terms)
                                          : survey_on(args, &terms);
}
