// Fetches a writer's schema from a Confluent-style schema registry: GET /schemas/ids/ID.
#include "refold/registry.h"

#include "adapters/http/client.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#define TIMEOUT (10 * RF_SECOND)
#define AUTH_VARIABLE "REFOLD_SCHEMA_REGISTRY_AUTH"
#define CA_VARIABLE "REFOLD_SCHEMA_REGISTRY_CA"
enum { SCHEMA_NOT_FOUND = 40403 };

typedef struct {
    rf_registry registry;
    rf_http_client *http;
    rf_arena arena, answer_arena;
    rf_http_request base;
    const char *origin, *ca_file;
    uint32_t id;
    bool answered;
    rf_registry_answer answer;
} client;

// A record is rejected only on the registry's own error code 40403. A plain 404 may come from a
// mistyped URL, so it counts as an outage.
void rf_registry_interpret(rf_arena *arena, int status, rf_bytes body, rf_registry_answer *answer) {
    rf_error ignored;
    const rf_value *reply = rf_json_parse(arena, body, &ignored);
    const char *schema = rf_get_str(reply, "schema"), *type = rf_get_str(reply, "schemaType");
    *answer = (rf_registry_answer){0};
    if (status == 404 && rf_num(rf_get(reply, "error_code")) == SCHEMA_NOT_FOUND)
        answer->schema.refusal = "the schema registry has no such id; register it, and send again";
    else if (status != 200 || !schema)
        rf_fail(&answer->trouble, RF_UNAVAILABLE, "it answered HTTP %d with no schema; check %s",
                status,
                status == 401 || status == 403 ? AUTH_VARIABLE : "it and --schema-registry");
    else if (type && !rf_eq(type, "AVRO"))
        answer->schema.refusal = "that is not an Avro schema; send Avro, or plain JSON or YAML";
    else
        answer->schema.json = schema;
}

static bool prepare(void *owner, rf_arena *arena, int64_t now, rf_http_request *request,
                    rf_error *err) {
    (void)now, (void)err;
    const client *c = owner;
    *request = c->base;
    request->path = rf_format(arena, "%s/schemas/ids/%" PRIu32, c->base.path, c->id);
    return true;
}

static void on_done(void *owner, const rf_http_result *result) {
    client *c = owner;
    rf_error *trouble = &c->answer.trouble;
    if (result->end == RF_HTTP_REPLIED)
        rf_registry_interpret(&c->answer_arena, result->response.status, result->response.body,
                              &c->answer);
    else
        rf_fail(trouble, RF_UNAVAILABLE, "%s; check %s", result->reason,
                result->end == RF_HTTP_UNTRUSTED ? CA_VARIABLE : "it and --schema-registry");
    if (trouble->code)
        rf_wrap(trouble, "cannot fetch schema %" PRIu32 " from the registry at %s", c->id,
                c->origin);
    c->answered = true;
}

static void fetch(rf_registry *registry, uint32_t id) {
    client *c = (client *)registry;
    c->id = id;
    rf_arena_free(&c->answer_arena);
    // Schema ids are Java ints. For a larger id a registry gives no 40403, so the fetch would be
    // retried for ever.
    if (id > INT32_MAX) {
        c->answer = (rf_registry_answer){.schema.refusal = "no registry gives such an id"};
        c->answered = true;
        return;
    }
    rf_http_send(c->http, &(rf_http_call){.origin = c->origin,
                                          .ca_file = c->ca_file,
                                          .timeout = TIMEOUT,
                                          .deadline = RF_NEVER,
                                          .owner = c,
                                          .prepare = prepare,
                                          .done = on_done});
}

static const rf_registry_answer *poll_registry(rf_registry *registry, int64_t now, int64_t *wake) {
    client *c = (client *)registry;
    int64_t longest = rf_http_poll(c->http);
    if (longest < *wake - now)
        *wake = now + longest;
    bool answered = c->answered;
    c->answered = false;
    return answered ? &c->answer : NULL;
}

static void close_registry(rf_registry *registry) {
    client *c = (client *)registry;
    if (c->http)
        rf_http_close(c->http);
    rf_arena_free(&c->answer_arena);
    rf_arena_free(&c->arena);
    free(c);
}

static bool configure(client *c, const char *url, rf_error *err) {
    rf_arena *arena = &c->arena;
    if (!rf_http_set_url(arena, &c->base, url, err))
        return rf_wrap(err, "--schema-registry");
    size_t length = strlen(c->base.path);
    c->base.path = rf_strndup(arena, c->base.path, length - rf_ends(c->base.path, "/"));
    c->base.method = "GET";
    c->origin = rf_format(arena, "%s://%s", c->base.scheme, c->base.host);
    const char *auth = getenv(AUTH_VARIABLE), *ca_file = getenv(CA_VARIABLE);
    c->ca_file = rf_blank(ca_file) ? NULL : rf_strdup(arena, ca_file);
    if (!rf_blank(auth))
        rf_http_header_add(arena, &c->base.headers, "Authorization",
                           rf_format(arena, "Basic %s", rf_base64(arena, rf_bytes_of(auth))));
    c->http = rf_http_open(RF_HTTP_CALLS, err);
    return c->http != NULL;
}

rf_registry *rf_registry_open(const char *url, rf_error *err) {
    static const rf_registry_ops ops = {fetch, poll_registry, close_registry};
    client *c = rf_heap_alloc(sizeof *c);
    if (!configure(c, url, err)) {
        close_registry(&c->registry);
        return NULL;
    }
    c->registry = (rf_registry){&ops, rf_http_fd(c->http)};
    return &c->registry;
}
