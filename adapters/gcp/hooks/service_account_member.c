// Gives a ServiceAccountIAMMember's account one spelling, so that each grant has one key, and takes
// the project from the account's address.
#include "refold/kind.h"

#include <string.h>

// Gives "-", which Google reads as "whichever project has it", if the address names no project.
static const char *project_of_address(rf_arena *arena, const char *email) {
    static const char suffix[] = ".iam.gserviceaccount.com";
    const char *at = strchr(email, '@');
    if (!at || !rf_ends(at, suffix))
        return "-";
    const char *domain = rf_strndup(arena, at + 1, strlen(at + 1) - strlen(suffix));
    const char *dot = strchr(domain, '.');
    return dot ? rf_format(arena, "%s:%.*s", dot + 1, (int)(dot - domain), domain) : domain;
}

static bool check_account_member(const rf_value *fields, const char **field, rf_error *err) {
    const char *account = rf_get_str(fields, "serviceAccountId");
    *field = "serviceAccountId";
    return rf_blank(account) || strchr(account, '@') ||
           rf_fail(err, RF_BAD_INPUT,
                   "write one of EMAIL and projects/PROJECT/serviceAccounts/EMAIL");
}

static void tidy_account_member(rf_arena *arena, rf_value *inputs) {
    const char *account = rf_get_str(inputs, "serviceAccountId");
    if (rf_blank(account))
        return;
    const char *slash = strrchr(account, '/');
    const char *email = rf_lower(arena, slash ? slash + 1 : account);
    const char *project = project_of_address(arena, email);
    rf_set_str(arena, inputs, "project", project);
    rf_set_str(arena, inputs, "serviceAccountId",
               rf_format(arena, "projects/%s/serviceAccounts/%s", project, email));
}

const rf_rules rf_gcp_service_account_member_rules = {"gcp.ServiceAccountIAMMember",
                                                      check_account_member, tidy_account_member};
