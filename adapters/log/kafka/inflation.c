// librdkafka inflates gzip and LZ4 without any limit, and has no hook for one. So the three
// functions that it calls for the work are defined here, where the dynamic linker finds them first.
// They pass each call on, and count its output only on the threads of a client that has the limit.
// libcurl's calls, on other threads, pass unchanged. This needs a librdkafka that links zlib, zstd
// and LZ4 as shared libraries, as Debian's does. Snappy inflates only about twentyfold.
#include "adapters/log/kafka/inflation.h"

#include "refold/log.h"

#include <dlfcn.h>
#include <stdint.h>
#include <string.h>

#define FAILURE SIZE_MAX // to both zstd and LZ4, a generic error
enum { FETCH_API_KEY = 1, ZLIB_DATA_ERROR = -3 };

// The first members of zlib's z_stream.
typedef struct {
    const unsigned char *next_in;
    unsigned avail_in;
    unsigned long total_in;
    unsigned char *next_out;
    unsigned avail_out;
} zlib_stream;

int inflate(zlib_stream *stream, int flush);
size_t ZSTD_decompress(void *out, size_t space, const void *in, size_t size);
size_t LZ4F_decompress(void *context, void *out, size_t *space, const void *in, size_t *size,
                       const void *options);

// These are per thread, since the librdkafka thread that receives a reply also inflates its
// batches.
static _Thread_local bool limited;
static _Thread_local size_t bytes_left;

// Declares `real` as the library's own function.
#define REAL(function)                                                                             \
    static _Thread_local __typeof__(function) *real;                                               \
    if (!real) {                                                                                   \
        void *found = dlsym(RTLD_NEXT, #function);                                                 \
        memcpy((void *)&real, (const void *)&found, sizeof real);                                  \
    }

static bool spend(size_t bytes) {
    bool fits = !limited || bytes <= bytes_left;
    bytes_left = fits && limited ? bytes_left - bytes : 0;
    return fits;
}

// Caps an output buffer at one byte over the limit, which is enough to show that the output is too
// large.
static size_t within_limit(size_t space) {
    return limited && space > bytes_left ? bytes_left + 1 : space;
}

int inflate(zlib_stream *stream, int flush) {
    REAL(inflate)
    if (!limited)
        return real(stream, flush);
    unsigned space = stream->avail_out;
    int result = real(stream, flush);
    return spend(space - stream->avail_out) ? result : ZLIB_DATA_ERROR;
}

size_t ZSTD_decompress(void *out, size_t space, const void *in, size_t size) {
    REAL(ZSTD_decompress)
    size_t allowed = within_limit(space), result = real(out, allowed, in, size);
    if (result <= allowed)
        return spend(result) ? result : FAILURE;
    return allowed < space ? FAILURE : result; // on "too small", librdkafka tries a larger buffer
}

size_t LZ4F_decompress(void *context, void *out, size_t *space, const void *in, size_t *size,
                       const void *options) {
    REAL(LZ4F_decompress)
    *space = within_limit(*space);
    size_t result = real(context, out, space, in, size, options);
    return spend(*space) ? result : FAILURE;
}

// NOLINTNEXTLINE(readability-function-size): librdkafka fixes the signature
static rd_kafka_resp_err_t on_response(rd_kafka_t *client, int socket, const char *broker,
                                       int32_t broker_id, int16_t api_key, int16_t api_version,
                                       int32_t correlation, size_t size, int64_t round_trip,
                                       rd_kafka_resp_err_t error, void *context) {
    (void)client, (void)socket, (void)broker, (void)broker_id, (void)api_version;
    (void)correlation, (void)size, (void)round_trip, (void)error, (void)context;
    limited = api_key == FETCH_API_KEY;
    bytes_left = (size_t)2 * RF_LARGEST_BATCH_MIB << 20;
    return RD_KAFKA_RESP_ERR_NO_ERROR;
}

// NOLINTNEXTLINE(readability-non-const-parameter): librdkafka fixes the signature
static rd_kafka_resp_err_t on_new(rd_kafka_t *client, const rd_kafka_conf_t *conf, void *context,
                                  char *why, size_t why_size) {
    (void)conf, (void)context, (void)why, (void)why_size;
    return rd_kafka_interceptor_add_on_response_received(client, "refold", on_response, NULL);
}

rd_kafka_conf_t *rf_kafka_conf_with_inflation_limit(void) {
    rd_kafka_conf_t *conf = rd_kafka_conf_new();
    rd_kafka_conf_interceptor_add_on_new(conf, "refold", on_new, NULL);
    return conf;
}
