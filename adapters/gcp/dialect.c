// What the interpreter of call tables needs to know about Google Cloud.
#include "adapters/gcp/iam_member.h"
#include "adapters/gcp/permissions.h"
#include "adapters/gcp/provider.h"
#include "adapters/gcp/request.h"
#include "refold/files.h"

#include <string.h>

// The project as a service account's address spells it: "example.com:shop" is "shop.example.com".
static const char *project_domain(rf_arena *arena, const char *project) {
    const char *colon = strchr(project, ':');
    return colon ? rf_format(arena, "%s.%.*s", colon + 1, (int)(colon - project), project)
                 : project;
}

// Compute Engine takes a client token only as a UUID.
static const char *request_id(rf_arena *arena, const char *token) {
    const char *hex = rf_sha256_hex(arena, rf_bytes_of(token));
    return rf_format(arena, "%.8s-%.4s-4%.3s-8%.3s-%.12s", hex, hex + 8, hex + 12, hex + 15,
                     hex + 18);
}

static void add_variables(rf_operation *op) {
    const char *project = rf_job_account(op->job);
    rf_set_str(op->arena, op->variables, "project", project);
    rf_set_str(op->arena, op->variables, "projectDomain", project_domain(op->arena, project));
    rf_set_str(op->arena, op->variables, "projectInUrl",
               project ? rf_url_encode(op->arena, project, "") : NULL);
    if (!rf_blank(op->task->token))
        rf_set_str(op->arena, op->variables, "requestId", request_id(op->arena, op->task->token));
}

// Upstream's kinds show their labels under a second name too.
static void describe(rf_operation *op, rf_value *fields) {
    if (op->table->tags.field)
        rf_set(op->arena, fields, "effectiveLabels", rf_get(fields, op->table->tags.field));
}

// No call filters by label, so this goes through the project's whole listing.
static bool seek(rf_operation *op, rf_buf *found) {
    const rf_listing *list = &op->table->read.list;
    const rf_value *place = rf_get(op->task->tags, RF_TAG_PLACE);
    if (!list->request.call)
        return true;
    const rf_value *output = rf_op_read(op, list->request.call, rf_op_with(op, &list->request));
    if (!output)
        return false;
    RF_EACH(item, rf_at(output, list->items)) {
        const char *name = rf_str(rf_at(item->value, list->member));
        if (!place || !name ||
            !rf_equal(rf_get(rf_op_tags_of(op, item->value), RF_TAG_PLACE), place))
            continue;
        const char *slash = strrchr(name, '/');
        rf_value *locator = rf_object(op->arena);
        RF_EACH(key, op->kind->key) // the listing's own, such as its location
            rf_set(op->arena, locator, rf_str(key->value), rf_op_var(op, rf_str(key->value)));
        rf_set_str(op->arena, locator, RF_NAME_INPUT, slash ? slash + 1 : name);
        rf_buf_add(found, &(rf_found){.locator = rf_json(op->arena, locator)}, sizeof(rf_found));
    }
    return true;
}

static const void *load_api(rf_arena *arena, const char *name, rf_error *err) {
    const char *path = rf_format(arena, "apis/gcp.%s.json", name);
    const rf_value *table = rf_json_read(arena, rf_file_find(path).data);
    if (!table)
        rf_fail(err, RF_BAD_INPUT, "there is no schemas/%s: run scripts/generate-gcp-apis", path);
    return table;
}

// The API tables have each method's parameters, but not the members of its body or its reply. The
// tests' fake checks those against the discovery documents.
static bool api_has(const void *api, const char *call, rf_api_part part, const char *path) {
    const rf_value *method = rf_get(api, call);
    if (!method || part != RF_API_REQUEST)
        return method != NULL;
    return rf_gcp_takes(method, rf_starts(path, "body.") ? "body" : path);
}

const rf_dialect rf_gcp_dialect = {
    .cloud = "gcp",
    .hooks_named = rf_gcp_hooks_named,
    .variables = "project projectDomain projectInUrl requestId",
    .add_variables = add_variables,
    .load_api = load_api,
    .api_has = api_has,
    .only_reads = rf_gcp_only_reads,
    .usual_permission = rf_gcp_usual_permission,
    .permission_documents = rf_gcp_permission_documents,
    .api_of = rf_gcp_service_of,
    .read_forms = rf_gcp_read_iam_member,
    .describe = describe,
    .seek = seek,
};
