// Sets up the libcurl handle of one call, bounds its reply, and says how the call ended.
#include "adapters/http/client_transfer.h"

#include <ctype.h>
#include <string.h>

enum { HEADER_LIMIT = 256 * 1024, CONNECT_TIMEOUT = 10 * RF_SECOND, KEEPALIVE_SECONDS = 10 };
#define MIB ((size_t)1 << 20)

int64_t rf_transfer_clock(clockid_t clock) {
    struct timespec time;
    clock_gettime(clock, &time);
    return time.tv_sec * RF_SECOND + time.tv_nsec / 1000000;
}

static bool fail(rf_transfer *transfer, rf_http_end end, const char *reason) {
    transfer->result.end = end;
    transfer->result.reason = reason;
    return false;
}

static bool in_time(rf_transfer *transfer, int64_t now) {
    return now < transfer->send_by || fail(transfer, RF_HTTP_LATE, "its time ran out");
}

// libcurl calls this when the connection is up, just before it sends or resends the request.
// NOLINTNEXTLINE(readability-non-const-parameter): libcurl's signature
static int before_sending(void *context, char *remote, char *local, int to_port, int from_port) {
    (void)remote, (void)local, (void)to_port, (void)from_port;
    rf_transfer *transfer = context;
    if (transfer->result.sent && transfer->call.once) {
        fail(transfer, RF_HTTP_BROKEN, "the connection closed");
        return CURL_PREREQFUNC_ABORT;
    }
    if (!in_time(transfer, rf_transfer_clock(CLOCK_REALTIME)))
        return CURL_PREREQFUNC_ABORT;
    transfer->result.sent = true;
    return CURL_PREREQFUNC_OK;
}

static size_t too_large(rf_transfer *transfer) {
    fail(transfer, RF_HTTP_TOO_LARGE, "the reply is too large");
    return CURL_WRITEFUNC_ERROR;
}

static bool is_streaming(const rf_transfer *transfer) {
    long status = 0;
    curl_easy_getinfo(transfer->easy, CURLINFO_RESPONSE_CODE, &status);
    return transfer->call.take && status == 200;
}

static size_t pass_on(rf_transfer *transfer, rf_bytes piece) {
    if (!transfer->cancelled && transfer->call.take(transfer->call.owner, piece))
        return piece.size;
    fail(transfer, RF_HTTP_BROKEN, "the stream was given up");
    return CURL_WRITEFUNC_ERROR;
}

static size_t take_body(char *data, size_t one, size_t size, void *context) {
    (void)one;
    rf_transfer *transfer = context;
    if (is_streaming(transfer))
        return pass_on(transfer, (rf_bytes){data, size});
    curl_off_t announced = 0;
    curl_easy_getinfo(transfer->easy, CURLINFO_CONTENT_LENGTH_DOWNLOAD_T, &announced);
    size_t total = transfer->body.size + size;
    if (total > RF_HTTP_REPLY_MIB * MIB || announced > (curl_off_t)(RF_HTTP_REPLY_MIB * MIB))
        return too_large(transfer);
    if (total > MIB && *transfer->buffered > RF_HTTP_BUFFERED_MIB * MIB) {
        fail(transfer, RF_HTTP_CROWDED_OUT, "too many large replies came at once");
        return CURL_WRITEFUNC_ERROR;
    }
    *transfer->buffered += size;
    rf_buf_add(&transfer->body, data, size);
    return size;
}

static size_t take_header(char *data, size_t one, size_t size, void *context) {
    (void)one;
    rf_transfer *transfer = context;
    transfer->header_bytes += size;
    if (transfer->header_bytes > HEADER_LIMIT)
        return too_large(transfer);
    rf_http_headers *headers = &transfer->result.response.headers;
    char *line = rf_strndup(&transfer->arena, data, size), *value = strchr(line, ':');
    if (rf_starts(line, "HTTP/")) {
        headers->count = 0; // the headers so far belonged to a 1xx reply or to a proxy
    } else if (value) {
        for (char *end = value + strlen(value); isspace((unsigned char)end[-1]);)
            *--end = '\0';
        *value++ = '\0';
        rf_http_header_add(&transfer->arena, headers, line, value + strspn(value, " \t"));
    }
    return size;
}

// The list is built in the arena, since curl_slist_append is quadratic and can fail.
static void prepend_line(rf_transfer *transfer, char *line) {
    struct curl_slist *node = RF_NEW(&transfer->arena, struct curl_slist, 1);
    node->data = line;
    node->next = transfer->header_lines;
    transfer->header_lines = node;
}

static void set_headers(rf_transfer *transfer, const rf_http_headers *headers) {
    static const char *const defaults[] = {"Expect", "Accept", "Content-Type"};
    rf_arena *arena = &transfer->arena;
    for (size_t i = 0; i < RF_COUNT(defaults); i++)
        if (!rf_http_header_get(headers, defaults[i]))
            prepend_line(transfer,
                         rf_format(arena, "%s:", defaults[i])); // turns off libcurl's default
    for (size_t i = headers->count; i-- > 0;) {
        const rf_http_header *header = &headers->items[i];
        bool empty = !header->value || !header->value[strspn(header->value, " \t")];
        prepend_line(transfer, empty ? rf_format(arena, "%s;", header->name)
                                     : rf_format(arena, "%s: %s", header->name, header->value));
    }
    curl_easy_setopt(transfer->easy, CURLOPT_HTTPHEADER, transfer->header_lines);
}

static void set_request(rf_transfer *transfer, const rf_http_request *request) {
    CURL *easy = transfer->easy;
    curl_easy_setopt(easy, CURLOPT_URL, rf_http_url(&transfer->arena, request));
    curl_easy_setopt(easy, CURLOPT_PATH_AS_IS, 1L);
    curl_easy_setopt(easy, CURLOPT_CUSTOMREQUEST, request->method);
    if (rf_eq(request->method, "HEAD")) {
        curl_easy_setopt(easy, CURLOPT_NOBODY, 1L);
    } else if (request->body.size || rf_starts(request->method, "P")) { // POST, PUT, PATCH
        curl_easy_setopt(easy, CURLOPT_POSTFIELDSIZE_LARGE, (curl_off_t)request->body.size);
        curl_easy_setopt(easy, CURLOPT_POSTFIELDS, request->body.size ? request->body.data : "");
    }
    set_headers(transfer, &request->headers);
}

static void set_connection(rf_transfer *transfer, CURLSH *share, int64_t now) {
    CURL *easy = transfer->easy;
    const rf_http_call *call = &transfer->call;
    int64_t left = call->deadline - now;
    curl_easy_setopt(easy, CURLOPT_TIMEOUT_MS, (long)(left < call->timeout ? left : call->timeout));
    curl_easy_setopt(easy, CURLOPT_CONNECTTIMEOUT_MS, (long)CONNECT_TIMEOUT);
    curl_easy_setopt(easy, CURLOPT_NOSIGNAL, 1L);
    curl_easy_setopt(easy, CURLOPT_PROTOCOLS_STR, "http,https");
    curl_easy_setopt(easy, CURLOPT_HTTP_VERSION, (long)CURL_HTTP_VERSION_1_1);
    curl_easy_setopt(easy, CURLOPT_SSLVERSION, (long)CURL_SSLVERSION_TLSv1_2);
    curl_easy_setopt(easy, CURLOPT_SHARE, share);
    if (call->direct)
        curl_easy_setopt(easy, CURLOPT_NOPROXY, "*");
    if (!rf_blank(call->proxy)) {
        curl_easy_setopt(easy, CURLOPT_PROXY, call->proxy);
        curl_easy_setopt(easy, CURLOPT_NOPROXY, "");
    }
    if (call->take) { // a quiet stream can't otherwise be told from a dead connection
        curl_easy_setopt(easy, CURLOPT_TCP_KEEPALIVE, 1L);
        curl_easy_setopt(easy, CURLOPT_TCP_KEEPIDLE, (long)KEEPALIVE_SECONDS);
        curl_easy_setopt(easy, CURLOPT_TCP_KEEPINTVL, (long)KEEPALIVE_SECONDS);
    }
    // With a CA folder, libcurl would parse the CA file anew for each connection, and would trust
    // the system's authorities besides `ca_file`.
    curl_easy_setopt(easy, CURLOPT_CAPATH, NULL);
    if (call->ca_file)
        curl_easy_setopt(easy, CURLOPT_CAINFO, call->ca_file);
    // A reused connection can die at any moment, and a write sent into it has an unknown outcome.
    // A new handshake costs far less than finding out whether that write worked.
    curl_easy_setopt(easy, CURLOPT_FRESH_CONNECT, (long)call->once);
    curl_easy_setopt(easy, CURLOPT_FORBID_REUSE, (long)call->once);
}

static void set_pem(CURL *easy, CURLoption option, const char *text) {
    struct curl_blob blob = {.data = (char *)text, .len = strlen(text), .flags = CURL_BLOB_COPY};
    curl_easy_setopt(easy, option, &blob);
}

// libcurl verifies the URL's host. So the URL gets the name, and the connection goes to the host.
static void set_server_name(rf_transfer *transfer, const char *name, rf_http_request *request) {
    rf_arena *arena = &transfer->arena;
    const char *colon = strrchr(request->host, ':');
    bool has_port = colon && !strchr(colon, ']');
    struct curl_slist *route = RF_NEW(arena, struct curl_slist, 1);
    route->data = rf_format(arena, "::%s%s", request->host, has_port ? "" : ":");
    curl_easy_setopt(transfer->easy, CURLOPT_CONNECT_TO, route);
    rf_http_header_set(arena, &request->headers, "Host", request->host);
    request->host =
        rf_format(arena, strchr(name, ':') ? "[%s]%s" : "%s%s", name, has_port ? colon : "");
}

static void set_tls(rf_transfer *transfer, const rf_http_tls *tls, rf_http_request *request) {
    CURL *easy = transfer->easy;
    if (!rf_blank(tls->ca))
        set_pem(easy, CURLOPT_CAINFO_BLOB, tls->ca);
    if (!rf_blank(tls->certificate) && !rf_blank(tls->key)) {
        // libcurl reuses a connection or a session if the certificates match, whatever the keys.
        // With the key in the same text, a call can't borrow an identity whose key it lacks.
        const char *both = rf_format(&transfer->arena, "%s\n%s", tls->certificate, tls->key);
        set_pem(easy, CURLOPT_SSLCERT_BLOB, both);
        set_pem(easy, CURLOPT_SSLKEY_BLOB, tls->key);
        curl_easy_setopt(easy, CURLOPT_KEYPASSWD, ""); // or OpenSSL would ask the terminal
    }
    if (tls->insecure) {
        curl_easy_setopt(easy, CURLOPT_SSL_VERIFYPEER, 0L);
        curl_easy_setopt(easy, CURLOPT_SSL_VERIFYHOST, 0L);
    }
    if (!rf_blank(tls->server_name))
        set_server_name(transfer, tls->server_name, request);
}

static bool set_callbacks(rf_transfer *transfer) {
    CURL *easy = transfer->easy;
    curl_easy_setopt(easy, CURLOPT_WRITEFUNCTION, take_body);
    curl_easy_setopt(easy, CURLOPT_WRITEDATA, transfer);
    curl_easy_setopt(easy, CURLOPT_HEADERFUNCTION, take_header);
    curl_easy_setopt(easy, CURLOPT_HEADERDATA, transfer);
    curl_easy_setopt(easy, CURLOPT_PREREQDATA, transfer);
    return curl_easy_setopt(easy, CURLOPT_PREREQFUNCTION, before_sending) == CURLE_OK;
}

bool rf_transfer_begin(rf_transfer *transfer, CURLSH *share, size_t *buffered) {
    const rf_http_call *call = &transfer->call;
    int64_t now = rf_transfer_clock(CLOCK_REALTIME);
    rf_http_request request = {0};
    rf_error err;
    if (!in_time(transfer, now))
        return false;
    if (!call->prepare(call->owner, &transfer->arena, now, &request, &err) ||
        !rf_http_headers_check(&request.headers, &err))
        return fail(transfer, RF_HTTP_UNPREPARED, rf_strdup(&transfer->arena, err.text));
    transfer->buffered = buffered;
    transfer->body.arena = &transfer->arena;
    transfer->easy = curl_easy_init();
    if (!transfer->easy || !set_callbacks(transfer))
        return fail(transfer, RF_HTTP_UNREACHABLE, "libcurl did not start");
    if (call->tls)
        set_tls(transfer, call->tls, &request);
    set_request(transfer, &request);
    set_connection(transfer, share, now);
    return true;
}

// Avoids libcurl's error buffer: its durations and byte counts would make each message different.
static void explain(rf_transfer *transfer, CURLcode code) {
    bool sent = transfer->result.sent;
    if (code == CURLE_PEER_FAILED_VERIFICATION)
        fail(transfer, RF_HTTP_UNTRUSTED, "its certificate is not trusted, or is for another name");
    else if (code == CURLE_SSL_CACERT_BADFILE)
        fail(transfer, RF_HTTP_UNTRUSTED, "the file of certificate authorities cannot be read");
    else if (code == CURLE_SSL_CERTPROBLEM)
        fail(transfer, RF_HTTP_UNREACHABLE, "the client's certificate and key cannot be used");
    else if (code == CURLE_OPERATION_TIMEDOUT)
        fail(transfer, sent ? RF_HTTP_TIMED_OUT : RF_HTTP_UNREACHABLE, "timed out");
    else
        fail(transfer, sent ? RF_HTTP_BROKEN : RF_HTTP_UNREACHABLE, curl_easy_strerror(code));
}

void rf_transfer_end(rf_transfer *transfer, CURLcode code) {
    rf_http_result *result = &transfer->result;
    long status = 0;
    if (code == CURLE_OK) {
        curl_easy_getinfo(transfer->easy, CURLINFO_RESPONSE_CODE, &status);
        result->response.status = (int)status;
        result->response.body = (rf_bytes){rf_buf_text(&transfer->body), transfer->body.size};
    } else if (!result->reason) {
        explain(transfer, code);
    }
}

void rf_transfer_free(rf_transfer *transfer) {
    if (transfer->buffered)
        *transfer->buffered -= transfer->body.size;
    curl_easy_cleanup(transfer->easy);
    rf_arena_free(&transfer->arena);
}
