// Opens a bridge's parts, routes the journal's events to them, and gives them their turns.
#include "engine/bridging/bridging.h"

#include "adapters/http/server.h"
#include "engine/base/phrases.h"
#include "engine/bridging/deployments.h"
#include "engine/bridging/identity.h"
#include "engine/bridging/objects.h"
#include "engine/bridging/secrets.h"
#include "engine/report/metrics.h"
#include "engine/resolve/family.h"
#include "engine/state/composite.h"

#include <inttypes.h>
#include <stdlib.h>

enum { OK = 200, NOT_FOUND = 404, UNAVAILABLE = 503 };

static bool knows_cluster(const rf_bridge *bridge) {
    return rf_cluster_identity_is_known(bridge) && rf_watched_kinds_are_known(bridge) &&
           rf_deployments_are_known(bridge);
}

// Whether every view that all steps rest on is complete.
static bool may_take_steps(const rf_bridge *bridge) {
    return !bridge->stopping && rf_worker_caught_up(bridge->worker) && knows_cluster(bridge);
}

static rf_http_page readiness(const rf_bridge *bridge) {
    if (bridge->stopping)
        return (rf_http_page){UNAVAILABLE, .body = "stopping\n"};
    if (rf_worker_trouble(bridge->worker))
        return (rf_http_page){UNAVAILABLE, .body = "the log is unavailable\n"};
    if (!knows_cluster(bridge))
        return (rf_http_page){UNAVAILABLE, .body = "the cluster is unavailable\n"};
    if (!bridge->announced)
        return (rf_http_page){UNAVAILABLE, .body = "catching up\n"};
    return (rf_http_page){OK, .body = "ok\n"};
}

static const char *metrics_of(rf_arena *arena, const rf_bridge *bridge) {
    rf_watch_counts watched = rf_watched_kinds_count(bridge);
    const struct {
        const char *name, *type, *help;
        uint64_t value;
    } metrics[] = {
        {"kinds", "gauge", "Kinds that are watched.", watched.kinds},
        {"objects", "gauge", "Objects of those kinds.", watched.objects},
        {"queued", "gauge", "Objects and Secrets waiting for a step.",
         rf_work_queue_length(bridge)},
        {"requests_total", "counter", "Requests appended to the log.", bridge->counts.requests},
        {"writes_total", "counter", "Writes sent to the cluster.", bridge->counts.writes},
        {"failures_total", "counter", "Calls that failed.", bridge->counts.failures},
    };
    rf_buf text = {.arena = arena};
    for (size_t i = 0; i < RF_COUNT(metrics); i++) {
        const char *name = rf_format(arena, "refold_bridge_%s", metrics[i].name);
        rf_buf_format(&text, "# HELP %s %s\n# TYPE %s %s\n%s %" PRIu64 "\n", name, metrics[i].help,
                      name, metrics[i].type, name, metrics[i].value);
    }
    return rf_buf_text(&text);
}

static rf_http_page serve(void *context, rf_arena *arena, const rf_http_visit *visit) {
    if (rf_eq(visit->path, "/healthz"))
        return (rf_http_page){OK, .body = "ok\n"};
    if (rf_eq(visit->path, "/readyz"))
        return readiness(context);
    if (rf_eq(visit->path, "/metrics"))
        return (rf_http_page){OK, RF_METRICS_TYPE, .body = metrics_of(arena, context)};
    return (rf_http_page){NOT_FOUND, .body = "the pages are /healthz, /readyz and /metrics\n"};
}

static void announce(rf_bridge *bridge) {
    RF_SCRATCH(scratch);
    rf_watch_counts watched = rf_watched_kinds_count(bridge);
    if (watched.unlisted)
        return;
    bridge->announced = true;
    bridge->options.inform("", rf_format(&scratch, "the bridge is watching %s of %s at %s",
                                         rf_counted(&scratch, watched.objects, "object"),
                                         rf_counted(&scratch, watched.kinds, "kind"),
                                         bridge->options.access->server));
    if (!watched.kinds)
        bridge->options.warn("the cluster has no CRD of a kind that refold knows; install them "
                             "with `refold crds | kubectl apply --server-side -f -`");
}

static bool take_turn(void *context, rf_turn *turn, rf_error *err) {
    (void)err;
    rf_bridge *bridge = context;
    bridge->now = turn->now;
    rf_kube_poll(bridge->client, turn->now, &turn->wake);
    rf_cluster_identity_turn(bridge, turn);
    rf_watched_kinds_turn(bridge, turn);
    if (may_take_steps(bridge)) {
        bridge->stepping = true;
        rf_graph_flush(bridge->graph, rf_ignore_each, NULL);
        rf_named_secrets_flush(bridge);
    }
    rf_work_queue_turn(bridge, turn, may_take_steps);
    if (!bridge->announced && may_take_steps(bridge))
        announce(bridge);
    if (bridge->listener)
        rf_http_server_poll(bridge->listener, turn->now, &turn->wake);
    if (bridge->again)
        turn->wake = turn->now;
    bridge->again = false;
    return true;
}

// A claim's status shows what its composite is made of.
static void wake_parent(const rf_bridge *bridge, const rf_resource *composite) {
    RF_SCRATCH(scratch);
    rf_view view = rf_bridge_view(bridge);
    const rf_resource *parent = rf_parent_of(&scratch, &view, composite);
    if (parent)
        rf_objects_wake_key(bridge, parent->key);
}

static void on_event(void *context, int32_t partition, int64_t offset, const rf_event *event,
                     const rf_verdict *verdict) {
    (void)partition, (void)offset;
    rf_bridge *bridge = context;
    rf_graph_note(bridge->graph, event, verdict);
    if (rf_blank(event->resource))
        return;
    rf_objects_wake_key(bridge, event->resource);
    if (!verdict->accepted || !verdict->resource || event->type == RF_REJECTED)
        return;
    if (bridge->stepping && rf_has_composite_status(verdict->resource))
        wake_parent(bridge, verdict->resource);
    rf_named_secrets_note(bridge, verdict->resource);
    rf_watched_kinds_note_state(bridge);
    if (verdict->new_generation && rf_starts(event->resource, RF_XRD_ID "/"))
        rf_watched_kinds_note_xrd(bridge);
}

static void on_cluster_replaced(rf_bridge *bridge) {
    RF_SCRATCH(scratch);
    bridge->options.warn(rf_format(&scratch, "another cluster now answers at %s; listing it anew",
                                   bridge->options.access->server));
    rf_watched_kinds_relist(bridge);
    rf_deployments_relist(bridge);
    rf_named_secrets_relist(bridge);
}

rf_bridge *rf_bridge_open(const rf_bridge_options *options, rf_error *err) {
    rf_kube_client *client = rf_kube_open(options->access, err);
    if (!client)
        return NULL;
    rf_bridge *bridge = rf_heap_alloc(sizeof *bridge);
    *bridge = (rf_bridge){.options = *options, .client = client};
    rf_work_queue_open(bridge);
    rf_cluster_identity_open(bridge, on_cluster_replaced);
    rf_deployments_open(bridge, rf_watched_kinds_note_crossplane);
    rf_watched_kinds_open(bridge);
    rf_named_secrets_open(bridge);
    if (!options->listen ||
        (bridge->listener = rf_http_listen(options->listen, serve, bridge, err)))
        return bridge;
    rf_bridge_close(bridge);
    return NULL;
}

void rf_bridge_start(rf_bridge *bridge, rf_runtime *runtime) {
    bridge->worker = runtime->worker;
    bridge->state = runtime->state;
    bridge->catalog = runtime->options.catalog;
    bridge->keys = runtime->options.keys;
    bridge->graph = rf_graph_new(bridge->state, bridge->catalog);
    runtime->hooks.context = bridge;
    runtime->hooks.event = on_event;
    rf_loop_add(&runtime->loop, (rf_event_source){rf_kube_fd(bridge->client), take_turn, bridge});
    if (bridge->listener)
        rf_loop_add(&runtime->loop, (rf_event_source){.fd = rf_http_server_fd(bridge->listener)});
}

void rf_bridge_stop(rf_bridge *bridge) {
    bridge->stopping = true;
}

void rf_bridge_close(rf_bridge *bridge) {
    if (bridge->listener)
        rf_http_server_close(bridge->listener);
    rf_kube_close(bridge->client);
    rf_named_secrets_close(bridge);
    rf_watched_kinds_close(bridge);
    rf_deployments_close(bridge);
    rf_cluster_identity_close(bridge);
    rf_work_queue_close(bridge);
    if (bridge->graph)
        rf_graph_free(bridge->graph);
    rf_bridge_forget_troubles(bridge);
    free(bridge);
}
