// Turns the operands, -n, -A and -l into a search for resources.
#include "engine/cli/common/search.h"

#include "engine/cli/common/flags.h"
#include "engine/cli/common/output.h"
#include "engine/cli/common/setup.h"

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

cli_status cli_report_missing(const cli_args *args, const rf_matches *found) {
    if (!rf_count(found->missing) || cli_on(args, FLAG_IGNORE_NOT_FOUND))
        return CLI_DONE;
    RF_EACH(line, found->missing) {
        cli_error("%s", rf_str(line->value));
    }
    return CLI_FAILED;
}

cli_status cli_report_none_or_missing(const cli_args *args, const rf_matches *found) {
    if (!found->count && !rf_count(found->missing))
        cli_say("No resources found");
    return cli_report_missing(args, found);
}
