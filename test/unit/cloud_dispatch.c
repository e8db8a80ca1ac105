// The dispatcher and the HTTP client, with a toy provider and a server in the same loop. A call
// is `GET /OPERATION?PAGE`, and the operation's name tells the server what to do.
#include "adapters/cloud/dispatch.h"
#include "test/support/check.h"

#include <netinet/in.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <time.h>
#include <unistd.h>

enum { SOCKETS = 256, TASKS = 1000 };

static struct {
    rf_arena *arena;
    rf_cloud *cloud;
    rf_provider provider;
    int listener, port;
    struct {
        int fd;
        size_t requests;
    } peers[SOCKETS];
    size_t peer_count;
    rf_buf log;      // the requests that arrived
    rf_buf launched; // the calls that left the queue
    int64_t signing_ends;
    size_t started, ended, runs;
    rf_task tasks[TASKS];
    rf_result results[TASKS];
} world;

static const rf_kind KIND = {.cloud = "toy", .service = "a"};
static const rf_kind OTHER_KIND = {.cloud = "toy", .service = "a"};

static int64_t now(void) {
    struct timespec time;
    clock_gettime(CLOCK_REALTIME, &time);
    return time.tv_sec * RF_SECOND + time.tv_nsec / 1000000;
}

// NULL closes the connection.
static const char *reply_to(const char *target, bool reused) {
    if (rf_eq(target, "drop") || (rf_eq(target, "stale") && reused))
        return NULL;
    if (rf_eq(target, "hang"))
        return "";
    const char *body = rf_eq(target, "list")     ? "{\"items\":[1,2],\"next\":\"2\"}"
                       : rf_eq(target, "list?2") ? "{\"items\":[3],\"next\":\"3\"}"
                                                 : "{}";
    long status = strtol(target, NULL, 10);
    return rf_format(world.arena,
                     "HTTP/1.1 %ld X\r\nX-Seen:  a b \r\nContent-Length: %zu\r\n\r\n%s",
                     status ? status : 200, strlen(body), body);
}

static void serve(void) {
    for (int fd; (fd = accept4(world.listener, NULL, NULL, SOCK_NONBLOCK)) >= 0;) {
        CHECK(world.peer_count < SOCKETS);
        world.peers[world.peer_count++].fd = fd;
    }
    for (size_t i = 0; i < world.peer_count; i++) {
        char request[2048] = "";
        int fd = world.peers[i].fd;
        if (read(fd, request, sizeof request - 1) <= 0)
            continue;
        char *target = request + strlen("GET /");
        target[strcspn(target, " ")] = '\0';
        rf_buf_format(&world.log, "%s ", target);
        const char *reply = reply_to(target, world.peers[i].requests++ > 0);
        if (reply)
            send(fd, reply, strlen(reply), MSG_NOSIGNAL);
        else
            shutdown(fd, SHUT_RDWR);
    }
}

static void *open_toy(void) {
    return NULL;
}

static bool begin(void *state, rf_arena *arena, const rf_identity *identity,
                  const rf_config *config, rf_session *session, rf_error *err) {
    (void)state, (void)arena, (void)identity, (void)config, (void)err;
    *session = (rf_session){.credentials = "c", .identify_at = "here"};
    return true;
}

static const rf_reply *ask(rf_job *job, rf_call_mode mode, const char *operation) {
    return rf_job_ask(job, &(rf_call){mode, "a", operation, NULL});
}

static bool identify(rf_job *job, rf_result *result) {
    result->account = "1";
    return ask(job, RF_READ_ONE, "who") != NULL;
}

static bool encode(const rf_session *session, rf_arena *arena, const rf_call *call,
                   rf_http_request *request, rf_error *err) {
    (void)session;
    *request = (rf_http_request){.method = "GET",
                                 .scheme = "http",
                                 .host = rf_format(arena, "127.0.0.1:%d", world.port),
                                 .path = rf_format(arena, "/%s", call->operation),
                                 .query = rf_get_str(call->params, "next")};
    return !rf_eq(call->operation, "bad") || rf_fail(err, RF_BAD_INPUT, "no such call");
}

static bool sign(const rf_session *session, rf_arena *arena, const rf_call *call, int64_t time,
                 rf_http_request *request, rf_error *err) {
    (void)session, (void)arena, (void)time, (void)request, (void)err;
    rf_buf_format(&world.launched, "%s ", call->operation);
    while (now() < world.signing_ends)
        poll(NULL, 0, 1);
    return true;
}

static void decode(const rf_session *session, rf_arena *arena, const rf_call *call,
                   const rf_http_response *response, rf_reply *reply) {
    (void)session, (void)call;
    int status = response->status;
    reply->fault = status == 200   ? RF_FAULT_NONE
                   : status == 404 ? RF_FAULT_ABSENT
                   : status == 429 ? RF_FAULT_THROTTLED
                                   : RF_FAULT_UNKNOWN;
    reply->value = rf_json_read(arena, response->body.data);
}

static const rf_value *next_page(const rf_session *session, rf_arena *arena, const rf_call *call,
                                 const rf_value *page) {
    (void)session, (void)arena, (void)call;
    return rf_get(page, "next") ? page : NULL;
}

static void open_world(rf_arena *arena, bool (*run)(rf_job *, rf_result *)) {
    static const rf_provider *const providers[] = {&world.provider};
    if (world.cloud) {
        world.cloud->ops->close(world.cloud);
        close(world.listener);
        while (world.peer_count)
            close(world.peers[--world.peer_count].fd);
    }
    clearenv(); // no proxy
    memset(&world, 0, sizeof world);
    world.arena = world.log.arena = world.launched.arena = arena;
    world.provider = (rf_provider){.cloud = "toy",
                                   .trust_hint = "",
                                   .open = open_toy,
                                   .close = free,
                                   .begin = begin,
                                   .identify = identify,
                                   .run = run,
                                   .encode = encode,
                                   .sign = sign,
                                   .decode = decode,
                                   .next_page = next_page};
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    socklen_t size = sizeof address;
    world.listener = socket(AF_INET, SOCK_STREAM | SOCK_NONBLOCK, 0);
    CHECK(bind(world.listener, (void *)&address, size) == 0 && listen(world.listener, 128) == 0);
    CHECK(getsockname(world.listener, (void *)&address, &size) == 0);
    world.port = ntohs(address.sin_port);
    rf_error err;
    world.cloud = rf_cloud_open_with(&(rf_cloud_options){0}, providers, 1, &err);
}

static const rf_result *start(rf_task task) {
    size_t index = world.started++;
    task.kind = task.kind ? task.kind : &KIND;
    world.tasks[index] = task;
    world.cloud->ops->start(world.cloud, &world.tasks[index], &world.results[index]);
    return &world.results[index];
}

static void take_result(void *context, void *cookie, const rf_result *result) {
    (void)context;
    *(rf_result *)cookie = (rf_result){.outcome = result->outcome,
                                       .fault = result->fault,
                                       .call = rf_strdup(world.arena, result->call),
                                       .message = rf_strdup(world.arena, result->message),
                                       .result = rf_strdup(world.arena, result->result)};
    world.ended++;
}

static void step(void) {
    int64_t wake = RF_NEVER;
    world.cloud->ops->poll(world.cloud, take_result, NULL, now(), &wake);
    serve();
    poll(&(struct pollfd){.fd = world.cloud->fd, .events = POLLIN}, 1, 1);
}

// Returns the requests that arrived since the last time.
static const char *finish(void) {
    while (world.ended < world.started)
        step();
    serve();
    const char *log = rf_buf_text(&world.log);
    world.log = world.launched = (rf_buf){.arena = world.arena};
    return log;
}

static void connect_world(rf_arena *arena, bool (*run)(rf_job *, rf_result *)) {
    open_world(arena, run);
    start((rf_task){.type = RF_TASK_CONNECT});
    CHECK_STR(finish(), "who ");
}

// Makes the call that the task names. It leaves a failed write for the dispatcher to notice.
static bool one_call(rf_job *job, rf_result *result) {
    const rf_task *task = rf_job_task(job);
    bool reads = task->type == RF_TASK_READ;
    const rf_reply *reply = ask(job, reads ? RF_READ_ALL : RF_WRITE, task->call);
    world.runs++;
    if (!reply)
        return false;
    if (rf_eq(task->token, "excuse"))
        rf_job_excuse_write(job);
    if (rf_eq(task->token, "object"))
        return rf_job_refuse(job, result, RF_FAULT_INVALID, "odd");
    if (reads && reply->fault)
        return rf_job_fail(result, reply);
    result->result = rf_json(rf_job_arena(job), reply->value);
    result->message = rf_get_str(reply->headers, "x-seen");
    return true;
}

TEST(a_write_is_sent_once_and_decides_the_outcome) {
    static const struct {
        const char *call, *token;
        rf_outcome outcome;
        rf_fault fault;
    } cases[] = {
        {"drop", "", RF_UNKNOWN, RF_FAULT_UNKNOWN}, // while a connection is kept alive
        {"stale", "", RF_DONE, RF_FAULT_NONE},
        {"404", "", RF_REFUSED, RF_FAULT_ABSENT},
        {"429", "", RF_REFUSED, RF_FAULT_THROTTLED},
        {"500", "", RF_UNKNOWN, RF_FAULT_UNKNOWN},
        {"404", "excuse", RF_DONE, RF_FAULT_NONE},
        {"500", "excuse", RF_UNKNOWN, RF_FAULT_UNKNOWN},
        {"200", "object", RF_UNKNOWN, RF_FAULT_UNKNOWN},
        {"404", "object", RF_REFUSED, RF_FAULT_INVALID},
        {"500", "object", RF_UNKNOWN, RF_FAULT_UNKNOWN},
    };
    for (size_t i = 0; i < RF_COUNT(cases); i++) {
        connect_world(arena, one_call);
        const rf_result *result = start(
            (rf_task){.type = RF_TASK_CREATE, .call = cases[i].call, .token = cases[i].token});
        CHECK_STR(finish(), rf_format(arena, "%s ", cases[i].call));
        CHECK_INT(result->outcome, cases[i].outcome);
        CHECK_INT(result->fault, cases[i].fault);
        CHECK_STR(result->call, cases[i].call);
    }
}

TEST(a_read_shows_the_resend_that_writes_avoid) {
    connect_world(arena, one_call);
    const rf_result *result = start((rf_task){.type = RF_TASK_READ, .call = "stale"});
    while (world.ended < world.started)
        step();
    CHECK_STR(world.launched.data, "stale ");
    CHECK_STR(finish(), "stale stale ");
    CHECK_INT(result->outcome, RF_DONE);
}

TEST(nothing_is_sent_after_the_deadline_or_just_before) {
    connect_world(arena, one_call);
    const rf_result *late = start((rf_task){.type = RF_TASK_CREATE, .call = "a", .deadline = 1});
    CHECK_STR(finish(), "");
    world.signing_ends = now() + 200; // as if the process froze after the call left the queue
    int64_t just_after = world.signing_ends + 15;
    const rf_result *frozen =
        start((rf_task){.type = RF_TASK_CREATE, .call = "a", .deadline = just_after});
    CHECK_STR(finish(), "");
    CHECK(late->outcome == RF_REFUSED && late->fault == RF_FAULT_UNSENT);
    CHECK(frozen->outcome == RF_REFUSED && frozen->fault == RF_FAULT_UNSENT);
}

TEST(no_reply_is_awaited_after_the_deadline) {
    connect_world(arena, one_call);
    const rf_result *result =
        start((rf_task){.type = RF_TASK_DELETE, .call = "hang", .deadline = now() + 300});
    bool arrived = *finish(); // on a slow machine it may not
    CHECK_INT(result->outcome, arrived ? RF_UNKNOWN : RF_REFUSED);
}

static bool greedy(rf_job *job, rf_result *result) {
    const rf_reply *first = ask(job, RF_WRITE, "first");
    if (!first || !ask(job, RF_READ_ONE, "after"))
        return !first; // claims to be complete before the write is answered
    result->result = ask(job, RF_WRITE, "second")->message;
    return true;
}

TEST(a_task_gets_no_second_write_and_a_read_none) {
    connect_world(arena, greedy);
    const rf_result *result = start((rf_task){.type = RF_TASK_UPDATE});
    CHECK_STR(finish(), "first after ");
    CHECK_HAS(result->result, "no further write");
    start((rf_task){.type = RF_TASK_FIND});
    CHECK_STR(finish(), "after ");
}

TEST(a_batch_shares_one_listing_and_merges_its_pages) {
    connect_world(arena, one_call);
    while (world.started < TASKS - 1)
        start((rf_task){.type = RF_TASK_READ, .call = "list"});
    CHECK_STR(finish(), "list list?2 list?3 ");
    CHECK_INT(world.runs, 2 * (TASKS - 2));
    CHECK_STR(world.results[500].result, "{\"items\":[1,2,3]}");
    CHECK_STR(world.results[500].message, "a b");
}

TEST(a_read_never_joins_a_call_from_before_it_started) {
    connect_world(arena, one_call);
    start((rf_task){.type = RF_TASK_READ, .call = "a"});
    step();
    start((rf_task){.type = RF_TASK_READ, .call = "a"});
    start((rf_task){.type = RF_TASK_READ, .call = "a", .identity.region = "elsewhere"});
    CHECK_STR(finish(), "a a a ");
}

TEST(reads_are_retried_only_for_passing_faults) {
    static const char *const cases[][2] = {{"500", "500 500 500 "}, {"404", "404 "}, {"bad", ""}};
    for (size_t i = 0; i < RF_COUNT(cases); i++) {
        connect_world(arena, one_call);
        const rf_result *result = start((rf_task){.type = RF_TASK_READ, .call = cases[i][0]});
        CHECK_STR(finish(), cases[i][1]);
        CHECK_INT(result->outcome, RF_REFUSED);
    }
}

static bool look_around(rf_job *job, rf_result *result) {
    if (!rf_job_memo(job, "first"))
        rf_job_set_memo(job, "first", rf_job_task(job)->identity.id);
    result->result =
        rf_format(rf_job_arena(job), "%zu after %s, in a batch after %s", rf_job_peer_count(job),
                  rf_job_peer(job, 0)->identity.id, (const char *)rf_job_memo(job, "first"));
    return true;
}

TEST(jobs_see_their_peers_and_share_the_account_check) {
    open_world(arena, look_around);
    start((rf_task){.type = RF_TASK_READ, .identity.id = "x", .kind = &OTHER_KIND});
    start((rf_task){.type = RF_TASK_READ, .identity.id = "y"});
    const rf_result *last = start((rf_task){.type = RF_TASK_READ, .identity.id = "z"});
    const rf_result *foreign = start((rf_task){.type = RF_TASK_READ, .identity.account = "2"});
    CHECK_STR(finish(), "who ");
    CHECK_STR(last->result, "2 after y, in a batch after x");
    CHECK_INT(foreign->fault, RF_FAULT_DENIED);
}

TEST(writes_go_first_and_a_pool_gets_a_bounded_share) {
    connect_world(arena, one_call);
    for (int i = 0; i < 100; i++)
        start((rf_task){.type = RF_TASK_READ,
                        .call = "b",
                        .config = rf_object(arena),
                        .identity.config = rf_format(arena, "%d", i),
                        .background = true});
    start((rf_task){.type = RF_TASK_READ, .call = "r"});
    start((rf_task){.type = RF_TASK_CREATE, .call = "w"});
    step();
    CHECK(rf_starts(world.launched.data, "w r b "));
    CHECK_INT(world.launched.size / 2, RF_HTTP_CALLS_PER_POOL * 3 / 4);
    CHECK_INT(strlen(finish()) / 2, 102);
    CHECK(world.peer_count <= RF_HTTP_CALLS_PER_POOL + 2);
}

static void start_hanging(const char *region, bool background) {
    for (int i = 0; i < 100; i++)
        start((rf_task){.type = RF_TASK_READ,
                        .call = "hang",
                        .config = rf_object(world.arena),
                        .identity = {.config = rf_format(world.arena, "%d", i), .region = region},
                        .background = background});
    step();
}

TEST(pools_that_hang_leave_capacity_for_another) {
    connect_world(arena, one_call);
    for (int i = 0; i < 6; i++)
        start_hanging(rf_format(arena, "%d", i), false);
    const rf_result *other = start((rf_task){.type = RF_TASK_READ, .call = "r"});
    while (world.ended < 2)
        step();
    CHECK_STR(other->result, "{}");
    CHECK(world.launched.size / strlen("hang ") < RF_HTTP_CALLS);
}

TEST(a_sweep_gives_up_on_a_silent_pool) {
    connect_world(arena, one_call);
    ((rf_dispatcher *)world.cloud)->options.call_timeout = 100;
    start_hanging("", true);
    while (world.ended < world.started)
        step();
    CHECK_INT(world.launched.size / strlen("hang "), RF_HTTP_CALLS_PER_POOL * 3 / 4);
    CHECK_INT(world.results[world.started - 1].fault, RF_FAULT_UNSENT);
}

TEST(closing_abandons_tasks_at_every_stage) {
    connect_world(arena, one_call);
    for (int i = 0; i < 50; i++)
        start((rf_task){.type = RF_TASK_CREATE, .call = "hang"});
    step();
    start((rf_task){.type = RF_TASK_READ, .call = "a"});
    CHECK_INT(world.ended, 1);
    connect_world(arena, one_call); // the sanitizers check what closing freed
}
