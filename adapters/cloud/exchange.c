// Takes one API call from request to reply: retries it, follows its pages, and words a failure to
// reach the cloud. Every request leaves through send_request, and so passes the limiter.
#include "adapters/cloud/dispatch.h"
#include "refold/cloud_limits.h"

#include <string.h>

enum { RETRIES = 2, BACKOFF = 100, THROTTLED_BACKOFF = 500, LINE = 600, DETAIL = 8192 };
#define METADATA_TIMEOUT (2 * RF_SECOND)

static rf_reply keep_reply(rf_arena *arena, const rf_reply *reply) {
    return (rf_reply){
        .fault = reply->fault,
        .call = rf_strdup(arena, reply->call),
        .code = rf_strdup(arena, reply->code),
        .detail = rf_strndup(arena, rf_bytes_of(reply->detail).data,
                             strnlen(rf_bytes_of(reply->detail).data, DETAIL)),
        .message = rf_one_line(arena, reply->message, LINE),
        .request_id = rf_strdup(arena, reply->request_id),
        .status = reply->status,
        .refused = reply->refused,
    };
}

rf_reply rf_reply_invalid(rf_arena *arena, const char *operation, const char *reason) {
    rf_reply reply = {.fault = RF_FAULT_INVALID,
                      .call = operation,
                      .message = rf_format(arena, "%s: %s", operation, reason)};
    return keep_reply(arena, &reply);
}

rf_reply rf_reply_too_large(rf_arena *arena, const char *operation, const char *excess) {
    rf_reply reply = rf_reply_invalid(
        arena, operation, rf_format(arena, "%s; check the endpoint and any proxy", excess));
    reply.code = RF_CODE_TOO_LARGE;
    return reply;
}

void rf_exchange_await(rf_exchange *exchange, rf_job *job) {
    rf_waiter *waiter = RF_NEW(&exchange->arena, rf_waiter, 1);
    waiter->job = job;
    job->awaited++;
    STAILQ_INSERT_TAIL(&exchange->waiters, waiter, link);
}

// May free the batch, and the exchange with it.
static void answer(rf_exchange *exchange, rf_reply reply) {
    rf_batch *batch = exchange->batch;
    exchange->reply = reply;
    exchange->answered = true;
    if (reply.fault)
        rf_pages_drop(exchange);
    for (rf_waiter *each = STAILQ_FIRST(&exchange->waiters); each; each = STAILQ_NEXT(each, link))
        if (--each->job->awaited == 0 && !each->job->ended)
            STAILQ_INSERT_TAIL(&batch->dispatcher->ready, each->job, link);
    rf_arena_free(&exchange->arena);
    rf_batch_release(batch);
}

static void refuse(rf_exchange *exchange, const char *reason) {
    exchange->harmless = true;
    answer(exchange, rf_reply_invalid(&exchange->batch->arena, exchange->call.operation, reason));
}

void rf_exchange_proceed(rf_exchange *exchange) {
    rf_batch *batch = exchange->batch;
    if (!exchange->pass.shed) {
        rf_http_send(batch->dispatcher->http, &exchange->sending);
        return;
    }
    rf_reply reply = rf_reply_invalid(&batch->arena, exchange->call.operation,
                                      "not sent, since the cloud throttles every such call; if "
                                      "this lasts, ask for a higher quota");
    reply.fault = RF_FAULT_THROTTLED;
    answer(exchange, reply);
}

// The calls of a write task never wait for the rate limiter, because the task has a deadline.
static void send_request(rf_exchange *exchange, int64_t delay) {
    rf_dispatcher *dispatcher = exchange->batch->dispatcher;
    bool urgent = exchange->sending.priority == RF_HTTP_FIRST;
    exchange->sending.delay = delay;
    if (urgent && !exchange->prepaid)
        rf_gate_charge(exchange->pass.gate, dispatcher->now);
    if (urgent || rf_limiter_enter(dispatcher->limiter, &exchange->pass, dispatcher->now))
        rf_http_send(dispatcher->http, &exchange->sending);
}

static void send_page(rf_exchange *exchange) {
    const rf_batch *batch = exchange->batch;
    rf_http_request *request = &exchange->request;
    rf_error err;
    *request = (rf_http_request){0};
    if (!batch->provider->encode(&batch->session, &exchange->arena, &exchange->call, request,
                                 &err)) {
        refuse(exchange, err.text);
        return;
    }
    exchange->sending.origin =
        rf_format(&exchange->arena, "%s://%s", request->scheme, request->host);
    exchange->retries = 0;
    send_request(exchange, exchange->pause);
}

static bool prepare(void *owner, rf_arena *arena, int64_t now, rf_http_request *request,
                    rf_error *err) {
    rf_exchange *exchange = owner;
    const rf_batch *batch = exchange->batch;
    exchange->sent_at = batch->dispatcher->now;
    const rf_http_headers *headers = &exchange->request.headers;
    *request = exchange->request;
    request->headers = (rf_http_headers){0}; // copied, since signing changes them for each retry
    for (size_t i = 0; i < headers->count; i++)
        rf_http_header_add(arena, &request->headers, headers->items[i].name,
                           headers->items[i].value);
    rf_http_header_set(arena, &request->headers, "User-Agent", exchange->user_agent);
    return batch->provider->sign(&batch->session, arena, &exchange->call, now, request, err);
}

// Describes a transport failure. The text for an unreachable or untrusted endpoint omits the call's
// name, so that it is the same for every call and can be shown just once.
static const char *transport_line(rf_arena *arena, const rf_exchange *exchange,
                                  const rf_http_result *result) {
    const char *call = exchange->call.operation, *origin = exchange->sending.origin;
    const char *reason = result->reason;
    switch (result->end) {
    case RF_HTTP_UNREACHABLE:
        return rf_format(arena, "cannot reach %s: %s; check the network and the endpoint", origin,
                         reason);
    case RF_HTTP_UNTRUSTED:
        return rf_format(arena, "cannot trust %s: %s; %s", origin, reason,
                         exchange->batch->provider->trust_hint);
    case RF_HTTP_LATE:
        return rf_format(arena, "%s: %s before it could be sent; if this lasts, raise %s", call,
                         reason, "--call-timeout");
    case RF_HTTP_TIMED_OUT:
        return rf_format(arena, "%s: no reply from %s in time; if this lasts, raise %s", call,
                         origin, "--call-timeout");
    case RF_HTTP_CROWDED_OUT:
        return rf_format(arena, "%s: too many large replies came at once; refold will try again",
                         call);
    case RF_HTTP_BROKEN:
        return rf_format(arena, "%s: the reply from %s was lost; if this lasts, check the network",
                         call, origin);
    default:
        return rf_format(arena, "%s: %s", call, reason);
    }
}

static rf_reply read_result(rf_arena *arena, const rf_exchange *exchange,
                            const rf_http_result *result) {
    const rf_batch *batch = exchange->batch;
    const char *call = exchange->call.operation;
    if (result->end == RF_HTTP_TOO_LARGE)
        return rf_reply_too_large(
            arena, call,
            rf_format(arena, "the reply is too large (the limit is %d MiB)", RF_HTTP_REPLY_MIB));
    if (result->end == RF_HTTP_REPLIED && rf_has_too_many_values(result->response.body))
        return rf_reply_too_large(arena, call,
                                  rf_format(arena,
                                            "the reply is too large (the limit is %d values)",
                                            RF_MOST_REPLY_VALUES));
    rf_reply reply = {0};
    if (result->end == RF_HTTP_REPLIED) {
        batch->provider->decode(&batch->session, arena, &exchange->call, &result->response, &reply);
        reply.status = result->response.status;
    } else {
        reply.fault = result->sent ? RF_FAULT_UNKNOWN : RF_FAULT_UNSENT;
        reply.message = transport_line(arena, exchange, result);
    }
    reply.call = call;
    return reply;
}

// A time-out is not retried here: it has used up the time that the user allows a call.
static bool retry(rf_exchange *exchange, rf_http_end end, rf_fault fault) {
    bool transient = end == RF_HTTP_BROKEN || end == RF_HTTP_UNREACHABLE ||
                     fault == RF_FAULT_THROTTLED ||
                     (end == RF_HTTP_REPLIED && fault == RF_FAULT_UNKNOWN);
    if (!transient || exchange->call.mode == RF_WRITE || exchange->retries == RETRIES)
        return false;
    uint64_t most = fault == RF_FAULT_THROTTLED ? THROTTLED_BACKOFF : BACKOFF;
    most <<= exchange->retries++;
    uint64_t jitter = rf_random(&exchange->batch->dispatcher->jitter) % (most / 2);
    send_request(exchange, (int64_t)(most - jitter));
    return true;
}

static const rf_value *keep_headers(rf_arena *arena, const rf_http_headers *headers) {
    rf_value *object = rf_object(arena);
    for (size_t i = 0; i < headers->count; i++)
        rf_set_str(arena, object, rf_lower(arena, headers->items[i].name),
                   rf_strdup(arena, headers->items[i].value));
    return object;
}

// False if this page was the last.
static bool ask_next_page(rf_exchange *exchange, const rf_value *page) {
    rf_batch *batch = exchange->batch;
    const rf_value *next =
        batch->provider->next_page(&batch->session, &exchange->arena, &exchange->call, page);
    if (!next)
        return false;
    const char *excess = rf_pages_excess(&batch->arena, exchange, next);
    exchange->call.params = next;
    if (excess)
        answer(exchange, rf_reply_too_large(&batch->arena, exchange->call.operation, excess));
    else
        send_page(exchange);
    return true;
}

// The batch's other reads may be what filled its memory, so this read is worth trying again.
static void refuse_for_memory(rf_exchange *exchange) {
    rf_reply reply = rf_reply_invalid(&exchange->batch->arena, exchange->call.operation,
                                      "too many large replies came at once; refold will try again");
    reply.fault = RF_FAULT_UNKNOWN;
    answer(exchange, reply);
}

static void take_result(void *owner, const rf_http_result *result) {
    RF_SCRATCH(scratch);
    rf_exchange *exchange = owner;
    rf_reply reply = read_result(&scratch, exchange, result);
    const rf_cloud_options *options = &exchange->batch->dispatcher->options;
    if (options->called)
        options->called(options->context, exchange->batch->provider->cloud, exchange->call.service,
                        reply.fault);
    int64_t date = options->dated ? rf_http_date(&result->response.headers) : 0;
    if (date && !rf_eq(exchange->call.service, RF_METADATA_SERVICE))
        options->dated(options->context, exchange->batch->provider->cloud, date);
    if (result->end == RF_HTTP_REPLIED)
        rf_gate_note_reply(exchange->pass.gate, reply.fault == RF_FAULT_THROTTLED,
                           exchange->batch->dispatcher->now);
    exchange->waited += result->sent ? exchange->batch->dispatcher->now - exchange->sent_at : 0;
    if (retry(exchange, result->end, reply.fault))
        return;
    rf_arena *arena = &exchange->batch->arena;
    const rf_value *page = reply.fault ? NULL : rf_copy(&exchange->kept, reply.value);
    bool paged = page && exchange->call.mode == RF_READ_ALL;
    const rf_value *value = paged ? rf_pages_merge(exchange, page) : page;
    if (page && !rf_batch_can_keep(exchange)) {
        refuse_for_memory(exchange);
        return;
    }
    if (paged && ask_next_page(exchange, page))
        return;
    exchange->harmless = !result->sent || reply.refused ||
                         (reply.status / 100 == 4 && reply.fault != RF_FAULT_UNKNOWN);
    rf_reply kept = keep_reply(arena, &reply);
    kept.value = value;
    kept.headers = keep_headers(arena, &result->response.headers);
    answer(exchange, kept);
}

static const char *user_agent(rf_arena *arena, const rf_task *task) {
    bool shared = task->type == RF_TASK_READ;
    if (shared || rf_blank(task->token))
        return "refold/" RF_VERSION;
    return rf_format(arena, "refold/" RF_VERSION " %s", rf_url_encode(arena, task->token, ""));
}

static rf_http_call plan_sending(rf_exchange *exchange, const rf_job *asker) {
    const rf_batch *batch = exchange->batch;
    const rf_task *task = &asker->task;
    bool write = exchange->call.mode == RF_WRITE;
    bool bounded = rf_job_writes(asker) && task->deadline > 0 && task->deadline != RF_NEVER;
    rf_http_priority read_priority = task->background ? RF_HTTP_LAST : RF_HTTP_NORMAL;
    return (rf_http_call){
        .ca_file = batch->session.ca_file,
        .tls = batch->session.tls,
        .proxy = batch->session.proxy,
        .direct = batch->session.direct,
        // The reads of a write task go first too, because the task has a deadline.
        .priority = rf_job_writes(asker) || !asker->peers ? RF_HTTP_FIRST : read_priority,
        .once = write,
        .timeout = write && bounded ? RF_NEVER : batch->dispatcher->options.call_timeout,
        .deadline = bounded ? task->deadline : RF_NEVER,
        .owner = exchange,
        .prepare = prepare,
        .done = take_result,
    };
}

static void find_gate(rf_exchange *exchange, const rf_job *asker) {
    const rf_batch *batch = exchange->batch;
    const rf_call *call = &exchange->call;
    // Until the account is known, the ProviderConfig stands for it.
    rf_route route = {batch->provider->cloud, batch->account ? batch->account : batch->where.config,
                      batch->where.region,    call->service,
                      call->operation,        call->mode == RF_WRITE};
    rf_gate *gate = rf_limiter_gate(batch->dispatcher->limiter, &route, batch->dispatcher->now);
    rf_pass_type first = asker->task.background ? RF_PASS_SWEEP : RF_PASS_READ;
    exchange->pass = (rf_pass){
        .gate = gate, .type = asker->task.sequel ? RF_PASS_SEQUEL : first, .owner = exchange};
    exchange->sending.pool = rf_gate_service(gate);
    exchange->prepaid = route.write && rf_permit_spend(asker, call, gate);
}

rf_exchange *rf_exchange_start(const rf_job *asker, const rf_call *call) {
    rf_batch *batch = asker->batch;
    rf_exchange *exchange = RF_NEW(&batch->arena, rf_exchange, 1);
    rf_arena *arena = &exchange->arena;
    exchange->batch = batch;
    exchange->reply.call = rf_strdup(&batch->arena, call->operation);
    exchange->call = (rf_call){
        .mode = call->mode,
        .service = rf_strdup(arena, call->service),
        .operation = exchange->reply.call,
        .params = call->params ? rf_copy(arena, call->params) : rf_object(arena),
    };
    exchange->user_agent = user_agent(arena, &asker->task);
    exchange->sending = plan_sending(exchange, asker);
    if (rf_eq(call->service, RF_METADATA_SERVICE)) {
        exchange->sending.direct = true;
        exchange->sending.timeout = METADATA_TIMEOUT;
    }
    find_gate(exchange, asker);
    if (asker->restarts && call->mode != RF_WRITE)
        exchange->pause = (int64_t)(rf_random(&batch->dispatcher->jitter) %
                                    ((uint64_t)BACKOFF * asker->restarts));
    STAILQ_INIT(&exchange->waiters);
    SLIST_INSERT_HEAD(&batch->exchanges, exchange, link);
    batch->holds++;
    send_page(exchange);
    return exchange;
}
