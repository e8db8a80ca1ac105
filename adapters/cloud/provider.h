// What the dispatcher needs from a cloud. It chooses a provider by the task's kind->cloud.
#ifndef ADAPTERS_CLOUD_PROVIDER_H
#define ADAPTERS_CLOUD_PROVIDER_H

#include "adapters/cloud/config.h"
#include "adapters/cloud/job.h"
#include "adapters/cloud/long_running.h"
#include "adapters/http/client.h"

// The credentials and settings of one batch. They don't change while it lasts, so every call goes
// to the account that was checked.
typedef struct {
    const char *credentials; // a digest; sessions with the same one have the same account
    const char *identify_at; // where `identify` asks; one region may fail while another works
    const char *ca_file;     // NULL for the system's authorities
    const rf_http_tls *tls;  // this and the next two are as in rf_http_call
    const char *proxy;
    bool direct;
    bool expired; // `identify` must run again, as it also gets the access token
    bool stale;   // `identify` should run again soon, but the batch needn't wait
    void *own;    // the provider's
} rf_session;

// The `service` of calls to a metadata service, such as EC2's. These have a short time-out and use
// no proxy.
#define RF_METADATA_SERVICE "metadata"

typedef enum { RF_READ_ONE, RF_READ_ALL, RF_WRITE } rf_call_mode;

typedef struct {
    rf_call_mode mode;
    const char *service, *operation;
    const rf_value *params;
} rf_call;

typedef struct {
    const char *cloud;        // "aws"
    const char *account_word; // what messages call an account; NULL for "account"
    const char *trust_hint;   // the advice to give when a certificate is not trusted
    // Set if one credential reaches many accounts. `identify` then gives the default account, or a
    // blank. This is the error if there is no default and the task names no account.
    const char *no_default_account;
    void *(*open)(void); // state for the life of the rf_cloud
    void (*close)(void *state);
    // Sets up a batch's session. If it fails, the batch's tasks fail with RF_FAULT_DENIED.
    bool (*begin)(void *state, rf_arena *arena, const rf_identity *identity,
                  const rf_config *config, rf_session *session, rf_error *err);

    // `run` performs a task, and `identify` sets result->account and result->principal. Both
    // return false while they await replies, and are then run again; see job.h.
    bool (*identify)(rf_job *job, rf_result *result);
    bool (*run)(rf_job *job, rf_result *result);

    // Builds a whole request, except for its signature. A failure is RF_FAULT_INVALID.
    bool (*encode)(const rf_session *session, rf_arena *arena, const rf_call *call,
                   rf_http_request *request, rf_error *err);
    bool (*sign)(const rf_session *session, rf_arena *arena, const rf_call *call, int64_t now,
                 rf_http_request *request, rf_error *err);
    // Fills the reply, except for its call, status and headers.
    void (*decode)(const rf_session *session, rf_arena *arena, const rf_call *call,
                   const rf_http_response *response, rf_reply *reply);
    // The parameters for the page after this one, or NULL.
    const rf_value *(*next_page)(const rf_session *session, rf_arena *arena, const rf_call *call,
                                 const rf_value *page);
    // The long-running operation in a successful reply. NULL for a cloud that has none.
    rf_long_running (*read_operation)(const rf_session *session, rf_arena *arena,
                                      const rf_reply *reply);
} rf_provider;

// For a provider's own functions that take a job.
const rf_session *rf_job_session(const rf_job *job);
void *rf_job_context(const rf_job *job); // rf_cloud_options.context
// Reads are retried after throttling and transient faults. RF_READ_ALL follows every page, and
// joins their top-level lists. A task's one RF_WRITE is sent at most once; asking for a second, or
// for any in a task that only reads, gives RF_FAULT_INVALID.
const rf_reply *rf_job_ask(rf_job *job, const rf_call *call);

typedef struct {
    const char *failure; // a few words, or NULL
    rf_bytes output;
} rf_command_end;

// Runs a shell command, once for the batch. Returns NULL until the command ends, like a call that
// has no reply yet. Only `identify` may call this.
const rf_command_end *rf_job_command(rf_job *job, const char *line);

// Like rf_cloud_open, with the given providers, which are borrowed. A task without a kind goes to
// the first provider.
rf_cloud *rf_cloud_open_with(const rf_cloud_options *options, const rf_provider *const *providers,
                             size_t count, rf_error *err);

#endif
