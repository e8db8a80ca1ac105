// BigQuery takes any principal as `iamMember`, and then shows most of them under another member.
// The access list is rewritten to match, or it would be updated for ever.
#include "refold/kind.h"

#include <string.h>

static const rf_value *as_shown(rf_arena *arena, const rf_value *entry) {
    static const struct {
        const char *prefix, *member;
    } moves[] = {{"user:", "userByEmail"},
                 {"serviceAccount:", "userByEmail"},
                 {"group:", "groupByEmail"},
                 {"domain:", "domain"}};
    const char *principal = rf_get_str(entry, "iamMember");
    rf_value *moved = rf_edit(arena, entry);
    rf_set(arena, moved, "iamMember", NULL);
    if (rf_eq(principal, "allAuthenticatedUsers"))
        return rf_with(arena, moved, "specialGroup", rf_string(arena, principal));
    for (size_t i = 0; i < RF_COUNT(moves); i++)
        if (rf_starts(principal, moves[i].prefix))
            return rf_with(arena, moved, moves[i].member,
                           rf_string(arena, principal + strlen(moves[i].prefix)));
    return entry;
}

static void tidy_access(rf_arena *arena, rf_value *inputs) {
    rf_value *access = rf_list(arena);
    RF_EACH(entry, rf_get(inputs, "access"))
        rf_push(arena, access, as_shown(arena, entry->value));
    if (rf_count(access))
        rf_set(arena, inputs, "access", access);
}

const rf_rules rf_gcp_dataset_rules = {.name = "gcp.Dataset", .tidy = tidy_access};
