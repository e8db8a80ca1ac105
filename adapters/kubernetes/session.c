// Signs in to a cluster, and finds out which one it is.
#include "adapters/kubernetes/session.h"

#include "adapters/kubernetes/api/exec.h"
#include "adapters/kubernetes/call.h"
#include "adapters/kubernetes/config.h"
#include "refold/map.h"

#include <stdlib.h>
#include <time.h>

#define ADDRESS_PREFIX "address-"
#define RENEW_EARLY RF_MINUTE
enum { ADDRESS_DIGITS = 32 };

// How to tell the cluster. An object on record keeps the way by which it was first placed, so that
// a change to RBAC doesn't make its cluster look like another.
typedef enum { BY_EITHER, BY_UID, BY_ADDRESS, WAYS } way;

// What is known of one set of credentials.
typedef struct {
    char *plugin_output;       // on the heap; NULL until an exec plugin has run
    uint64_t plugin_runs;      // how often it has been replaced
    int64_t valid_until[WAYS]; // when `identify` must run again
} sign_in;

typedef struct {
    rf_arena arena;
    rf_map sign_ins; // by the digest of an access
} sessions;

typedef struct {
    rf_arena *arena; // the batch's
    rf_kube_access access;
    sign_in *known;
    uint64_t plugin_runs; // as of the credentials in `access`
    way way;
} kube_session;

// A plugin states its expiry as a date.
static int64_t wall_clock(void) {
    return (int64_t)time(NULL) * RF_SECOND;
}

void *rf_kube_sessions_open(void) {
    return rf_heap_alloc(sizeof(sessions));
}

void rf_kube_sessions_close(void *state) {
    sessions *all = state;
    size_t cursor = 0;
    for (const sign_in *each; (each = rf_map_next(&all->sign_ins, &cursor));)
        free(each->plugin_output);
    rf_map_free(&all->sign_ins);
    rf_arena_free(&all->arena);
    free(all);
}

static sign_in *sign_in_for(sessions *all, const char *digest) {
    sign_in *known = rf_map_get(&all->sign_ins, digest);
    if (!known) {
        known = RF_NEW(&all->arena, sign_in, 1);
        rf_map_put(&all->sign_ins, rf_strdup(&all->arena, digest), known);
    }
    return known;
}

static way way_of(const char *account) {
    if (rf_blank(account))
        return BY_EITHER;
    return rf_starts(account, ADDRESS_PREFIX) ? BY_ADDRESS : BY_UID;
}

bool rf_kube_session_begin(void *state, rf_arena *arena, const rf_identity *identity,
                           const rf_config *config, rf_session *session, rf_error *err) {
    kube_session *kube = RF_NEW(arena, kube_session, 1);
    if (!rf_kube_config_load(arena, config, &kube->access, err))
        return false;
    const char *digest = rf_kube_access_digest(arena, &kube->access);
    kube->arena = arena;
    kube->known = sign_in_for(state, digest);
    kube->way = way_of(identity->account);
    *session = (rf_session){.credentials = rf_format(arena, "kubernetes %d %s", kube->way, digest),
                            .identify_at = "",
                            .tls = &kube->access.tls,
                            .proxy = kube->access.proxy,
                            .direct = kube->access.direct,
                            .expired = wall_clock() >= kube->known->valid_until[kube->way],
                            .own = kube};
    return true;
}

const rf_kube_access *rf_kube_session_access(const rf_session *session, rf_error *err) {
    kube_session *kube = session->own;
    const sign_in *known = kube->known;
    if (kube->plugin_runs != known->plugin_runs &&
        !rf_kube_exec_read(kube->arena, rf_bytes_of(known->plugin_output), &kube->access, err))
        return NULL;
    kube->plugin_runs = known->plugin_runs;
    return &kube->access;
}

static void forget(sign_in *known) {
    for (size_t i = 0; i < WAYS; i++)
        known->valid_until[i] = 0;
}

bool rf_kube_session_renew(const rf_session *session) {
    const kube_session *kube = session->own;
    // If this batch has only just signed in, another run of the plugin would do no better.
    bool may_help = kube->access.exec && !session->expired;
    forget(kube->known);
    return may_help;
}

// False while the plugin runs. Sets a fault in the result if it gives no credentials.
static bool run_plugin(rf_job *job, kube_session *kube, rf_result *result) {
    const rf_kube_exec *plugin = kube->access.exec;
    const rf_command_end *end = rf_job_command(job, plugin->line);
    rf_error err;
    if (!end)
        return false;
    if (end->failure)
        return rf_job_refuse(job, result, RF_FAULT_DENIED,
                             "%s: its exec plugin %s %s; run the plugin by hand to see why",
                             kube->access.source, plugin->command, end->failure);
    if (!rf_kube_exec_read(kube->arena, end->output, &kube->access, &err))
        return rf_job_refuse(job, result, RF_FAULT_DENIED, "%s: %s", kube->access.source, err.text);
    free(kube->known->plugin_output);
    kube->known->plugin_output =
        rf_heap_strdup(rf_strndup(rf_job_arena(job), end->output.data, end->output.size));
    kube->plugin_runs = ++kube->known->plugin_runs;
    return true;
}

static const rf_reply *ask_for_system_namespace(rf_job *job) {
    return rf_kube_ask_object(
        job, &(rf_kube_ref){.api_version = "v1", .plural = "namespaces", .name = "kube-system"});
}

// An address tells clusters apart only if TLS proves who answers there.
static bool identify_by_address(rf_job *job, const rf_kube_access *access, rf_result *result) {
    rf_arena *arena = rf_job_arena(job);
    if (access->tls.insecure || !rf_starts(access->server, "https://"))
        return rf_job_refuse(job, result, RF_FAULT_DENIED,
                             "can't tell which cluster answers at %s; let the credentials get the "
                             "namespace kube-system, or verify the server's certificate",
                             access->server);
    const char *all =
        rf_format(arena, "%s\n%s\n%s", access->server, rf_bytes_of(access->tls.server_name).data,
                  rf_bytes_of(access->tls.ca).data);
    result->account = rf_format(arena, ADDRESS_PREFIX "%.*s", ADDRESS_DIGITS,
                                rf_sha256_hex(arena, rf_bytes_of(all)));
    return true;
}

static bool identify_cluster(rf_job *job, const kube_session *kube, rf_result *result) {
    if (kube->way == BY_ADDRESS)
        return identify_by_address(job, &kube->access, result);
    const rf_reply *reply = ask_for_system_namespace(job);
    if (reply && reply->status == 403 && rf_eq(reply->code, "Forbidden") && kube->way == BY_EITHER)
        return identify_by_address(job, &kube->access, result);
    if (!reply || reply->fault)
        return reply && rf_job_fail(result, reply);
    result->account = rf_str(rf_at(reply->value, "metadata.uid"));
    if (way_of(result->account) != BY_UID)
        return rf_job_refuse(job, result, RF_FAULT_UNKNOWN,
                             "the namespace kube-system has no uid; check the kubeconfig's server");
    return true;
}

bool rf_kube_identify(rf_job *job, rf_result *result) {
    kube_session *kube = rf_job_session(job)->own;
    const rf_kube_access *access = &kube->access;
    if (access->exec && !run_plugin(job, kube, result))
        return false;
    if (!result->fault && !identify_cluster(job, kube, result))
        return false;
    if (result->fault)
        return true;
    result->principal = rf_format(rf_job_arena(job), "%s, at %s", access->source, access->server);
    kube->known->valid_until[kube->way] = access->exec ? access->expires - RENEW_EARLY : RF_NEVER;
    return true;
}

bool rf_kube_confirm_cluster(rf_job *job, rf_result *result) {
    const kube_session *kube = rf_job_session(job)->own;
    const char *account = rf_job_account(job);
    if (way_of(account) == BY_ADDRESS)
        return true;
    const rf_reply *reply = ask_for_system_namespace(job);
    if (!reply)
        return false;
    if (reply->fault == RF_FAULT_ABSENT) // a new cluster, in its first moments
        return rf_job_refuse(job, result, RF_FAULT_NOT_YET, "%s", reply->message);
    if (reply->fault)
        return rf_job_fail(result, reply);
    if (rf_eq(rf_str(rf_at(reply->value, "metadata.uid")), account))
        return true;
    forget(kube->known);
    return rf_job_refuse(job, result, RF_FAULT_NOT_YET,
                         "another cluster than %s now answers at %s; check the kubeconfig", account,
                         kube->access.server);
}
