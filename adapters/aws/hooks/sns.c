// SNS topics and subscriptions. Each attribute takes a call of its own.
#include "adapters/aws/hooks/hooks.h"

#define NO_POLICY "{}"

// These are removed by setting them to an empty document.
static bool takes_empty_document(const char *attribute) {
    return rf_eq(attribute, "FilterPolicy") || rf_eq(attribute, "ArchivePolicy");
}

static void hide_empty_document(rf_operation *op, rf_value *fields, const char *name) {
    if (rf_eq(rf_get_str(fields, name), NO_POLICY) || !rf_get(fields, name))
        rf_set_str(op->arena, fields, name,
                   rf_eq(rf_op_text(op, name), NO_POLICY) ? NO_POLICY : NULL);
}

// Sets the update's attribute. `only` names it, where the update has several.
static bool set_attribute(rf_operation *op, const char *call, const char *only, bool last) {
    const rf_value *sent =
        rf_op_send_fields(op, rf_object(op->arena), op->task->inputs, RF_IN_UPDATE, op->task->call);
    rf_value *params = rf_op_target(op);
    if (!params)
        return false;
    RF_EACH(attribute, rf_get(sent, "Attributes")) {
        if (only && !rf_eq(attribute->key, only))
            continue;
        bool emptied = rf_is_zero(attribute->value) && takes_empty_document(attribute->key);
        rf_set_str(op->arena, params, "AttributeName", attribute->key);
        rf_set_str(op->arena, params, "AttributeValue",
                   emptied ? NO_POLICY : rf_text_of(op->arena, attribute->value));
    }
    return rf_op_step(op, call, params, last);
}

// A create refuses some switches even when they are false, which is their default.
static bool drop_false_switches(rf_operation *op, rf_value *params) {
    rf_value *kept = rf_object(op->arena);
    RF_EACH(attribute, rf_get(params, "Attributes"))
        if (rf_eq(attribute->key, "DisplayName") || !rf_eq(rf_str(attribute->value), "false"))
            rf_set(op->arena, kept, attribute->key, attribute->value);
    rf_set(op->arena, params, "Attributes", rf_count(kept) ? kept : NULL);
    return true;
}

static bool describe_topic(rf_operation *op, const rf_value *item, rf_value *fields) {
    rf_set(op->arena, fields, "id", rf_at(item, "Attributes.TopicArn"));
    hide_empty_document(op, fields, "archivePolicy");
    return true;
}

// SNS takes no empty policy, so this puts back the one that it gives a new topic.
static bool reset_policy(rf_operation *op) {
    rf_value *params = rf_op_target(op);
    const rf_value *policy = rf_op_params(
        op,
        "{'Version': '2008-10-17', 'Id': '__default_policy_ID', 'Statement': [{"
        "'Sid': '__default_statement_ID', 'Effect': 'Allow', 'Principal': {'AWS': '*'},"
        "'Action': ['SNS:GetTopicAttributes', 'SNS:SetTopicAttributes', 'SNS:AddPermission',"
        "'SNS:RemovePermission', 'SNS:DeleteTopic', 'SNS:Subscribe',"
        "'SNS:ListSubscriptionsByTopic', 'SNS:Publish'], 'Resource': '$item.Attributes.TopicArn',"
        "'Condition': {'StringEquals': {'AWS:SourceOwner': '$account'}}}]}");
    if (!params || !policy)
        return false;
    rf_set_str(op->arena, params, "AttributeName", "Policy");
    rf_set_str(op->arena, params, "AttributeValue", rf_json(op->arena, policy));
    return rf_op_step(op, "SetTopicAttributes", params, true);
}

static bool update_topic(rf_operation *op, const rf_value *item) {
    (void)item;
    if (rf_eq(op->task->call, "policy") && !rf_op_var(op, "policy"))
        return reset_policy(op);
    return set_attribute(op, "SetTopicAttributes", NULL, true);
}

const rf_hooks rf_topic_hooks = {.name = "sns.Topic",
                                 .describe = describe_topic,
                                 .amend = drop_false_switches,
                                 .update = update_topic};

// A list shows no ARN for a subscription that awaits confirmation. Subscribing again gives it.
static const rf_value *listed_arn(rf_operation *op, const rf_value *listing) {
    RF_EACH(each, rf_get(listing, "Subscriptions")) {
        const rf_value *arn = rf_get(each->value, "SubscriptionArn");
        if (rf_starts(rf_str(arn), "arn:") &&
            rf_equal(rf_get(each->value, "Endpoint"), rf_op_var(op, "endpoint")) &&
            rf_op_same(op, "protocol", rf_get(each->value, "Protocol"), rf_op_var(op, "protocol")))
            return arn;
    }
    return NULL;
}

static bool fetch_subscription(rf_operation *op, const rf_value **item) {
    const rf_value *arn = rf_op_var(op, "id");
    const rf_reply *reply;
    if (!arn) {
        reply = rf_op_try(op, "ListSubscriptionsByTopic",
                          rf_op_params(op, "{'TopicArn': '$topicArn'}"));
        if (!reply || reply->fault)
            return rf_op_missed(op, reply);
        if (!(arn = listed_arn(op, reply->value)))
            return true;
    }
    reply = rf_op_try(op, "GetSubscriptionAttributes",
                      rf_with(op->arena, NULL, "SubscriptionArn", arn));
    if (!reply || reply->fault)
        return rf_op_missed(op, reply);
    *item = reply->value;
    return true;
}

// Ready doesn't wait for a confirmation that takes a person.
static bool confirms_itself(const rf_operation *op, const char *protocol) {
    if (rf_starts(protocol, "http"))
        return rf_true(rf_op_var(op, "endpointAutoConfirms"));
    return !rf_starts(protocol, "email");
}

static bool describe_subscription(rf_operation *op, const rf_value *item, rf_value *fields) {
    const rf_value *attributes = rf_get(item, "Attributes");
    bool pending = rf_eq(rf_get_str(attributes, "PendingConfirmation"), "true");
    rf_set(op->arena, fields, "pendingConfirmation", rf_bool(pending));
    rf_set(op->arena, fields, "confirmationWasAuthenticated",
           rf_bool(rf_eq(rf_get_str(attributes, "ConfirmationWasAuthenticated"), "true")));
    hide_empty_document(op, fields, "filterPolicy");
    // Without a filter, SNS shows no scope.
    if (!rf_get(attributes, "FilterPolicyScope") && !rf_op_var(op, "filterPolicy") &&
        rf_op_var(op, "filterPolicyScope"))
        rf_set(op->arena, fields, "filterPolicyScope", rf_op_var(op, "filterPolicyScope"));
    if (pending && confirms_itself(op, rf_get_str(attributes, "Protocol")))
        op->presence = RF_PENDING;
    return true;
}

static bool is_no_filter(const rf_value *filter) {
    return rf_is_zero(filter) || rf_eq(rf_str(filter), NO_POLICY);
}

// A nested filter is valid only while the scope is the message's body. So that scope is set before
// the filter, and the other one after it.
static bool update_filter(rf_operation *op, const rf_value *shown) {
    const rf_value *filter = rf_get(op->task->inputs, "filterPolicy"),
                   *had = rf_get(shown, "FilterPolicy");
    const char *scope = rf_op_text(op, "filterPolicyScope");
    const char *had_scope = rf_get_str(shown, "FilterPolicyScope");
    bool new_filter = filter && !(is_no_filter(filter) && is_no_filter(had)) &&
                      !rf_op_same(op, "filterPolicy", had, filter);
    bool new_scope = !rf_blank(scope) && !rf_eq(scope, had_scope ? had_scope : "MessageAttributes");
    bool scope_first = !rf_blank(scope) &&
                       (!new_filter || (new_scope && had_scope && rf_eq(scope, "MessageBody")));
    return set_attribute(op, "SetSubscriptionAttributes",
                         scope_first ? "FilterPolicyScope" : "FilterPolicy",
                         !(new_filter && new_scope));
}

static bool update_subscription(rf_operation *op, const rf_value *item) {
    return rf_eq(op->task->call, "filter")
               ? update_filter(op, rf_get(item, "Attributes"))
               : set_attribute(op, "SetSubscriptionAttributes", NULL, true);
}

const rf_hooks rf_subscription_hooks = {.name = "sns.TopicSubscription",
                                        .fetch = fetch_subscription,
                                        .describe = describe_subscription,
                                        .amend = drop_false_switches,
                                        .update = update_subscription};
