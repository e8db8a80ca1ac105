// Serves the page at /, and its records at /records/FIRST.
#include "engine/ui/ui.h"

#include "engine/ui/paths.h"

#include <inttypes.h>

enum { OK = 200, FORBIDDEN = 403, NOT_FOUND = 404 };
// An answer ends soon after this many bytes, so that no client holds up the loop or much memory.
enum { ANSWER_BYTES = 256 << 10 };

static const char *json_text(rf_arena *arena, const char *text) {
    return text ? rf_json(arena, rf_string(arena, text)) : "null";
}

static const char *json_bool(bool value) {
    return value ? "true" : "false";
}

// The log's own error may name brokers and accounts, so the page learns only that there is one.
static const char *records_from(rf_arena *arena, rf_ui *ui, size_t first) {
    const rf_runtime *runtime = &ui->runtime;
    rf_buf out = {.arena = arena};
    rf_buf_str(&out, "{\"records\":");
    size_t next = rf_report_records(&out, &ui->report, first, ANSWER_BYTES);
    if (next > first && next == ui->report.count) // they change only with an event
        rf_buf_format(&out, ",\"teamFlags\":%s",
                      rf_report_team_flags(arena, &ui->report, runtime->state));
    rf_buf_format(&out,
                  ",\"next\":%zu,\"total\":%zu,\"run\":\"%" PRIx64 "\",\"now\":%" PRId64
                  ",\"caughtUp\":%s,\"trouble\":%s,\"paused\":%s,\"log\":%s,\"logFlag\":%s}",
                  next, ui->report.count, ui->run, runtime->now, json_bool(ui->caught_up),
                  json_bool(ui->in_trouble), json_bool(runtime->state->paused),
                  json_text(arena, rf_log_id(runtime->state)), json_text(arena, ui->log_flag));
    return rf_buf_text(&out);
}

static rf_http_page page_for(rf_arena *arena, rf_ui *ui, const rf_http_visit *visit) {
    const char *path = visit->path;
    if (!rf_http_server_is_named(ui->server, visit->host))
        return (rf_http_page){FORBIDDEN, .body = "open this page by an IP address, as localhost, "
                                                 "or by the host that --listen names\n"};
    if (rf_eq(path, "/"))
        return (rf_http_page){OK, "text/html; charset=utf-8", .body = ui->page};
    size_t first = 0;
    if (rf_ui_parse_records_path(path, &first))
        return (rf_http_page){OK, "application/json", .body = records_from(arena, ui, first)};
    return (rf_http_page){NOT_FOUND, .body = "the page is at /\n"};
}

static rf_http_page serve(void *context, rf_arena *arena, const rf_http_visit *visit) {
    rf_ui *ui = context;
    const char *const headers[] = {"Content-Security-Policy",
                                   rf_format(arena, "%s; frame-ancestors 'none'", ui->policy),
                                   "Cross-Origin-Resource-Policy",
                                   "same-origin",
                                   "X-Content-Type-Options",
                                   "nosniff",
                                   "Referrer-Policy",
                                   "no-referrer",
                                   "Cache-Control",
                                   "no-store",
                                   NULL};
    rf_http_page page = page_for(arena, ui, visit);
    page.headers = rf_memdup(arena, (const void *)headers, sizeof headers);
    return page;
}

static bool poll_server(void *context, rf_turn *turn, rf_error *err) {
    (void)err;
    rf_ui *ui = context;
    ui->caught_up |= rf_worker_caught_up(ui->runtime.worker);
    rf_http_server_poll(ui->server, turn->now, &turn->wake);
    return true;
}

bool rf_ui_open(rf_ui *ui, const rf_runtime_options *options, const char *address,
                const char *log_flag) {
    *ui = (rf_ui){.report = {.catalog = options->catalog}, .log_flag = log_flag};
    rf_runtime *runtime = &ui->runtime;
    rf_runtime_options reader = {.role = RF_RUNTIME_READER,
                                 .arena = options->arena,
                                 .catalog = options->catalog,
                                 .log = options->log,
                                 .visibility_window = RF_NONE,
                                 .hooks = rf_report_hooks(&ui->report),
                                 .warn = options->warn,
                                 .inform = options->inform};
    ui->page = rf_report_live_page(options->arena, &ui->policy);
    if (!rf_system_random(&ui->run, &runtime->error))
        return false;
    ui->server = rf_http_listen(address, serve, ui, &runtime->error);
    if (!ui->server)
        return false;
    if (!rf_runtime_open(runtime, &reader)) {
        rf_http_server_close(ui->server);
        return false;
    }
    rf_loop_add(&runtime->loop, (rf_event_source){rf_http_server_fd(ui->server), poll_server, ui});
    if (rf_stop_signals_open(&ui->signals, &runtime->loop, &runtime->error))
        return true;
    rf_ui_close(ui);
    return false;
}

// Says when the log's trouble starts and ends, which a reader's runtime leaves to its caller.
static bool finish_turn(void *context, rf_turn *turn) {
    (void)turn;
    rf_ui *ui = context;
    const rf_error *trouble = rf_worker_trouble(ui->runtime.worker);
    if (trouble && !ui->in_trouble)
        ui->runtime.options.warn(trouble->text);
    else if (!trouble && ui->in_trouble)
        ui->runtime.options.inform("the log can be read again");
    ui->in_trouble = trouble != NULL;
    return ui->signals.received;
}

// Not rf_runtime_run, which gives up on a log that stays unavailable.
bool rf_ui_run(rf_ui *ui) {
    return rf_loop_run(&ui->runtime.loop, finish_turn, ui, &ui->runtime.error);
}

void rf_ui_close(rf_ui *ui) {
    rf_http_server_close(ui->server);
    rf_runtime_close(&ui->runtime);
    rf_stop_signals_close(&ui->signals);
    rf_report_free(&ui->report);
}
