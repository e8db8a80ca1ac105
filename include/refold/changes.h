// A cloud's reports of who changed what: CloudTrail's events, from an SQS queue. Anyone who may
// send to the queue can write one, so a report is only a hint that some object is worth a read.
#ifndef REFOLD_CHANGES_H
#define REFOLD_CHANGES_H

#include "refold/cloud.h"

#define RF_MOST_CHANGE_NAMES 2000 // any further values of one event are ignored

// One successful write call. Its strings are never NULL.
typedef struct {
    const char *account, *region;
    const char *service; // as in rf_cloud_writes_of; blank if the call may concern any service
    // These three are short and safe as one line, so they may be journalled.
    const char *action;    // "RevokeSecurityGroupIngress"
    const char *principal; // usually an ARN
    const char *id;        // the cloud's id for the report
    int64_t time;          // of the call, cut to the second; 0 if the report doesn't say
    const char *user_agent;
    // A list of the strings and numbers in the call's parameters and reply, as text. Some of them
    // name objects, and others may be secrets.
    const rf_value *names;
} rf_change;

typedef enum {
    RF_MESSAGE_CHANGE,
    RF_MESSAGE_NO_CHANGE, // a report of a read, of a failed call, or of no call at all
    RF_MESSAGE_UNKNOWN,   // not a report
} rf_message_type;

// Reads a message's body. *change is filled only for RF_MESSAGE_CHANGE.
rf_message_type rf_change_parse(rf_arena *arena, rf_bytes body, rf_change *change);

// The write calls that refold makes for a kind: an object with a list of actions for each service.
// NULL if the kind's cloud gives no reports.
const rf_value *rf_cloud_writes_of(rf_arena *arena, const rf_kind *kind);

typedef struct rf_change_queue rf_change_queue;

// Arguments are borrowed for the call.
typedef struct {
    void *context;
    void (*change)(void *context, const rf_change *change);
    // Called when rf_change_queue_status's `trouble` changes; with NULL when the queue works again.
    void (*trouble)(void *context, const char *line);
} rf_change_sink;

typedef struct {
    int64_t messages[RF_MESSAGE_UNKNOWN + 1]; // received so far, by type
    const char *trouble;                      // one line, or NULL; valid until the next poll
} rf_queue_status;

// Fails only if the URL is not that of a queue. It makes no call, and copies its arguments. The
// queue is reached with this machine's own credentials.
rf_change_queue *rf_change_queue_open(const char *url, const rf_cloud_options *options,
                                      const rf_change_sink *sink, rf_error *err);
void rf_change_queue_close(rf_change_queue *queue); // takes NULL
int rf_change_queue_fd(const rf_change_queue *queue);
// Never waits. Passes on what has been received, and deletes it from the queue. An unknown message
// is left there, since the URL may be that of another program's queue. If `receiving` is set, it
// also keeps a long poll open, with a back-off after failures.
void rf_change_queue_poll(rf_change_queue *queue, bool receiving, int64_t now, int64_t *wake);
rf_queue_status rf_change_queue_status(const rf_change_queue *queue);

// Asks for the queue's attributes, and takes no message. Poll until rf_change_queue_probed is
// true. Then either the status has trouble, or *waiting is roughly how many messages wait.
void rf_change_queue_probe(rf_change_queue *queue);
bool rf_change_queue_probed(const rf_change_queue *queue, int64_t *waiting);

// AWS's documents from rf_cloud_permission_documents, with what a worker needs for this one queue.
const rf_value *rf_change_queue_allow(rf_arena *arena, const rf_value *documents, const char *url,
                                      rf_error *err);

#endif
