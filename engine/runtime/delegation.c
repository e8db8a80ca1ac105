#include "engine/runtime/delegation.h"

#include "engine/catalog/cluster_groups.h"
#include "engine/catalog/cluster_kinds.h"

#include <string.h>

enum { LONGEST_QUOTE = 80 };

bool rf_delegate_groups(rf_catalog *catalog, const rf_value *patterns, rf_error *err) {
    RF_SCRATCH(scratch);
    RF_EACH(each, patterns) {
        const char *pattern = rf_str(each->value);
        if (!rf_is_group_pattern(pattern))
            return rf_fail(err, RF_BAD_INPUT,
                           "--delegate: expected " RF_EXPECTED_GROUP_PATTERN ", not \"%s\"",
                           rf_one_line(&scratch, pattern, LONGEST_QUOTE));
        if (rf_is_reserved_group(pattern))
            return rf_fail(err, RF_BAD_INPUT,
                           "--delegate: refold keeps %s to itself; name a provider's group",
                           pattern);
        rf_catalog_delegate(catalog, pattern, pattern);
    }
    return true;
}

// A name can't have a *. The hash keeps such a name apart from that of any other pattern.
static const char *name_for(rf_arena *arena, const char *pattern) {
    if (!strchr(pattern, '*'))
        return pattern;
    char *name = rf_strndup(arena, pattern, strnlen(pattern, 240));
    for (char *c = name; (c = strchr(c, '*'));)
        *c = 'x';
    return rf_format(arena, "%s%s%.6s", name, rf_ends(name, ".") ? "" : "-",
                     rf_sha256_hex(arena, rf_bytes_of(pattern)));
}

void rf_record_delegations(rf_worker *worker, const rf_value *patterns, const char *actor) {
    RF_SCRATCH(scratch);
    RF_EACH(each, patterns) {
        const char *name = name_for(&scratch, rf_str(each->value));
        const rf_resource *known = rf_resource_find(
            rf_worker_state(worker), rf_format(&scratch, RF_DELEGATION_ID "/%s", name));
        if (rf_exists(known) && !known->deleting &&
            rf_equal(rf_at(rf_json_read(&scratch, known->manifest), "spec.group"), each->value))
            continue;
        const char *manifest =
            rf_format(&scratch,
                      "{\"apiVersion\":\"" RF_DELEGATION_VERSION "\",\"kind\":\"Delegation\","
                      "\"metadata\":{\"name\":\"%s\"},\"spec\":{\"group\":\"%s\"}}",
                      name, rf_str(each->value));
        rf_worker_submit(worker,
                         &(rf_request){.op = RF_OP_APPLY, .manifest = manifest, .actor = actor});
    }
}
