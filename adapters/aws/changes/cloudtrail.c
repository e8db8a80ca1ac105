// Reads CloudTrail's events as EventBridge delivers them, and names a kind's calls as they do.
#include "adapters/aws/policy.h"
#include "adapters/aws/provider.h"
#include "refold/changes.h"

#include <string.h>

#define DIGITS "0123456789"
#define ALPHANUMERIC "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz" DIGITS

enum { LONGEST_WORD = 128, LONGEST_PRINCIPAL = 256, LONGEST_NAME = 2048 };

// The text if it is short and has only those characters; else "".
static const char *word_of(const char *text, const char *characters) {
    return text && !text[strspn(text, characters)] && strlen(text) <= LONGEST_WORD ? text : "";
}

static const char *either(const char *first, const char *second) {
    return rf_blank(first) ? second : first;
}

// One name for a service, whether it comes from an event's source or from an IAM action.
static const char *service_named(const char *prefix) {
    static const char *const aliases[][2] = {{"monitoring", "cloudwatch"},
                                             {"application-autoscaling", "autoscaling"},
                                             {"s3control", "s3"},
                                             {"tagging", ""}};
    for (size_t i = 0; i < RF_COUNT(aliases); i++)
        if (rf_eq(prefix, aliases[i][0]))
            return aliases[i][1];
    return prefix;
}

// Lambda and CloudFront add their API's version, as in UpdateFunctionCode20150331v2.
static const char *without_version(rf_arena *arena, const char *name) {
    for (const char *at = name + 1; (at = strstr(at, "20")); at++)
        if (strspn(at, DIGITS "_") >= strlen("20150331"))
            return rf_strndup(arena, name, (size_t)(at - name));
    return name;
}

// A user, a role's session and the root have an ARN. The other types of identity have none.
static const char *principal_of(rf_arena *arena, const rf_value *identity) {
    static const char *const paths[] = {"arn",      "invokedBy", "onBehalfOf.userId",
                                        "userName", "accountId", "principalId"};
    for (size_t i = 0; i < RF_COUNT(paths); i++) {
        const char *name = rf_one_line(arena, rf_str(rf_at(identity, paths[i])), LONGEST_PRINCIPAL);
        if (*name)
            return name;
    }
    return "an unnamed principal";
}

// Services nest and spell their parameters in many ways, and EC2 in several. So keys are ignored.
static void add_names(rf_arena *arena, rf_value *names, const rf_value *value) {
    if (rf_count(names) == RF_MOST_CHANGE_NAMES)
        return;
    if (rf_is(value, RF_STRING) || rf_is(value, RF_NUMBER)) {
        const char *text = rf_text_of(arena, value);
        if (*text && strlen(text) <= LONGEST_NAME)
            rf_push(arena, names, rf_string(arena, text));
    }
    RF_EACH(each, value)
        add_names(arena, names, each->value);
}

static const rf_value *names_in(rf_arena *arena, const rf_value *record) {
    rf_value *names = rf_list(arena);
    RF_EACH(each, rf_get(record, "resources"))
        add_names(arena, names, rf_get(each->value, "ARN"));
    add_names(arena, names, rf_get(record, "requestParameters"));
    add_names(arena, names, rf_get(record, "responseElements"));
    add_names(arena, names, rf_get(record, "serviceEventDetails"));
    return names;
}

// An SNS topic between the rule and the queue wraps the event, unless its delivery is raw.
static const rf_value *event_in(rf_arena *arena, rf_bytes body) {
    rf_error ignored;
    const rf_value *message = rf_json_parse(arena, body, &ignored);
    return rf_eq(rf_get_str(message, "Type"), "Notification")
               ? rf_json_read(arena, rf_get_str(message, "Message"))
               : message;
}

rf_message_type rf_change_parse(rf_arena *arena, rf_bytes body, rf_change *change) {
    const rf_value *event = event_in(arena, body), *record = rf_get(event, "detail");
    const char *source = word_of(rf_get_str(record, "eventSource"), ALPHANUMERIC ".-");
    const char *action = word_of(rf_get_str(record, "eventName"), ALPHANUMERIC "_-.");
    if (!rf_ends(rf_get_str(event, "detail-type"), " via CloudTrail") || !*source || !*action)
        return RF_MESSAGE_UNKNOWN;
    if (rf_true(rf_get(record, "readOnly")) || rf_aws_only_reads(action) ||
        !rf_blank(rf_get_str(record, "errorCode")))
        return RF_MESSAGE_NO_CHANGE;
    const char *account =
        either(rf_get_str(record, "recipientAccountId"), rf_get_str(event, "account"));
    const char *region = either(rf_get_str(record, "awsRegion"), rf_get_str(event, "region"));
    *change = (rf_change){
        .account = word_of(account, DIGITS),
        .region = word_of(region, ALPHANUMERIC "-"),
        .service = service_named(rf_strndup(arena, source, strcspn(source, "."))),
        .action = without_version(arena, action),
        .principal = principal_of(arena, rf_get(record, "userIdentity")),
        .id = word_of(rf_get_str(record, "eventID"), ALPHANUMERIC "-"),
        .user_agent = either(rf_get_str(record, "userAgent"), ""),
        .names = names_in(arena, record),
    };
    if (!rf_time_parse(either(rf_get_str(record, "eventTime"), ""), &change->time))
        change->time = 0;
    return RF_MESSAGE_CHANGE;
}

const rf_value *rf_cloud_writes_of(rf_arena *arena, const rf_kind *kind) {
    if (!rf_eq(kind->cloud, rf_aws_dialect.cloud) || kind->credential)
        return NULL;
    rf_table_cache cache = {.dialect = &rf_aws_dialect};
    rf_error ignored; // the build has checked every table
    const rf_table *table = rf_table_get(&cache, kind, &ignored);
    rf_buf found = {.arena = &cache.arena};
    bool listed = table && rf_table_calls(table, &found, &ignored);
    if (listed && rf_aws_dialect.add_own_calls)
        rf_aws_dialect.add_own_calls(table, &found);
    const rf_named_call *calls = (const void *)found.data;
    rf_value *writes = rf_object(arena);
    for (size_t i = 0; listed && i < found.size / sizeof *calls; i++) {
        if (rf_aws_only_reads(calls[i].call))
            continue;
        const char *service = rf_strdup(arena, service_named(rf_aws_service_prefix(calls[i].api)));
        const rf_value *known = rf_get(writes, service);
        rf_value *actions = known ? rf_edit(arena, known) : rf_list(arena);
        rf_push(arena, actions, rf_string(arena, rf_strdup(arena, calls[i].call)));
        rf_set(arena, writes, service, actions);
    }
    rf_table_cache_free(&cache);
    return writes;
}
