// gRPC's framing, statuses and deadlines, on nghttp2.
#include "adapters/functions/grpc.h"

#include "adapters/functions/messages.h"

#include <inttypes.h>
#include <nghttp2/nghttp2.h>
#include <stdlib.h>
#include <string.h>

#define PREFIX 5 // before each message: whether it is compressed, and its length
#define CHUNKS_AT_ONCE 64
#define LARGEST_HEADERS 65536 // nghttp2 ends the whole connection for a longer value
#define LAST_STREAM (1 << 30) // well before HTTP/2 runs out of numbers

struct rf_grpc {
    const rf_socket_target *target;
    rf_socket *sock;
    nghttp2_session *session;
    rf_grpc_call *calls; // under way
    bool greeted;        // the server has sent its settings, so it speaks HTTP/2
    bool retired;        // it takes no more calls
    bool used;           // a call has had a status on it
};

// nghttp2 may have more to say about the stream, but no longer finds the call.
static void end_call(rf_grpc *grpc, rf_grpc_call *call) {
    (void)nghttp2_session_set_stream_user_data(grpc->session, call->stream, NULL);
    *call->link = call->next;
    if (call->next)
        call->next->link = call->link;
    call->ended = true;
}

static void cancel(rf_grpc *grpc, rf_grpc_call *call) {
    end_call(grpc, call);
    (void)nghttp2_submit_rst_stream(grpc->session, 0, call->stream, NGHTTP2_CANCEL);
}

static ssize_t give_request(nghttp2_session *session, int32_t stream, uint8_t *out, size_t room,
                            uint32_t *flags, nghttp2_data_source *source, void *grpc) {
    (void)source, (void)grpc;
    rf_grpc_call *call = nghttp2_session_get_stream_user_data(session, stream);
    if (!call)
        return NGHTTP2_ERR_TEMPORAL_CALLBACK_FAILURE;
    size_t size = call->request.size, given = 0;
    for (; call->sent < PREFIX && given < room; call->sent++)
        out[given++] = (uint8_t)((uint64_t)size >> 8 * (PREFIX - 1 - call->sent));
    if (call->sent < PREFIX)
        return (ssize_t)given;
    size_t left = size + PREFIX - call->sent, part = left < room - given ? left : room - given;
    memcpy(out + given, call->request.data + (size - left), part);
    call->sent += part;
    if (part == left)
        *flags |= NGHTTP2_DATA_FLAG_EOF;
    return (ssize_t)(given + part);
}

// -1 unless the text is a small whole number.
static int small_number(const char *text) {
    size_t digits = strspn(text, "0123456789");
    return digits && digits < 4 && !text[digits] ? (int)strtol(text, NULL, 10) : -1;
}

// The status comes in the trailers, or in the headers if there is no response. nghttp2 terminates
// both strings.
static int on_header(nghttp2_session *session, const nghttp2_frame *frame, const uint8_t *name,
                     size_t name_size, const uint8_t *value, size_t value_size, uint8_t flags,
                     void *grpc) {
    (void)name_size, (void)value_size, (void)flags, (void)grpc;
    rf_grpc_call *call = nghttp2_session_get_stream_user_data(session, frame->hd.stream_id);
    const char *key = (const char *)name, *text = (const char *)value;
    if (!call)
        return 0;
    if (rf_eq(key, ":status")) {
        call->http_status = small_number(text);
    } else if (rf_eq(key, "grpc-status")) {
        call->status = small_number(text);
        call->has_status = call->status >= 0;
    } else if (rf_eq(key, "grpc-message") && !call->message) {
        call->message = rf_url_decode(call->arena, text);
    }
    return 0;
}

static int on_data(nghttp2_session *session, uint8_t flags, int32_t stream, const uint8_t *data,
                   size_t size, void *grpc) {
    (void)flags;
    rf_grpc_call *call = nghttp2_session_get_stream_user_data(session, stream);
    if (call && call->body.size + size > PREFIX + RF_LARGEST_MESSAGE) {
        rf_fail(&call->failure, RF_BAD_INPUT,
                "its response is over the limit of 4 MiB; split the composite");
        cancel(grpc, call);
    } else if (call) {
        rf_buf_add(&call->body, data, size);
    }
    return 0;
}

static bool take_response(rf_grpc_call *call) {
    const rf_buf *body = &call->body;
    uint64_t prefix = 0;
    for (size_t i = 0; i < PREFIX && i < body->size; i++)
        prefix = prefix << 8 | (uint8_t)body->data[i];
    if (body->size < PREFIX || prefix != body->size - PREFIX)
        return rf_fail(&call->failure, RF_BAD_INPUT,
                       "its response is not one uncompressed message; correct the function");
    call->response = (rf_bytes){body->data + PREFIX, body->size - PREFIX};
    return true;
}

// The server has said all that it will, perhaps before it has read the whole request.
static void finish(rf_grpc *grpc, rf_grpc_call *call) {
    grpc->used |= call->has_status;
    if (!call->has_status)
        rf_fail(
            &call->failure, RF_UNAVAILABLE,
            "it answers with HTTP status %d and no gRPC status; check the address in --function",
            call->http_status);
    else if (call->status == 0)
        take_response(call);
    if (call->sent < PREFIX + call->request.size)
        cancel(grpc, call);
    else
        end_call(grpc, call);
}

static int on_frame(nghttp2_session *session, const nghttp2_frame *frame, void *context) {
    rf_grpc *grpc = context;
    rf_grpc_call *call = nghttp2_session_get_stream_user_data(session, frame->hd.stream_id);
    uint8_t type = frame->hd.type;
    grpc->greeted |= type == NGHTTP2_SETTINGS;
    grpc->retired |= type == NGHTTP2_GOAWAY;
    if (call && (type == NGHTTP2_HEADERS || type == NGHTTP2_DATA) &&
        frame->hd.flags & NGHTTP2_FLAG_END_STREAM)
        finish(grpc, call);
    return 0;
}

static int on_stream_close(nghttp2_session *session, int32_t stream, uint32_t code, void *grpc) {
    rf_grpc_call *call = nghttp2_session_get_stream_user_data(session, stream);
    if (!call)
        return 0;
    rf_fail(&call->failure, RF_UNAVAILABLE, "it broke off the call with %s; see its log",
            nghttp2_http2_strerror(code));
    call->stale = code == NGHTTP2_REFUSED_STREAM;
    end_call(grpc, call);
    return 0;
}

// Fails the read at once if the server's first bytes are not HTTP/2. Otherwise nghttp2 would report
// the calls as refused by the server.
static int on_error(nghttp2_session *session, int code, const char *text, size_t size, void *grpc) {
    (void)session, (void)text, (void)size, (void)grpc;
    return code == NGHTTP2_ERR_SETTINGS_EXPECTED ? NGHTTP2_ERR_CALLBACK_FAILURE : 0;
}

static bool start_session(rf_grpc *grpc) {
    nghttp2_session_callbacks *callbacks = NULL;
    if (nghttp2_session_callbacks_new(&callbacks) != 0)
        return false;
    nghttp2_session_callbacks_set_on_header_callback(callbacks, on_header);
    nghttp2_session_callbacks_set_on_data_chunk_recv_callback(callbacks, on_data);
    nghttp2_session_callbacks_set_on_frame_recv_callback(callbacks, on_frame);
    nghttp2_session_callbacks_set_on_stream_close_callback(callbacks, on_stream_close);
    nghttp2_session_callbacks_set_error_callback2(callbacks, on_error);
    int status = nghttp2_session_client_new(&grpc->session, callbacks, grpc);
    nghttp2_session_callbacks_del(callbacks);
    // With the default window of 64 KiB, a large response would take many round trips. A server
    // that heeds the limit on headers, as Go's does, fails only the call whose error exceeds it.
    const nghttp2_settings_entry settings[] = {
        {NGHTTP2_SETTINGS_ENABLE_PUSH, 0},
        {NGHTTP2_SETTINGS_MAX_HEADER_LIST_SIZE, LARGEST_HEADERS},
        {NGHTTP2_SETTINGS_INITIAL_WINDOW_SIZE, RF_LARGEST_MESSAGE}};
    return status == 0 &&
           nghttp2_submit_settings(grpc->session, 0, settings, RF_COUNT(settings)) == 0 &&
           nghttp2_session_set_local_window_size(grpc->session, 0, 0, RF_LARGEST_MESSAGE) == 0;
}

rf_grpc *rf_grpc_open(const rf_socket_target *target, rf_error *err) {
    rf_grpc *grpc = rf_heap_alloc(sizeof *grpc);
    grpc->target = target;
    grpc->sock = rf_socket_open(target, err);
    if (grpc->sock && (start_session(grpc) || rf_fail(err, RF_UNAVAILABLE, "out of memory")))
        return grpc;
    rf_grpc_close(grpc);
    return NULL;
}

void rf_grpc_close(rf_grpc *grpc) {
    nghttp2_session_del(grpc->session);
    rf_socket_close(grpc->sock);
    free(grpc);
}

bool rf_grpc_takes_calls(const rf_grpc *grpc) {
    return !grpc->retired;
}

bool rf_grpc_is_idle(const rf_grpc *grpc) {
    return !grpc->calls;
}

static nghttp2_nv header(const char *name, const char *value) {
    return (nghttp2_nv){(uint8_t *)name, (uint8_t *)value, strlen(name), strlen(value), 0};
}

void rf_grpc_start(rf_grpc *grpc, rf_grpc_call *call, int64_t now) {
    // The server gets a little longer, so that a slow call always ends by our own deadline.
    int64_t seconds = (call->deadline - now) / RF_SECOND + 2, most = 99999999;
    const char *timeout = rf_format(call->arena, "%" PRId64 "S", seconds < most ? seconds : most);
    const nghttp2_nv headers[] = {header(":method", "POST"),
                                  header(":scheme", grpc->target->tls_folder ? "https" : "http"),
                                  header(":authority", grpc->target->address),
                                  header(":path", call->path),
                                  header("content-type", "application/grpc"),
                                  header("te", "trailers"),
                                  header("grpc-timeout", timeout),
                                  header("user-agent", "refold/" RF_VERSION)};
    call->body.arena = call->arena;
    call->on_used_connection = grpc->used;
    call->stream =
        nghttp2_submit_request(grpc->session, NULL, headers, RF_COUNT(headers),
                               &(nghttp2_data_provider){.read_callback = give_request}, call);
    grpc->retired |= call->stream < 0 || call->stream > LAST_STREAM;
    if (call->stream < 0) {
        rf_fail(&call->failure, RF_UNAVAILABLE, "%s", nghttp2_strerror(call->stream));
        call->ended = true;
        return;
    }
    call->next = grpc->calls;
    call->link = &grpc->calls;
    if (call->next)
        call->next->link = &call->next;
    grpc->calls = call;
}

static bool protocol_error(const rf_grpc *grpc, rf_error *err) {
    if (grpc->greeted)
        return rf_fail(err, RF_UNAVAILABLE,
                       "it broke the HTTP/2 connection, as an error message over 64 KiB does; see "
                       "its log");
    return rf_fail(err, RF_UNAVAILABLE,
                   "it doesn't speak HTTP/2; check the address in --function, and pass "
                   "--function-tls if it serves TLS");
}

static bool read_frames(rf_grpc *grpc, int64_t now, int64_t *wake, rf_error *err) {
    for (int i = 0; i < CHUNKS_AT_ONCE; i++) {
        rf_bytes bytes;
        if (!rf_socket_read(grpc->sock, now, wake, &bytes, err))
            return false;
        if (!bytes.size)
            return true;
        if (nghttp2_session_mem_recv(grpc->session, (const uint8_t *)bytes.data, bytes.size) < 0)
            return protocol_error(grpc, err);
    }
    *wake = now; // the rest may be inside OpenSSL, where epoll doesn't see it
    return true;
}

static bool write_frames(rf_grpc *grpc, rf_error *err) {
    for (;;) {
        if (!rf_socket_flush(grpc->sock, err))
            return false;
        if (!rf_socket_writable(grpc->sock))
            return true;
        const uint8_t *data = NULL;
        ssize_t size = nghttp2_session_mem_send(grpc->session, &data);
        if (size <= 0) // after a protocol error, nghttp2 says goodbye and stops reading
            return (size == 0 && nghttp2_session_want_read(grpc->session)) ||
                   protocol_error(grpc, err);
        if (!rf_socket_write(grpc->sock, (rf_bytes){(const char *)data, (size_t)size}, err))
            return false;
    }
}

static void end_late_calls(rf_grpc *grpc, int64_t now, int64_t *wake) {
    for (rf_grpc_call *call = grpc->calls; call; call = call->next) {
        if (now >= call->deadline) {
            rf_fail(
                &call->failure, RF_UNAVAILABLE,
                grpc->greeted
                    ? "it gave no answer in time; see its log, or raise --call-timeout"
                    : "no connection was made in time; check that it is running, the address in "
                      "--function, and the network");
            cancel(grpc, call);
            grpc->retired = true;
        } else if (call->deadline < *wake) {
            *wake = call->deadline;
        }
    }
}

void rf_grpc_work(rf_grpc *grpc, int64_t now, int64_t *wake) {
    rf_error err;
    if (read_frames(grpc, now, wake, &err)) {
        end_late_calls(grpc, now, wake);
        if (write_frames(grpc, &err))
            return;
    }
    grpc->retired = true;
    while (grpc->calls) {
        grpc->calls->failure = err;
        grpc->calls->stale = grpc->calls->on_used_connection;
        end_call(grpc, grpc->calls);
    }
}
