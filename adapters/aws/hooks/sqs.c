// Hooks for SQS queues.
#include "adapters/aws/hooks/hooks.h"

#include <string.h>

static bool fetch_queue(rf_operation *op, const rf_value **item) {
    const rf_reply *reply = rf_op_try_read(op);
    if (!reply || reply->fault)
        return rf_op_missed(op, reply);
    const char *arn = rf_bytes_of(rf_str(rf_at(reply->value, "Attributes.QueueArn"))).data;
    const char *colon = strrchr(arn, ':');
    if (!colon)
        return rf_op_refuse(op, RF_FAULT_UNKNOWN, "GetQueueAttributes: the reply has no ARN");
    // A URL may name another account's queue.
    if (!strstr(arn, rf_format(op->arena, ":%s:", rf_job_account(op->job))))
        op->presence = RF_FOREIGN;
    rf_value *queue = rf_edit(op->arena, reply->value);
    rf_set(op->arena, queue, "QueueUrl", rf_op_var(op, "id"));
    rf_set_str(op->arena, queue, "QueueName", colon + 1);
    *item = queue;
    return true;
}

// Removing a queue's KMS key would leave the queue unencrypted, so this turns on SQS-managed
// encryption, which is the default for a new queue.
static void keep_encrypted(rf_operation *op, rf_value *attributes) {
    static const char managed[] = "SqsManagedSseEnabled";
    const rf_value *key = rf_get(attributes, "KmsMasterKeyId");
    if (rf_get(op->task->changes, "kmsMasterKeyId") && rf_is_zero(key) &&
        !rf_get(attributes, managed))
        rf_set_str(op->arena, attributes, managed, "true");
}

// A standard queue refuses a FIFO queue's attributes, even when they are false.
static bool amend_queue(rf_operation *op, rf_value *params) {
    bool fifo = rf_ends(rf_op_text(op, "name"), ".fifo");
    static const char *const switches[] = {"FifoQueue", "ContentBasedDeduplication"};
    rf_value *attributes = rf_edit(op->arena, rf_get(params, "Attributes"));
    for (size_t i = 0; i < RF_COUNT(switches); i++)
        if (!fifo && rf_eq(rf_get_str(attributes, switches[i]), "false"))
            rf_set(op->arena, attributes, switches[i], NULL);
    keep_encrypted(op, attributes);
    rf_set(op->arena, params, "Attributes", rf_count(attributes) ? attributes : NULL);
    return true;
}

const rf_hooks rf_queue_hooks = {.name = "sqs.Queue", .fetch = fetch_queue, .amend = amend_queue};
