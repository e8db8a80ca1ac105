#include "engine/runtime/runtime.h"

#include "engine/cli/flags.h"
#include "engine/cli/output.h"
#include "engine/cli/secrets.h"
#include "engine/query/moment.h"
#include "engine/runtime/monitor.h"
#include "engine/runtime/parallel_fold.h"
#include "engine/runtime/partial_fold.h"
#include "refold/export.h"

#include <dirent.h>
#include <errno.h>
#include <limits.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>
#include <sys/signalfd.h>
#include <time.h>
#include <unistd.h>

// How long a command bears with trouble. A broker may be restarting; a disk won't empty itself.
#define EMBEDDED_PATIENCE (RF_SECOND / 2)
#define KAFKA_PATIENCE (15 * RF_SECOND)
#define LAST_APPENDS (5 * RF_SECOND) // allowed after the last call's deadline
#define LONGEST_SLEEP RF_MINUTE      // in case the clock is set

int64_t cli_now(void) {
    struct timespec time;
    clock_gettime(CLOCK_REALTIME, &time);
    return time.tv_sec * RF_SECOND + time.tv_nsec / 1000000;
}

bool cli_due(const cli_session *session, int64_t time, int64_t *wake) {
    if (session->now < time && time < *wake)
        *wake = time;
    return session->now >= time;
}

const char *cli_host(rf_arena *arena) {
    char name[HOST_NAME_MAX + 1] = "";
    (void)gethostname(name, sizeof name - 1);
    return cli_safe(arena, name);
}

uint64_t cli_random(void) {
    uint64_t number = 0;
    if (getentropy(&number, sizeof number) != 0) {
        cli_say("error: the system gives no random numbers: %s", strerror(errno));
        exit(CLI_FAILED);
    }
    return number;
}

static int32_t count_or_default(const cli_args *args, cli_flag flag) {
    return args->numbers[flag] == RF_NONE ? 0 : (int32_t)args->numbers[flag];
}

static const char *worker_name(const cli_args *args) {
    const char *name = cli_text(args, FLAG_NAME);
    return name ? name : rf_format(args->arena, "%s-%d", cli_host(args->arena), (int)getpid());
}

rf_log_options cli_log_options(const cli_args *args, rf_log_mode mode) {
    const rf_value *given = args->texts[FLAG_PROPERTY];
    const char **properties = RF_NEW(args->arena, const char *, rf_count(given) + 1);
    for (size_t i = 0; i < rf_count(given); i++)
        properties[i] = rf_str(rf_item(given, i));
    rf_log_options options = {.location = cli_text(args, FLAG_LOG),
                              .mode = mode,
                              .partitions = count_or_default(args, FLAG_PARTITIONS),
                              .replication = count_or_default(args, FLAG_REPLICATION),
                              .properties = properties,
                              .property_count = rf_count(given),
                              .properties_file = cli_text(args, FLAG_KAFKA_CONFIG),
                              .member_name = worker_name(args),
                              .warn = cli_warn};
    return options;
}

rf_log *cli_log_open(const cli_args *args, rf_log_mode mode, rf_error *err) {
    rf_log_options options = cli_log_options(args, mode);
    return rf_log_open(&options, err);
}

bool cli_log_is_unmade(const cli_args *args) {
    const char *log = cli_text(args, FLAG_LOG);
    if (strstr(log, "://") || rf_ends(log, RF_EXPORT_SUFFIX))
        return false;
    DIR *folder = opendir(log);
    if (!folder)
        return errno == ENOENT;
    const struct dirent *entry = readdir(folder);
    while (entry && entry->d_name[0] == '.')
        entry = readdir(folder);
    bool empty = !entry;
    closedir(folder);
    return empty;
}

static bool is_cut(const cli_session *session) {
    return session->args->texts[session->moment] != NULL;
}

static void on_event(void *context, int32_t partition, int64_t offset, const rf_event *event,
                     const rf_verdict *verdict) {
    cli_session *session = context;
    session->events++;
    if (session->monitor)
        rf_metrics_event(session->monitor->metrics, event, verdict);
    if (session->hooks.event)
        session->hooks.event(session->hooks.context, partition, offset, event, verdict);
}

static void pass_note(cli_session *session, rf_note_level level, const char *line) {
    if (session->hooks.note)
        session->hooks.note(session->hooks.context, level, line);
    else if (level != RF_NOTE_INFO)
        cli_warn(line);
}

// A command that ends on trouble reports it then, so its warnings wait for the end of the tick,
// when it is known whether they are about that.
static void on_note(void *context, rf_note_level level, const char *line) {
    cli_session *session = context;
    rf_arena *arena = &session->notes_arena;
    if (session->role == CLI_SERVES) {
        pass_note(session, level, line);
    } else if (level != RF_NOTE_INFO) {
        session->notes = session->notes ? session->notes : rf_list(arena);
        if (level == RF_NOTE_TROUBLE)
            session->trouble_note = rf_count(session->notes) + 1;
        rf_push(arena, session->notes, rf_string(arena, rf_strdup(arena, line)));
    }
}

static void pass_warnings(cli_session *session) {
    bool lasts = rf_worker_trouble(session->worker) != NULL;
    for (size_t i = 0; i < rf_count(session->notes); i++)
        if (!lasts || i + 1 != session->trouble_note)
            pass_note(session, RF_NOTE_WARNING, rf_str(rf_item(session->notes, i)));
    session->trouble_note = 0;
    session->notes = NULL;
    rf_arena_free(&session->notes_arena);
}

static sigset_t stop_signals(void) {
    sigset_t set;
    sigemptyset(&set);
    sigaddset(&set, SIGINT);
    sigaddset(&set, SIGTERM);
    return set;
}

static bool catch_signals(cli_session *session) {
    sigset_t set = stop_signals();
    pthread_sigmask(SIG_BLOCK, &set, NULL);
    session->signals = signalfd(-1, &set, SFD_NONBLOCK | SFD_CLOEXEC);
    return session->signals >= 0 ||
           rf_fail(&session->error, RF_FATAL, "cannot watch for signals: %s", strerror(errno));
}

static void take_signal(cli_session *session) {
    struct signalfd_siginfo info;
    if (read(session->signals, &info, sizeof info) < 0)
        return;
    session->interrupted = true;
    sigset_t set = stop_signals();
    pthread_sigmask(SIG_UNBLOCK, &set, NULL);
}

// Other commands may do a worker's job on an embedded log, but must stay quick.
static bool is_worker(const cli_session *session) {
    return session->role == CLI_SERVES || cli_on(session->args, FLAG_ONCE);
}

static bool open_registry(cli_session *session) {
    const char *url = is_worker(session) ? cli_text(session->args, FLAG_SCHEMA_REGISTRY) : NULL;
    session->registry = rf_blank(url) ? NULL : rf_registry_open(url, &session->error);
    return rf_blank(url) || session->registry;
}

static bool start_worker(cli_session *session) {
    const cli_args *args = session->args;
    session->name = worker_name(args);
    rf_worker_options options = {.log = session->log,
                                 .cloud = session->cloud,
                                 .catalog = args->catalog,
                                 .name = session->name,
                                 .seed = cli_random(),
                                 .call_timeout = args->numbers[FLAG_CALL_TIMEOUT],
                                 .visibility_window = args->numbers[FLAG_VISIBILITY_WINDOW],
                                 .poll = session->role == CLI_SERVES ? args->numbers[FLAG_POLL] : 0,
                                 .observe_only = cli_on(args, FLAG_OBSERVE_ONLY),
                                 .repairs_status = is_worker(session),
                                 .registry = session->registry,
                                 .keys = args->keys,
                                 .hooks = {session, on_event, on_note}};
    if (session->resumes && !is_cut(session))
        session->cache = cli_cache_load(args, session->role == CLI_SERVES, &options);
    session->worker = rf_worker_new(&options, &session->error);
    session->state = session->worker ? rf_worker_state(session->worker) : NULL;
    cli_guard_keys(args, session->state);
    return session->worker != NULL;
}

rf_cloud *cli_cloud_open(const cli_args *args, struct cli_monitor *monitor, rf_error *err) {
    rf_cloud_options options = {.call_timeout = args->numbers[FLAG_CALL_TIMEOUT],
                                .most_calls = (size_t)args->numbers[FLAG_MAX_CALLS],
                                .config_files = cli_on(args, FLAG_CONFIG_FILES),
                                .config_endpoints = cli_on(args, FLAG_CONFIG_ENDPOINTS),
                                .rate_limit = cli_on(args, FLAG_RATE_LIMIT)};
    options.called = monitor ? cli_monitor_called : NULL;
    options.context = monitor;
    rf_cloud *cloud = rf_cloud_open(&options, err);
    return cloud ? rf_cloud_sealing(cloud, args->keys) : NULL;
}

static bool open_cloud(cli_session *session) {
    session->cloud = cli_cloud_open(session->args, session->monitor, &session->error);
    return session->cloud != NULL;
}

// Freeing a large state takes a fifth as long as folding it, so a process that ends leaves it.
#ifdef RF_SANITIZE
enum { CHECKS_FOR_LEAKS = true };
#else
enum { CHECKS_FOR_LEAKS = false };
#endif

static void release(cli_session *session) {
    cli_guard_keys(session->args, NULL);
    if (session->registry)
        session->registry->ops->close(session->registry);
    if (session->cloud)
        session->cloud->ops->close(session->cloud);
    if (session->log)
        session->log->ops->close(session->log);
    if (session->worker && !session->broken) // only now, so that the next worker needn't wait
        cli_cache_close(&session->cache, session->worker);
    bool frees = session->has_sequel || CHECKS_FOR_LEAKS;
    if (frees && session->worker)
        rf_worker_free(session->worker);
    else if (frees)
        rf_state_free(session->state);
    if (session->signals >= 0)
        close(session->signals);
    rf_arena_free(&session->notes_arena);
}

static bool has_no_log_yet(const cli_args *args) {
    return rf_eq(cli_text(args, FLAG_LOG), CLI_DEFAULT_LOG) && access(CLI_DEFAULT_LOG, F_OK) != 0 &&
           errno == ENOENT;
}

static bool take_short_cut(cli_session *session) {
    if (session->state_only && !is_cut(session))
        cli_fold_in_parallel(session);
    return !session->only || is_cut(session) ||
           cli_lookup(session->only, session->log, session->deadline, &session->state,
                      &session->error);
}

bool cli_session_open(cli_session *session) {
    bool reads = session->role == CLI_READS;
    int64_t timeout = session->role == CLI_SERVES ? 0 : session->args->numbers[FLAG_TIMEOUT];
    session->signals = -1;
    session->moment = session->moment ? session->moment : FLAG_AT;
    session->now = cli_now();
    session->deadline = timeout > 0 ? session->now + timeout : RF_NEVER;
    if (reads && has_no_log_yet(session->args)) {
        session->state = rf_state_new(1);
        return true;
    }
    if (!open_registry(session))
        return false;
    session->log = cli_log_open(session->args, reads ? RF_LOG_READ : RF_LOG_WRITE, &session->error);
    if (session->log && is_cut(session))
        session->log = cli_cut(session->log, session->args, session->moment, &session->cut_time,
                               &session->error);
    if (session->log &&
        (reads ? take_short_cut(session) : catch_signals(session) && open_cloud(session)) &&
        (session->state || start_worker(session)))
        return true;
    release(session);
    return false;
}

static bool has_lost_patience(cli_session *session, int64_t *wake) {
    const rf_error *trouble = rf_worker_trouble(session->worker);
    if (!trouble || session->role == CLI_SERVES) {
        session->trouble_since = 0;
        return false;
    }
    if (!session->trouble_since)
        session->trouble_since = session->now;
    int64_t patience = session->log->embedded ? EMBEDDED_PATIENCE : KAFKA_PATIENCE;
    if (!cli_due(session, session->trouble_since + patience, wake) &&
        session->now < session->deadline)
        return false;
    session->error = *trouble;
    return true;
}

static void sleep_until(cli_session *session, int64_t wake) {
    int listener = session->monitor ? rf_http_server_fd(session->monitor->server) : -1;
    struct pollfd watched[] = {
        {.fd = session->signals, .events = POLLIN},
        {.fd = session->log->fd, .events = POLLIN},
        {.fd = listener, .events = POLLIN},
        {.fd = session->registry ? session->registry->fd : -1, .events = POLLIN},
        {.fd = session->cloud ? session->cloud->fd : -1, .events = POLLIN}};
    int64_t now = cli_now(), left = wake > now ? wake - now : 0;
    int ready =
        poll(watched, RF_COUNT(watched), (int)(left < LONGEST_SLEEP ? left : LONGEST_SLEEP));
    if (ready > 0 && watched[0].revents)
        take_signal(session);
}

static cli_ending break_down(cli_session *session) {
    session->broken = true;
    if (session->error.code == RF_BAD_INPUT) // something may have been appended by now
        session->error.code = RF_FATAL;
    return CLI_BROKEN;
}

cli_ending cli_session_run(cli_session *session, cli_goal *goal, void *context) {
    for (;;) {
        int64_t wake = RF_NEVER;
        session->now = cli_now();
        if (!rf_worker_tick(session->worker, session->now, &wake, &session->error))
            return break_down(session);
        pass_warnings(session);
        if (session->monitor)
            cli_monitor_poll(session->monitor, &wake);
        if (goal(session, context, &wake))
            return CLI_REACHED;
        if (has_lost_patience(session, &wake))
            return break_down(session);
        if (cli_due(session, session->deadline, &wake)) {
            rf_fail(&session->error, RF_UNAVAILABLE, "timed out after %s",
                    cli_text(session->args, FLAG_TIMEOUT));
            return CLI_TIMED_OUT;
        }
        if (session->interrupted && !session->stopping) {
            rf_fail(&session->error, RF_UNAVAILABLE, "interrupted");
            return CLI_INTERRUPTED;
        }
        if (!session->stopping)
            cli_cache_tick(&session->cache, session->worker, session->now, &wake);
        sleep_until(session, wake);
    }
}

static bool is_caught_up(cli_session *session, void *context, int64_t *wake) {
    (void)context, (void)wake;
    return rf_worker_caught_up(session->worker);
}

bool cli_session_catch_up(cli_session *session) {
    if (!session->worker)
        return true;
    cli_ending ending = cli_session_run(session, is_caught_up, NULL);
    if (ending == CLI_TIMED_OUT)
        return rf_fail(&session->error, RF_UNAVAILABLE, "%s while reading %s; raise --timeout",
                       session->error.text, session->log->name);
    if (is_cut(session))
        session->now = session->cut_time;
    return ending == CLI_REACHED;
}

rf_state *cli_session_take_state(cli_session *session) {
    session->cache = (cli_cache){0};
    return session->state;
}

static bool has_stopped(cli_session *session, void *context, int64_t *wake) {
    int64_t *explain_at = context;
    if (rf_worker_stopped(session->worker))
        return true;
    if (cli_due(session, *explain_at, wake)) {
        cli_say("waiting to record the replies to calls in flight; it is safe to interrupt this");
        *explain_at = RF_NEVER;
    }
    return false;
}

cli_status cli_session_close(cli_session *session, cli_status status) {
    if (session->role != CLI_READS && !session->broken) {
        int64_t explain_at = cli_now() + RF_SECOND;
        session->stopping = true;
        session->deadline = explain_at + session->args->numbers[FLAG_CALL_TIMEOUT] + LAST_APPENDS;
        session->role = CLI_WRITES; // no longer outlasts trouble
        rf_worker_stop(session->worker);
        cli_ending ending = cli_session_run(session, has_stopped, &explain_at);
        if (ending == CLI_BROKEN && status == CLI_DONE)
            status = cli_report(&session->error);
        else if (ending == CLI_TIMED_OUT)
            cli_warn("some replies were not recorded; the next worker will look for their results");
    }
    release(session);
    return status;
}

cli_status cli_session_with(cli_session *session, cli_status (*body)(cli_session *, void *),
                            void *context) {
    if (!cli_session_open(session))
        return cli_report(&session->error);
    cli_status status =
        cli_session_catch_up(session) ? body(session, context) : cli_report(&session->error);
    return cli_session_close(session, status);
}
