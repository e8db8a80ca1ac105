// usage: kube_client OPTIONS
// The client of Kubernetes, without the bridge. OPTIONS is {"kubeconfig", "context", "watches"}.
// A watch is {"path", "labels", "fields", "metadata", "stopAt", "relistAt"}; the last two name an
// object at which the callback does that. Each line of input is a call, {"method", "path", "type",
// "body"}. Each line of output is what one callback was given. It ends with its input.
#include "adapters/kubernetes/api/locate.h"
#include "adapters/kubernetes/client/reflector.h"
#include "engine/runtime/system.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

typedef struct {
    const rf_value *options;
    rf_kube_reflector *reflector;
    double index;
    bool relisted;
} watcher;

typedef struct {
    rf_kube_client *client;
    bool ended;
} session;

static void print(rf_arena *arena, const char *event, const watcher *from, rf_value *line) {
    rf_set_str(arena, line, "event", event);
    rf_set(arena, line, "watch", from ? rf_number(arena, from->index) : NULL);
    puts(rf_json(arena, line));
    (void)fflush(stdout);
}

static rf_value *status_line(rf_arena *arena, const rf_kube_status *status) {
    static const char *const FAULTS[] = {"none",   "absent",  "conflict", "throttled", "notYet",
                                         "denied", "invalid", "unsent",   "unknown"};
    rf_value *line = rf_object(arena);
    rf_set_str(arena, line, "fault", FAULTS[status->fault]);
    rf_set(arena, line, "code", rf_number(arena, status->code));
    rf_set_str(arena, line, "message", status->message);
    rf_set_str(arena, line, "discreet", status->discreet);
    rf_set_str(arena, line, "about", rf_format(arena, "%s/%s", status->plural, status->name));
    return line;
}

static void changed(void *owner, const rf_kube_change *change) {
    RF_SCRATCH(arena);
    watcher *self = owner;
    const char *name = rf_str(rf_at(change->object, "metadata.name"));
    if (rf_eq(name, rf_get_str(self->options, "stopAt")))
        rf_kube_reflector_stop(self->reflector);
    if (rf_eq(name, rf_get_str(self->options, "relistAt")) && !self->relisted) {
        self->relisted = true;
        rf_kube_reflector_relist(self->reflector);
    }
    rf_value *line = rf_object(&arena);
    rf_set(&arena, line, "object", change->object);
    rf_set_str(&arena, line, "unreadable", change->unreadable);
    print(&arena, change->gone ? "gone" : "changed", self, line);
}

static void listing(void *owner) {
    RF_SCRATCH(arena);
    print(&arena, "listing", owner, rf_object(&arena));
}

static void synced(void *owner) {
    RF_SCRATCH(arena);
    print(&arena, "synced", owner, rf_object(&arena));
}

static void failed(void *owner, const rf_kube_status *status) {
    RF_SCRATCH(arena);
    print(&arena, "failed", owner, status_line(&arena, status));
}

static void replied(void *owner, const rf_kube_reply *reply) {
    (void)owner;
    RF_SCRATCH(arena);
    rf_value *line = status_line(&arena, &reply->status);
    rf_set(&arena, line, "value", reply->value);
    print(&arena, "reply", NULL, line);
}

static bool poll_client(void *context, rf_turn *turn, rf_error *err) {
    (void)err;
    rf_kube_poll(context, turn->now, &turn->wake);
    return true;
}

static bool poll_input(void *context, rf_turn *turn, rf_error *err) {
    (void)err;
    RF_SCRATCH(arena);
    session *self = context;
    char *line = NULL;
    size_t size = 0;
    self->ended = turn->readable && getline(&line, &size, stdin) <= 0;
    const rf_value *given = self->ended ? NULL : rf_json_read(&arena, line);
    const rf_value *body = rf_get(given, "body");
    if (given)
        rf_kube_send(self->client, &(rf_kube_call){.method = rf_get_str(given, "method"),
                                                   .path = rf_get_str(given, "path"),
                                                   .content_type = rf_get_str(given, "type"),
                                                   .body = body ? rf_json(&arena, body) : NULL,
                                                   .done = replied});
    free(line);
    return true;
}

static bool has_ended(void *context, rf_turn *turn) {
    (void)turn;
    return ((session *)context)->ended;
}

static void start_watches(rf_arena *arena, rf_kube_client *client, const rf_value *watches) {
    for (size_t i = 0; i < rf_count(watches); i++) {
        const rf_value *given = rf_item(watches, i);
        watcher *self = RF_NEW(arena, watcher, 1);
        rf_kube_watch watch = {rf_get_str(given, "path"),
                               rf_get_str(given, "labels"),
                               rf_get_str(given, "fields"),
                               rf_true(rf_get(given, "metadata")),
                               self,
                               changed,
                               listing,
                               synced,
                               failed};
        *self = (watcher){given, rf_kube_reflect(client, &watch), (double)i, false};
    }
}

static bool run(rf_arena *arena, const rf_value *options, rf_error *err) {
    rf_kube_access access;
    if (!rf_kube_locate(arena, rf_get_str(options, "kubeconfig"), rf_get_str(options, "context"),
                        &access, err))
        return false;
    session self = {.client = rf_kube_open(&access, err)};
    if (!self.client)
        return false;
    start_watches(arena, self.client, rf_get(options, "watches"));
    rf_loop loop = {0};
    rf_loop_add(&loop, (rf_event_source){STDIN_FILENO, poll_input, &self});
    rf_loop_add(&loop, (rf_event_source){rf_kube_fd(self.client), poll_client, self.client});
    bool worked = rf_loop_run(&loop, has_ended, &self, err);
    rf_loop_free(&loop);
    rf_kube_close(self.client);
    return worked;
}

int main(int argc, char **argv) {
    RF_SCRATCH(arena);
    rf_error err;
    (void)setvbuf(stdin, NULL, _IONBF, 0); // so that the fd is readable while a line is left
    if (run(&arena, rf_json_read(&arena, argv[argc - 1]), &err))
        return 0;
    (void)fputs(err.text, stderr);
    return 1;
}
