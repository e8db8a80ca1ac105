// Hooks for SNS subscriptions.
#include "adapters/aws/hooks/hooks.h"
#include "adapters/cloud/forms/write_forms.h"

#include <string.h>

// The listing shows no ARN for a subscription that awaits confirmation.
static bool is_listed(const rf_value *attributes, const rf_value *listing) {
    RF_EACH(each, rf_get(listing, "Subscriptions")) {
        const char *arn = rf_get_str(each->value, "SubscriptionArn");
        if (rf_eq(arn, rf_get_str(attributes, "SubscriptionArn")) ||
            (rf_eq(arn, "PendingConfirmation") &&
             rf_equal(rf_get(each->value, "Endpoint"), rf_get(attributes, "Endpoint"))))
            return true;
    }
    return false;
}

// SNS goes on showing a subscription for two days after its topic is deleted, even if a new topic
// has the same name. So a read also asks the topic, where that is allowed. A write doesn't, because
// a listing that lags must not make a delete look finished.
static bool fetch_subscription(rf_operation *op, const rf_value **item) {
    if (!rf_op_fetch_plainly(op, item))
        return false;
    const rf_value *attributes = rf_get(*item, "Attributes");
    const rf_value *topic = rf_get(attributes, "TopicArn");
    if (!topic || op->task->type != RF_TASK_READ)
        return true;
    const rf_reply *reply =
        rf_op_try(op, "ListSubscriptionsByTopic", rf_with(op->arena, NULL, "TopicArn", topic));
    if (reply && reply->fault == RF_FAULT_DENIED)
        return true;
    if (!reply || reply->fault) {
        *item = NULL;
        return rf_op_missed(op, reply);
    }
    if (!is_listed(attributes, reply->value))
        *item = NULL;
    return true;
}

// SNS shows the password in an endpoint's URL as asterisks.
static bool is_masked_form_of(const char *given, const char *shown) {
    static const char mask[] = ":****@";
    const char *masked = given && shown ? strstr(shown, mask) : NULL;
    if (!masked)
        return false;
    size_t up_to_password = (size_t)(masked - shown) + 1;
    return strncmp(given, shown, up_to_password) == 0 &&
           rf_ends(given + up_to_password, strchr(masked, '@'));
}

// Whether the subscription gets confirmed without a person's action. Only then does an unconfirmed
// subscription count as not ready. An email subscription, for example, is ready at once.
static bool confirms_itself(const rf_operation *op, const char *protocol) {
    if (rf_starts(protocol, "http"))
        return rf_true(rf_op_var(op, "endpointAutoConfirms"));
    return !rf_starts(protocol, "email");
}

static bool describe_subscription(rf_operation *op, const rf_value *item, rf_value *fields) {
    const rf_value *attributes = rf_get(item, "Attributes");
    bool pending = rf_true(rf_get(fields, "pendingConfirmation"));
    if (is_masked_form_of(rf_op_text(op, "endpoint"), rf_get_str(fields, "endpoint")))
        rf_set(op->arena, fields, "endpoint", rf_op_var(op, "endpoint"));
    // Without a filter, SNS shows no scope.
    if (!rf_get(attributes, "FilterPolicyScope") && !rf_op_var(op, "filterPolicy") &&
        rf_op_var(op, "filterPolicyScope"))
        rf_set(op->arena, fields, "filterPolicyScope", rf_op_var(op, "filterPolicyScope"));
    if (pending && confirms_itself(op, rf_get_str(attributes, "Protocol")))
        op->presence = RF_PENDING;
    return true;
}

// A nested filter policy is valid only while the scope is MessageBody. So a change to MessageBody
// is sent before the new filter, and a change to MessageAttributes after it. This goes by
// the task's changes, since the task's own read may be from before the last update.
static bool update_filter(rf_operation *op) {
    const rf_value *filter = rf_get(op->task->changes, "filterPolicy"),
                   *scope = rf_get(op->task->changes, "filterPolicyScope");
    if (!filter || !scope)
        return rf_attributes_set(op, filter ? "FilterPolicy" : "FilterPolicyScope", true);
    bool scope_first = rf_eq(rf_get_str(scope, "to"), "MessageBody");
    bool is_second = rf_count(op->task->steps_taken) > 0;
    return rf_attributes_set(op, scope_first != is_second ? "FilterPolicyScope" : "FilterPolicy",
                             is_second);
}

// SNS refuses an empty redrive policy. A call without a value removes the policy.
static bool remove_redrive_policy(rf_operation *op) {
    return rf_op_step(
        op, "SetSubscriptionAttributes",
        rf_op_params(op, "{'SubscriptionArn': '$id', 'AttributeName': 'RedrivePolicy'}"), true);
}

static bool update_subscription(rf_operation *op, const rf_value *item) {
    (void)item;
    if (rf_eq(op->task->call, "redrive") && !rf_op_var(op, "redrivePolicy"))
        return remove_redrive_policy(op);
    return rf_eq(op->task->call, "filter") ? update_filter(op) : rf_attributes_set(op, NULL, true);
}

const rf_hooks rf_subscription_hooks = {.name = "sns.TopicSubscription",
                                        .calls =
                                            "ListSubscriptionsByTopic SetSubscriptionAttributes",
                                        .fetch = fetch_subscription,
                                        .describe = describe_subscription,
                                        .update = update_subscription};
