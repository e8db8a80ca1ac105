// Turns the operands, -n, -A and -l into a search for resources.
#include "engine/cli/common/search.h"

#include "engine/base/phrases.h"
#include "engine/cli/common/flags.h"
#include "engine/cli/common/output.h"
#include "engine/cli/common/setup.h"
#include "engine/spec/lineage.h"

bool cli_search_parse(const cli_args *args, rf_search *search, rf_error *err) {
    rf_search_terms terms = {.words = args->operands,
                             .namespace = cli_text(args, FLAG_NAMESPACE),
                             .all_namespaces = cli_on(args, FLAG_ALL_NAMESPACES),
                             .selector = cli_text(args, FLAG_SELECTOR),
                             .learner = cli_kind_learner(args)};
    if (rf_search_words_have_names(terms.words) && (terms.selector || terms.all_namespaces))
        return rf_fail(err, RF_BAD_INPUT, "give either a NAME or %s", terms.selector ? "-l" : "-A");
    return rf_search_parse(args->arena, args->catalog, &terms, search, err);
}

cli_status cli_search_parse_kinds(const cli_args *args, rf_search *search) {
    rf_error err;
    if (!rf_count(args->operands))
        return cli_misuse(args, "no kind given");
    return cli_search_parse(args, search, &err) ? CLI_DONE : cli_report(&err);
}

cli_status cli_search_parse_choice(const cli_args *args, rf_search *search) {
    int ways = rf_search_words_have_names(args->operands) + (args->texts[FLAG_SELECTOR] != NULL) +
               cli_on(args, FLAG_ALL);
    rf_error err;
    if (!cli_search_parse(args, search, &err))
        return cli_report(&err);
    if (ways > 1)
        return cli_misuse(args, "--all takes neither a NAME nor -l");
    if (!ways)
        return cli_misuse(args, "no resource named");
    return rf_count(args->operands)
               ? CLI_DONE
               : cli_misuse(args, "no kind given; `all` stands for every kind");
}

static bool check_narrow(const rf_selector *selector, const rf_state *state, rf_error *err) {
    RF_SCRATCH(scratch);
    rf_value *all_labels = rf_list(&scratch);
    for (size_t i = 0; i < state->resource_count; i++) {
        RF_SCRATCH(parsed);
        const rf_value *labels =
            rf_at(rf_json_read(&parsed, state->resources[i]->manifest), "metadata.labels");
        rf_push(&scratch, all_labels, labels ? rf_copy(&scratch, labels) : NULL);
    }
    return rf_selector_check_narrow(selector, all_labels, err);
}

static bool is_composed(const rf_catalog *catalog, const rf_state *state,
                        const rf_resource *resource) {
    RF_SCRATCH(scratch);
    const char *key = rf_parent_key(&scratch, catalog, rf_json_read(&scratch, resource->manifest));
    return key && rf_exists(rf_resource_find(state, key));
}

bool cli_search_to_delete(const cli_args *args, const rf_search *search, const rf_state *state,
                          rf_matches *found, rf_error *err) {
    if ((search->selector && !check_narrow(search->selector, state, err)) ||
        !rf_search_run(search, state, found, err))
        return false;
    if (search->named || cli_on(args, FLAG_COMPOSED))
        return true;
    size_t matched = found->count;
    found->count = 0;
    for (size_t i = 0; i < matched; i++)
        if (!is_composed(args->catalog, state, found->resources[i]))
            found->resources[found->count++] = found->resources[i];
    if (found->count < matched)
        cli_say("-l passes over %s that a claim or a composite made",
                rf_counted(args->arena, matched - found->count, "resource"));
    return true;
}

cli_status cli_report_missing(const cli_args *args, const rf_matches *found) {
    if (!rf_count(found->missing) || cli_on(args, FLAG_IGNORE_NOT_FOUND))
        return CLI_DONE;
    RF_EACH(line, found->missing) {
        cli_error("%s", rf_str(line->value));
    }
    return CLI_FAILED;
}

cli_status cli_report_none_or_missing(const cli_args *args, const rf_matches *found) {
    // Everything that a team has is in a namespace, and seldom in that one.
    bool may_lack_namespace = cli_text(args, FLAG_TEAM) && !cli_text(args, FLAG_NAMESPACE) &&
                              !cli_on(args, FLAG_ALL_NAMESPACES);
    if (!found->count && !rf_count(found->missing))
        cli_say("No resources found%s",
                may_lack_namespace ? " in the namespace default; give -n" : "");
    return cli_report_missing(args, found);
}
