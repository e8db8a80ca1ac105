// Long-polls an SQS queue for CloudTrail's events. It has a dispatcher of its own, so that a poll
// that waits takes none of the calls in flight that reconciles may use.
//
// The calls are sqs:ReceiveMessage, sqs:DeleteMessageBatch and sqs:GetQueueAttributes.
#include "adapters/aws/call.h"
#include "adapters/aws/changes/queue_url.h"
#include "adapters/aws/provider.h"
#include "refold/changes.h"

#include <stdlib.h>

#define LONG_POLL (20 * RF_SECOND) // the longest that SQS allows
#define FIRST_BACKOFF RF_SECOND
#define LONGEST_BACKOFF RF_MINUTE
// An endpoint that answers an empty long poll at once is asked no more often than this.
#define EMPTY_POLL_GAP (RF_SECOND / 5)

enum { BATCH = 10, MOST_DELETES = 4 };

typedef enum { RECEIVE, DELETE, PROBE, CALL_TYPES } call_type;

static const char *const operations[] = {
    [RECEIVE] = "ReceiveMessage", [DELETE] = "DeleteMessageBatch", [PROBE] = "GetQueueAttributes"};

// A call in flight, or a free place for one.
typedef struct {
    call_type type;
    bool busy;
    rf_arena arena;
    rf_task task;
} call;

struct rf_change_queue {
    rf_arena arena;
    const char *url, *region;
    rf_change_sink sink;
    rf_provider provider;
    const rf_provider *providers[1];
    rf_cloud *cloud;
    call receive, probe, deletes[MOST_DELETES];
    int64_t now, asked_at, receive_at, backoff;
    int64_t waiting; // from the probe
    int64_t messages[RF_MESSAGE_UNKNOWN + 1];
    bool is_suspect;               // it has given unknown messages, and no others
    rf_error troubles[CALL_TYPES]; // of the last call of each type
    rf_error told;                 // the trouble that the sink was last given
};

// Stands in for the AWS provider's `run`. Each of the calls is safe to repeat, as a read is.
static bool run_call(rf_job *job, rf_result *result) {
    const rf_task *task = rf_job_task(job);
    rf_aws_pin_account(job);
    const rf_reply *reply = rf_aws_read(job, "sqs", task->call, task->inputs);
    if (!reply)
        return false;
    if (reply->fault)
        return rf_job_fail(result, reply);
    result->result = rf_json(rf_job_arena(job), reply->value);
    return true;
}

// The parameters must be in the call's arena.
static void start(rf_change_queue *queue, call *c, call_type type, rf_value *params) {
    rf_set_str(&c->arena, params, "QueueUrl", queue->url);
    c->type = type;
    c->busy = true;
    c->task = (rf_task){.type = RF_TASK_POLL,
                        .identity.region = queue->region,
                        .call = operations[type],
                        .inputs = params};
    queue->cloud->ops->start(queue->cloud, &c->task, c);
}

static call *free_delete(rf_change_queue *queue) {
    for (size_t i = 0; i < MOST_DELETES; i++)
        if (!queue->deletes[i].busy)
            return &queue->deletes[i];
    return NULL;
}

static void start_receive(rf_change_queue *queue) {
    rf_arena *arena = &queue->receive.arena;
    rf_value *params = rf_object(arena);
    rf_set(arena, params, "MaxNumberOfMessages", rf_number(arena, BATCH));
    rf_set(arena, params, "WaitTimeSeconds", rf_number(arena, (double)LONG_POLL / RF_SECOND));
    queue->asked_at = queue->now;
    start(queue, &queue->receive, RECEIVE, params);
}

// A receive starts only while there is a place for its delete.
static void start_delete(rf_change_queue *queue, const rf_value *receipts) {
    call *c = free_delete(queue);
    rf_value *params = rf_object(&c->arena), *entries = rf_list(&c->arena);
    RF_EACH(receipt, receipts) {
        rf_value *entry = rf_object(&c->arena);
        rf_set_str(&c->arena, entry, "Id", rf_format(&c->arena, "%zu", rf_count(entries)));
        rf_set(&c->arena, entry, "ReceiptHandle", rf_copy(&c->arena, receipt->value));
        rf_push(&c->arena, entries, entry);
    }
    rf_set(&c->arena, params, "Entries", entries);
    start(queue, c, DELETE, params);
}

static void back_off(rf_change_queue *queue) {
    int64_t doubled = queue->backoff ? 2 * queue->backoff : FIRST_BACKOFF;
    queue->backoff = doubled < LONGEST_BACKOFF ? doubled : LONGEST_BACKOFF;
    queue->receive_at = queue->now + queue->backoff;
}

// Whether the message was understood.
static bool take_message(rf_change_queue *queue, const rf_value *message) {
    RF_SCRATCH(scratch);
    rf_change change;
    rf_message_type type =
        rf_change_parse(&scratch, rf_bytes_of(rf_get_str(message, "Body")), &change);
    queue->messages[type]++;
    if (type == RF_MESSAGE_CHANGE)
        queue->sink.change(queue->sink.context, &change);
    return type != RF_MESSAGE_UNKNOWN;
}

static void take_messages(rf_change_queue *queue, rf_arena *scratch, const rf_value *messages) {
    rf_value *receipts = rf_list(scratch);
    RF_EACH(each, messages)
        if (take_message(queue, each->value))
            rf_push(scratch, receipts, rf_get(each->value, "ReceiptHandle"));
    if (rf_count(receipts))
        start_delete(queue, receipts);
    queue->is_suspect = queue->messages[RF_MESSAGE_UNKNOWN] &&
                        !queue->messages[RF_MESSAGE_CHANGE] &&
                        !queue->messages[RF_MESSAGE_NO_CHANGE];
    // A receive hides messages from the queue's real consumer, if there is one.
    if (queue->is_suspect && rf_count(messages)) {
        back_off(queue);
        return;
    }
    queue->backoff = 0;
    queue->receive_at = rf_count(messages) ? 0 : queue->asked_at + EMPTY_POLL_GAP;
}

static void take_reply(rf_change_queue *queue, call_type type, const char *json) {
    RF_SCRATCH(scratch);
    const rf_value *reply = rf_json_read(&scratch, json);
    const char *failed = rf_str(rf_at(reply, "Failed[0].Code"));
    const char *waiting = rf_str(rf_at(reply, "Attributes.ApproximateNumberOfMessages"));
    if (type == RECEIVE)
        take_messages(queue, &scratch, rf_get(reply, "Messages"));
    else if (type == PROBE && waiting)
        queue->waiting = strtoll(waiting, NULL, 10);
    else if (type == DELETE && failed)
        rf_fail(&queue->troubles[type], RF_UNAVAILABLE, "%s: %s; some messages will come again",
                operations[type], rf_one_line(&scratch, failed, 80));
}

static void take_result(void *context, void *cookie, const rf_result *result) {
    rf_change_queue *queue = context;
    call *c = cookie;
    rf_error *trouble = &queue->troubles[c->type];
    *trouble = (rf_error){0};
    if (result->fault == RF_FAULT_ABSENT)
        rf_fail(trouble, RF_UNAVAILABLE, "there is no such queue; check the URL");
    else if (result->fault)
        rf_fail(trouble, RF_UNAVAILABLE, "%s", result->message);
    else
        take_reply(queue, c->type, result->result);
    if (result->fault && c->type == RECEIVE)
        back_off(queue);
    rf_arena_free(&c->arena);
    c->busy = false;
}

static const char *trouble_of(const rf_change_queue *queue) {
    for (call_type type = 0; type < CALL_TYPES; type++)
        if (queue->troubles[type].code)
            return queue->troubles[type].text;
    return queue->is_suspect ? "its messages are not CloudTrail's events, and are left in it; "
                               "check the URL, and that the rule's target passes whole events"
                             : NULL;
}

static void tell_trouble(rf_change_queue *queue) {
    const char *trouble = trouble_of(queue);
    if (rf_eq(trouble, queue->told.text))
        return;
    rf_fail(&queue->told, RF_UNAVAILABLE, "%s", trouble ? trouble : "");
    if (queue->sink.trouble)
        queue->sink.trouble(queue->sink.context, trouble);
}

void rf_change_queue_poll(rf_change_queue *queue, bool receiving, int64_t now, int64_t *wake) {
    queue->now = now;
    queue->cloud->ops->poll(queue->cloud, take_result, queue, now, wake);
    tell_trouble(queue);
    if (!receiving || queue->receive.busy || !free_delete(queue))
        return;
    // The second test is for a clock that has been set back.
    if (now >= queue->receive_at || queue->receive_at > now + LONGEST_BACKOFF)
        start_receive(queue);
    else if (queue->receive_at < *wake)
        *wake = queue->receive_at;
}

rf_queue_status rf_change_queue_status(const rf_change_queue *queue) {
    rf_queue_status status = {.trouble = trouble_of(queue)};
    for (size_t i = 0; i < RF_COUNT(status.messages); i++)
        status.messages[i] = queue->messages[i];
    return status;
}

void rf_change_queue_probe(rf_change_queue *queue) {
    rf_arena *arena = &queue->probe.arena;
    const rf_value *params =
        rf_json_read(arena, "{\"AttributeNames\":[\"ApproximateNumberOfMessages\"]}");
    start(queue, &queue->probe, PROBE, rf_edit(arena, params));
}

bool rf_change_queue_probed(const rf_change_queue *queue, int64_t *waiting) {
    *waiting = queue->waiting;
    return !queue->probe.busy;
}

rf_change_queue *rf_change_queue_open(const char *url, const rf_cloud_options *options,
                                      const rf_change_sink *sink, rf_error *err) {
    rf_change_queue *queue = rf_heap_alloc(sizeof *queue);
    rf_queue_url parts;
    if (rf_queue_url_parse(&queue->arena, url, &parts, err)) {
        queue->url = rf_strdup(&queue->arena, url);
        queue->region = parts.region;
        queue->sink = *sink;
        queue->provider = rf_aws_provider;
        queue->provider.run = run_call;
        queue->providers[0] = &queue->provider;
        const rf_cloud_options own = {.call_timeout = LONG_POLL + options->call_timeout};
        queue->cloud = rf_cloud_open_with(&own, queue->providers, 1, err);
    }
    if (queue->cloud)
        return queue;
    rf_change_queue_close(queue);
    return NULL;
}

int rf_change_queue_fd(const rf_change_queue *queue) {
    return queue->cloud->fd;
}

void rf_change_queue_close(rf_change_queue *queue) {
    if (!queue)
        return;
    if (queue->cloud)
        queue->cloud->ops->close(queue->cloud);
    for (size_t i = 0; i < MOST_DELETES; i++)
        rf_arena_free(&queue->deletes[i].arena);
    rf_arena_free(&queue->receive.arena);
    rf_arena_free(&queue->probe.arena);
    rf_arena_free(&queue->arena);
    free(queue);
}
