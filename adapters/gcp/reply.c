// Classifies each of Google's replies, and words its error as one line.
#include "adapters/gcp/reply.h"

#include "adapters/cloud/table/permission_rules.h"
#include "adapters/gcp/long_running.h"
#include "adapters/gcp/permissions.h"
#include "adapters/gcp/request.h"

#include <string.h>

enum { LONGEST_CAUSE = 300, LONGEST_CODE = 60, PAGE_START = 4096 };

static const char *hide(rf_arena *arena, const char *text, const rf_value *secrets) {
    RF_EACH(each, secrets) {
        const char *secret = rf_str(each->value);
        rf_buf out = {.arena = arena};
        for (const char *at; !rf_blank(secret) && (at = strstr(text, secret));) {
            rf_buf_format(&out, "%.*s[hidden]", (int)(at - text), text);
            text = at + strlen(secret);
        }
        rf_buf_str(&out, text);
        text = rf_buf_text(&out);
    }
    return text;
}

const char *rf_gcp_cause(rf_arena *arena, const char *message, const rf_value *secrets) {
    char *text = rf_strdup(arena, hide(arena, rf_bytes_of(message).data, secrets));
    char *link = strstr(text, "Remediate access"); // a link that differs in every reply
    if (link)
        *link = '\0';
    text = rf_one_line(arena, text, LONGEST_CAUSE);
    if (rf_ends(text, ".") && !rf_ends(text, "..."))
        text[strlen(text) - 1] = '\0';
    return text;
}

const char *rf_gcp_error_code(rf_arena *arena, const char *code, const rf_value *secrets) {
    return rf_one_line(arena, rf_gcp_cause(arena, code, secrets), LONGEST_CODE);
}

static rf_fault fault_of_status(int status) {
    if (status == 429)
        return RF_FAULT_THROTTLED;
    if (status == 401 || status == 403 || status == 407)
        return RF_FAULT_DENIED;
    bool refused = status >= 300 && status < 499 && status != 408;
    return refused ? RF_FAULT_INVALID : RF_FAULT_UNKNOWN;
}

// For a reply that the API did not write, such as a proxy's web page. Its 404 or 409 says nothing
// about the object.
static void read_foreign_reply(rf_arena *arena, const char *call, const rf_http_response *response,
                               const rf_value *secrets, rf_reply *reply) {
    rf_bytes body = response->body;
    char *start = rf_strndup(arena, body.data, body.size < PAGE_START ? body.size : PAGE_START);
    char *title = strcasestr(start, "<title>");
    const char *what = "no API reply";
    if (title) {
        title += strlen("<title>");
        title[strcspn(title, "<")] = '\0';
        what = rf_format(arena, "the web page \"%s\"", rf_gcp_cause(arena, title, secrets));
    }
    reply->fault = fault_of_status(response->status);
    reply->message = rf_format(arena, "%s: HTTP %d with %s; if this lasts, check %s", call,
                               response->status, what, "REFOLD_GCP_ENDPOINT and any proxy");
}

static rf_fault classify(int status, const char *code, const char *reason, const char *message) {
    if (rf_eq(code, RF_GCP_ABORTED))
        return RF_FAULT_NOT_YET;
    if (status == 404) // a gateway may send a JSON 404 too, but without Google's code
        return rf_eq(code, "NOT_FOUND") || rf_eq(reason, "notFound") ? RF_FAULT_ABSENT
                                                                     : RF_FAULT_UNKNOWN;
    if (status == 409)
        return RF_FAULT_CONFLICT;
    if (status == 403 && rf_ends(reason, "ateLimitExceeded"))
        return RF_FAULT_THROTTLED;
    // A policy can't name a new service account until IAM has caught up, which takes a minute or
    // so.
    if (status == 400 && strcasestr(message, "service account") &&
        strstr(message, "does not exist"))
        return RF_FAULT_NOT_YET;
    return fault_of_status(status);
}

const char *rf_gcp_way_out(rf_fault fault, int http_status) {
    switch (fault) {
    case RF_FAULT_DENIED:
        return http_status == 403 ? "check the project, its enabled APIs and the credentials' roles"
                                  : "renew the GCP credentials";
    case RF_FAULT_INVALID:
        return "correct the manifest";
    case RF_FAULT_ABSENT:
    case RF_FAULT_CONFLICT:
        return "check the name and the project";
    case RF_FAULT_THROTTLED:
        return "if this lasts, raise the quota";
    case RF_FAULT_NOT_YET:
        return "if this lasts, check the name";
    default:
        return "refold will try again";
    }
}

const rf_error_rule *rf_gcp_error_rule(rf_arena *arena, const rf_gcp_asked *asked, const char *code,
                                       const char *message) {
    rf_error_facts error = {rf_gcp_service_of(arena, asked->call), asked->call, code, message};
    return asked->rules ? rf_error_rule_for(asked->rules, &error) : NULL;
}

// Google's own message often names no permission, as with "The caller does not have permission".
static const char *denial_advice(rf_arena *arena, const char *call) {
    const char *api = rf_gcp_service_of(arena, call);
    const char *usual = rf_gcp_usual_permission(arena, api, call);
    return rf_format(
        arena,
        "check the project, its enabled APIs, and that the credentials have %s " RF_SEE_PERMISSIONS,
        rf_call_permissions_text(arena, "gcp", api, call, usual));
}

// Lets a service's own rule reclassify the error. Returns the advice for the error message.
static const char *apply_rule(rf_arena *arena, const rf_gcp_asked *asked, int status,
                              rf_reply *reply) {
    const rf_error_rule *rule = rf_gcp_error_rule(arena, asked, reply->code, reply->detail);
    // After a 5xx the call may have had its effect, whatever the code says.
    bool applies = rule && (status / 100 == 4 || rule->any_status);
    if (applies)
        reply->fault = rule->fault;
    if (applies && rule->advice)
        return rule->advice;
    // An API's method has at least two dots. A step of signing in, such as oauth2.token, has one.
    bool is_method = strchr(asked->call, '.') != strrchr(asked->call, '.');
    return reply->fault == RF_FAULT_DENIED && status == 403 && is_method
               ? denial_advice(arena, asked->call)
               : rf_gcp_way_out(reply->fault, status);
}

// Cloud Storage doesn't say ABORTED. Writing a policy creates nothing, so a 409 there can't mean
// that something exists already.
static bool means_stale_etag(const char *call, int status) {
    return status == 412 || (status == 409 && rf_ends(call, ".setIamPolicy"));
}

static void read_error(rf_arena *arena, const rf_gcp_asked *asked, int status, const rf_value *body,
                       rf_reply *reply) {
    const char *call = asked->call;
    const rf_value *secrets = asked->secrets;
    const char *oauth = rf_get_str(body, "error"); // OAuth errors have a string here
    const char *reason = rf_str(rf_at(body, "error.errors[0].reason"));
    const char *code = oauth ? oauth : rf_str(rf_at(body, "error.status"));
    code = means_stale_etag(call, status) ? RF_GCP_ABORTED : code ? code : reason;
    reply->code = rf_gcp_error_code(arena, code, secrets);
    reply->detail =
        rf_strdup(arena, rf_str(rf_at(body, oauth ? "error_description" : "error.message")));
    reply->fault = classify(status, code, reason, reply->detail);
    if (oauth && reply->fault != RF_FAULT_UNKNOWN && reply->fault != RF_FAULT_THROTTLED)
        reply->fault = RF_FAULT_DENIED;
    const char *way_out = apply_rule(arena, asked, status, reply);
    if (rf_eq(code, RF_GCP_ABORTED)) // Google's text quotes etags, so it would differ each time
        reply->message = rf_format(
            arena, "%s: another writer changed it meanwhile; refold will try again", call);
    else
        reply->message =
            rf_format(arena, "%s: %s (%s); %s", call, rf_gcp_cause(arena, reply->detail, secrets),
                      *reply->code ? reply->code : rf_format(arena, "%d", status), way_out);
}

// A proxy's 200 must not pass for Google's: an empty body would read as an empty listing.
static bool has_expected_shape(const char *call, int status, const rf_value *body) {
    if (!rf_is(body, RF_OBJECT) || rf_get(body, "error"))
        return false;
    if (rf_ends(call, ".roles.delete"))
        return rf_true(rf_get(body, "deleted"));
    if (rf_ends(call, ".delete")) // Cloud Storage sends no body, and the others an empty object
        return rf_starts(call, "storage.") ? status == 204 : !rf_count(body);
    if (rf_eq(call, "cloudresourcemanager.projects.get")) // a project's name is optional
        return !rf_blank(rf_get_str(body, "projectNumber"));
    if (rf_ends(call, ".get") || rf_ends(call, ".destroy") || rf_ends(call, ".cryptoKeys.patch"))
        return !rf_blank(rf_get_str(body, rf_starts(call, "bigquery.") ? "id" : "name"));
    if (rf_ends(call, "IamPolicy"))
        return !rf_blank(rf_get_str(body, "etag"));
    if (!rf_ends(call, ".list"))
        return true;
    if (rf_starts(call, "compute.") ||
        rf_eq(call, "sql.users.list")) // even an empty one has a kind
        return rf_ends(rf_get_str(body, "kind"), "List");
    static const char *const extras[] = {"header", "kind", "nextPageToken"};
    // BigQuery's has more, and a kind such as bigquery#datasetList.
    bool has_list = rf_ends(rf_get_str(body, "kind"), "List"), has_other = false;
    RF_EACH(member, body) {
        has_list |= rf_is(member->value, RF_LIST);
        bool is_extra = false;
        for (size_t i = 0; i < RF_COUNT(extras); i++)
            is_extra |= rf_eq(member->key, extras[i]);
        has_other |= !is_extra;
    }
    return status != 204 && (has_list || !has_other);
}

void rf_gcp_decode(rf_arena *arena, const rf_gcp_asked *asked, const rf_http_response *response,
                   rf_reply *reply) {
    rf_error err;
    int status = response->status;
    const rf_value *body =
        status == 204 ? rf_object(arena) : rf_json_parse(arena, response->body, &err);
    bool api_error =
        rf_num(rf_at(body, "error.code")) == status || (rf_get_str(body, "error") && status != 404);
    bool succeeded = status / 100 == 2 &&
                     (asked->returns_operation ? rf_gcp_is_operation(body)
                                               : has_expected_shape(asked->call, status, body));
    if (succeeded)
        reply->value = body;
    else if (status >= 400 && api_error)
        read_error(arena, asked, status, body, reply);
    else
        read_foreign_reply(arena, asked->call, response, asked->secrets, reply);
}
