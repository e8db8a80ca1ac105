// The clouds, as the engine sees them: it starts tasks and later gets their results. AWS, GCP,
// Kubernetes and the simulator's model all stand behind this interface.
#ifndef REFOLD_CLOUD_H
#define REFOLD_CLOUD_H

#include "refold/event.h"
#include "refold/kind.h"

typedef enum {
    // Gives result.account for identity.config.
    RF_TASK_CONNECT,
    // Reads one object. The read uses identity.id if that is set and the cloud chooses the kind's
    // ids, and otherwise the key fields in identity.locator. If a batched read misses the object,
    // the object is read again by itself. For an RF_REPEAT_BY_LIST kind without an id, the result
    // is RF_ABSENT, and observation.fields lists the ids that exist.
    RF_TASK_READ,
    // Looks for the object that a create with an unknown outcome may have made. That is the object
    // whose tags carry owner_tags.token (the adapter checks the tags itself), or else the object
    // that has the natural key. For RF_REPEAT_BY_LIST, `observed` lists the ids from before the
    // create, and the task looks for a new id whose object wasn't made long after `deadline`.
    RF_TASK_FIND,
    // Lists the kind's objects in the region whose tags carry owner_tags.log. If `tags` is set, the
    // task instead gives the id or the locator of each object that has all of `tags`, or nothing if
    // the kind can't be found by tag. Such searches may share calls if each also has `tags` as its
    // identity.locator. With `discovers`, the task instead makes the kind's `discover.list`, whose
    // variables are the task's inputs. result.result is then a JSON list with an object for each
    // entry: the inputs that identify it, its `_id`, and `_stock: true` if the cloud made it.
    RF_TASK_LIST,
    // Says what would make the cloud refuse to delete the object, for a kind with `has_users`.
    // result.result is a JSON list of users, each with these members:
    //     what     words for the user, such as "the instance i-1a2b"
    //     id       its external name, or an S3 object's key
    //     service  if the cloud gives no id: the service that it belongs to, such as "rds"
    //     alias    another spelling of the id
    //     idle     true if no traffic depends on it
    // The engine ignores the users that it manages itself. The list omits whatever the delete
    // itself removes, such as a bucket's objects with forceDestroy.
    RF_TASK_USERS,
    // Asks about the long-running operation that a write started. task.result is that write's
    // result, and the answer is in result.operation.
    RF_TASK_POLL,
    // The remaining tasks are writes. Each makes at most one mutating call, and may read first. A
    // write never repeats its call, with one exception: if GCP refuses a policy for a stale etag,
    // the task reads the policy and sends the call again.
    RF_TASK_CREATE,
    RF_TASK_UPDATE, // the update named by `call`; RF_PARTLY if that needs a further call
    RF_TASK_DELETE, // RF_PARTLY if the call only cleared the way, such as by emptying a bucket
    RF_TASK_ORPHAN, // removes refold's tags
} rf_task_type;

typedef struct rf_permit rf_permit;

#define RF_TAG_KIND "crossplane-kind"
#define RF_TAG_NAME "crossplane-name"
#define RF_TAG_CONFIG "crossplane-providerconfig"
#define RF_TAG_PLACE "refold-place" // of a namespaced or composed resource

#define RF_CONFIG_SECRET "_secret"

typedef struct {
    rf_task_type type;
    const rf_kind *kind;
    rf_identity identity;
    // The spec of the ProviderConfig that identity.config names, or NULL if there is none. The
    // extra member RF_CONFIG_SECRET holds the value that the spec's secretRef points to.
    const rf_value *config;
    // For a create or an update, the values that the object should have. For a read, a delete or an
    // orphaning, the values that were last written. `local` fields, such as forceDestroy, always
    // come from the newest manifest. A field that is being reset has its `reset` value.
    const rf_value *inputs;
    const rf_value *observed; // the last observation's fields, or NULL
    const rf_value *result;   // the last result that a write gave, or NULL
    const char *call;
    // For an update, the fields that differ: {"FIELD": {"from": ..., "to": ...}}. For tags, `to`
    // holds just the tags to set, and "remove" lists the keys to remove. The update "tags" also
    // sets `owner_tags`, and may be asked to do only that.
    const rf_value *changes;
    // For an update or a delete of several steps: the API calls that have just succeeded as its
    // steps. None is sent again with the same parameters, since only a lagging read calls for that.
    const rf_value *steps_taken;
    // For a write: the origin tags, which tell people what resource the object belongs to. They are
    // added along with new owner tags if the cloud's limit on tags leaves room, and are removed
    // along with the owner tags.
    const rf_value *tags;
    // For a read of a kind with `has_private`: forProvider merged with initProvider. A private
    // value that appears here in clear needn't be sealed when it is read.
    const rf_value *stated;
    rf_owner_tags owner_tags; // refold's tags for this object; in a read, only the uid last seen
    const char *token;        // the intent's: the client token, and part of the User-Agent
    int64_t deadline;         // of a write: nothing is sent after it, and no reply is awaited
    // Of a delete: the object is so new that reads may miss it, so a miss doesn't prove it absent.
    // Of a read: refold has created the object, and no read has shown it yet.
    bool may_be_unseen;
    // Of a read: the object is the resource's current one, and refold hasn't deleted it. If the
    // cloud has put a copy in its place, the read may report the copy, with its id.
    bool follows_copy;
    // Of an update: reads may not yet show an earlier one of the same name, or a related stop or
    // restart. So a read that shows nothing to write proves nothing, and gives RF_FAULT_NOT_YET.
    bool follows_update;
    bool discovers;    // of a list: every object is wanted, whatever its tags
    bool background;   // part of a sweep: batch it, and let other tasks go first
    bool sequel;       // run this read first: the reconcile's earlier reads expire while it waits
    bool adopted;      // of a write: the object was adopted, by external name or approval
    rf_permit *permit; // of a write: what `reserve` gave for it, or NULL
} rf_task;

typedef struct {
    const char *id, *locator; // blank: as in the task
    rf_observation observation;
} rf_found;

// Where a long-running operation stands.
typedef enum {
    RF_NO_OPERATION,
    RF_OPERATION_RUNNING,
    RF_OPERATION_SUCCEEDED, // the result's `outcome` and `found` are those of the write
    RF_OPERATION_FAILED,    // its `operation_fault`, `code` and `message` say why
    RF_OPERATION_EXPIRED,   // the cloud doesn't know the operation, or no longer does
} rf_operation_state;

typedef struct {
    // A task that sent no mutating call is RF_DONE or RF_REFUSED. A read of a missing object is
    // RF_DONE with RF_ABSENT; a delete of one is RF_REFUSED with RF_FAULT_ABSENT.
    rf_outcome outcome;
    rf_fault fault;
    const char *call; // the mutating call, or the one that failed: "CreateVpc"
    const char *code; // the cloud's error code
    // One line: the call, the cause and the way out. The same fault must give the same line, so
    // it holds no request id and no time.
    const char *message;
    const char *request_id;
    const char *account;
    // Whose the credentials are, such as an ARN. Only a task that had to sign in has it.
    const char *principal;
    rf_found found; // of a read; a create gives only the id and the locator
    // The read used a listing that may lag, and saw no change. Read the object itself before
    // recording any event.
    bool secondhand;
    // JSON: atProvider fields that only this write's reply shows. A write that has started a
    // long-running operation is RF_UNKNOWN without a fault, and names the operation here.
    const char *result;
    // Of an RF_TASK_POLL. `fault` is about the poll itself, and never about the operation.
    rf_operation_state operation;
    rf_fault operation_fault;
    const rf_found *listed;
    size_t listed_count;
} rf_result;

// The result is borrowed for the call. The callback may start tasks.
typedef void rf_task_done(void *context, void *cookie, const rf_result *result);

typedef struct rf_cloud rf_cloud;

typedef struct {
    // Borrows the task until its result is delivered, by a later poll. Reads that are started
    // between two polls may share calls; no read is answered from a call sent before it started.
    void (*start)(rf_cloud *cloud, const rf_task *task, void *cookie);
    // Never waits. Lowers *wake to the time by which the cloud must be polled again, even if `fd`
    // stays quiet.
    void (*poll)(rf_cloud *cloud, rf_task_done *done, void *context, int64_t now, int64_t *wake);
    // Abandons unfinished tasks.
    void (*close)(rf_cloud *cloud);

    // The remaining operations may be NULL, for a cloud without rate limits.
    // Asks for a permit to make a write, before the write's deadline starts to run. Only the task's
    // type, kind, identity and call are read. If *granted is false, a later poll grants the permit,
    // and signals that by calling `done` with the cookie and an empty result.
    rf_permit *(*reserve)(rf_cloud *cloud, const rf_task *task, void *cookie, int64_t now,
                          bool *granted);
    // Gives back a granted permit, when its write has a result or won't be made.
    void (*release)(rf_cloud *cloud, rf_permit *permit, int64_t now);
    // Sets the fraction of each rate limit budget that this process may use: above 0, and at
    // most 1.
    void (*share)(rf_cloud *cloud, double share);
    // While this is on, no further call of a `background` task is sent. Keep it brief.
    void (*hold_back)(rf_cloud *cloud, bool on);
} rf_cloud_ops;

struct rf_cloud {
    const rf_cloud_ops *ops;
    int fd; // readable when poll has work; -1 if there is none
};

#define RF_POD_KUBECONFIG "in-cluster"

typedef struct {
    int64_t call_timeout; // for each call of a read
    bool rate_limit;
    bool config_files; // a ProviderConfig may name this machine's files and variables
    // A ProviderConfig may send this machine's credentials to an endpoint that it names.
    bool config_endpoints;
    // The worker's own cluster: a kubeconfig's path, RF_POD_KUBECONFIG for the Pod's service
    // account, or NULL for none.
    const char *kubeconfig;
    size_t most_calls; // in flight at once; 0 for the default
    // May be NULL. Called at the end of each request, retries and pages included. The names come
    // from refold's own tables, so they are few enough to be metric labels.
    void (*called)(void *context, const char *cloud, const char *service, rf_fault fault);
    // May be NULL. Called with the time that a reply's Date header gives, even if the call failed.
    void (*dated)(void *context, const char *cloud, int64_t time);
    void *context;
} rf_cloud_options;

// A member of the result of the update "tags", and so of atProvider. It holds the error with which
// the cloud denied refold's owner tags, if the object does without them.
#define RF_OWNER_TAGS_DENIED "ownerTagsDenied"

// The rf_rules_lookup to give the catalogue: it finds the C rules of the clouds' kinds.
const rf_rules *rf_rules_named(const char *name);

// The names of the real clouds, as in rf_kind.cloud. NULL past the last.
const char *rf_cloud_name_at(size_t position);
// The real clouds. Cheap: credentials, TLS and API tables are loaded when first needed.
rf_cloud *rf_cloud_open(const rf_cloud_options *options, rf_error *err);

// Checks a cloud kind's call table, also against the cloud's API. The build runs this for every
// kind. An error starts with the key at fault, such as "calls.read.items: ".
RF_MUST_CHECK bool rf_cloud_check_kind(const rf_kind *kind, rf_error *err);
// The same for the files in schemas/services/. An error names the file.
RF_MUST_CHECK bool rf_cloud_check_services(rf_error *err);

// How some manifests use one cloud kind.
typedef struct {
    const rf_kind *kind;
    // An object whose keys are the fields that they set, at any depth. For a kind in a cluster, the
    // keys are "GROUP/KIND" of the objects instead.
    const rf_value *fields;
    bool read_only;
    bool discovers; // the kind's objects are also listed, for `refold discover`
} rf_kind_use;

// Adds the permissions that this use needs, as keys of the object `permissions`.
RF_MUST_CHECK bool rf_cloud_add_permissions(rf_arena *arena, const rf_kind_use *use,
                                            rf_value *permissions, rf_error *err);
// Those permissions as the cloud takes them: a list of texts, of which there are several only if
// one would be too large. NULL if there is no such cloud.
const rf_value *rf_cloud_permission_documents(rf_arena *arena, const char *cloud,
                                              const rf_value *permissions);

#endif
