#include "adapters/kubernetes/client/reflector.h"

#include "adapters/kubernetes/api/paths.h"
#include "adapters/kubernetes/client/exchange.h"
#include "adapters/kubernetes/client/listing.h"

#include <stdlib.h>
#include <string.h>

enum {
    PAGE_SIZE = 200,
    FIRST_WAIT = 250,
    LONGEST_WAIT = 30 * RF_SECOND,
    STEADY_AFTER = 10 * RF_SECOND, // a watch that lasts so long ends the back-off
    WATCH_SECONDS = 300,           // and up to as many again, so that watches don't end together
    WATCH_GRACE = 30 * RF_SECOND,
    LONGEST_EVENT = RF_HTTP_REPLY_MIB << 20,
};

#define METADATA_AS(kind) "application/json;as=" kind ";g=meta.k8s.io;v=v1"

struct rf_kube_reflector {
    rf_kube_part part; // first, so that each is the other's address
    rf_kube_client *client;
    rf_kube_watch watch;
    char *path;                 // with the selectors
    rf_kube_exchange *exchange; // the page or the watch that is under way
    unsigned round;             // moves when the exchange is dropped, as a callback may do
    int page_size;
    bool first_page;
    char *version;       // from which the watch goes on
    int64_t watch_began; // 0 while listing
    bool heard;          // this watch has had an event
    int64_t wait;        // the latest back-off
    rf_arena unfinished; // holds `line`
    rf_buf line;         // the start of an event whose end hasn't come
};

static void on_page(void *owner, const rf_kube_reply *reply);
static bool on_piece(void *owner, rf_bytes piece);
static void on_watch_end(void *owner, const rf_kube_reply *reply);

static void drop_line(rf_kube_reflector *self) {
    rf_arena_free(&self->unfinished);
    self->line = (rf_buf){.arena = &self->unfinished};
}

static void drop_exchange(rf_kube_reflector *self) {
    if (self->exchange)
        rf_kube_cancel(self->exchange);
    self->exchange = NULL;
    self->round++;
}

static void set_version(rf_kube_reflector *self, const char *version) {
    free(self->version);
    self->version = rf_heap_strdup(version);
}

// With no resourceVersion, a list is of the latest state. A blank `token` starts one.
static void ask_for_page(rf_kube_reflector *self, const char *token, int64_t delay) {
    RF_SCRATCH(arena);
    const char *path =
        rf_kube_with_query(&arena, self->path, "limit", rf_format(&arena, "%d", self->page_size));
    rf_kube_call call = {
        .method = "GET",
        .path = rf_kube_with_query(&arena, path, "continue", token),
        .accept = self->watch.metadata_only ? METADATA_AS("PartialObjectMetadataList") : NULL,
        .priority = RF_HTTP_NORMAL,
        .unparsed = true,
        .done = on_page,
        .owner = self,
    };
    self->first_page = rf_blank(token);
    self->watch_began = 0;
    self->exchange = rf_kube_start(self->client, &call, (rf_kube_manner){.delay = delay});
}

static void start_watch(rf_kube_reflector *self, int64_t delay) {
    RF_SCRATCH(arena);
    int64_t seconds = WATCH_SECONDS + rf_kube_jitter(self->client, WATCH_SECONDS);
    const char *path = rf_kube_with_query(&arena, self->path, "resourceVersion", self->version);
    rf_kube_call call = {
        .method = "GET",
        .path = rf_format(&arena, "%s&watch=true&allowWatchBookmarks=true&timeoutSeconds=%d", path,
                          (int)seconds),
        .accept = self->watch.metadata_only ? METADATA_AS("PartialObjectMetadata") : NULL,
        .unparsed = true,
        .done = on_watch_end,
        .owner = self,
    };
    drop_line(self);
    self->watch_began = rf_kube_now(self->client) + delay;
    self->heard = false;
    rf_kube_manner manner = {delay, seconds * RF_SECOND + WATCH_GRACE, on_piece};
    self->exchange = rf_kube_start(self->client, &call, manner);
}

static bool was_steady(const rf_kube_reflector *self) {
    return self->watch_began && rf_kube_now(self->client) - self->watch_began >= STEADY_AFTER;
}

static int64_t back_off(rf_kube_reflector *self) {
    self->wait = self->wait && !was_steady(self) ? 2 * self->wait : FIRST_WAIT;
    self->wait = self->wait < LONGEST_WAIT ? self->wait : LONGEST_WAIT;
    return self->wait - rf_kube_jitter(self->client, self->wait / 5);
}

// The owner hears last, so that it may stop the reflector.
static void fail(rf_kube_reflector *self, const rf_kube_status *status) {
    int64_t wait = back_off(self);
    drop_exchange(self);
    ask_for_page(self, NULL, wait > status->retry_after ? wait : status->retry_after);
    if (self->watch.failed)
        self->watch.failed(self->watch.owner, status);
}

static void fail_with(rf_kube_reflector *self, const char *message) {
    rf_kube_status status = rf_kube_own_failure(RF_FAULT_UNKNOWN, message);
    fail(self, &status);
}

// False if a callback stopped the reflector or made it list anew.
static bool hand_over_page(rf_kube_reflector *self, rf_kube_page *page) {
    unsigned round = self->round;
    if (self->first_page && self->watch.listing)
        self->watch.listing(self->watch.owner);
    while (self->round == round) {
        RF_SCRATCH(arena);
        rf_kube_change change;
        if (!rf_kube_page_next(&arena, page, &change))
            return true;
        self->watch.changed(self->watch.owner, &change);
    }
    return false;
}

static void go_on_from(rf_kube_reflector *self, const rf_kube_page *page) {
    if (!rf_blank(page->next)) {
        ask_for_page(self, page->next, 0);
        return;
    }
    set_version(self, page->version);
    start_watch(self, 0);
    if (self->watch.synced)
        self->watch.synced(self->watch.owner);
}

static void on_page(void *owner, const rf_kube_reply *reply) {
    RF_SCRATCH(arena);
    rf_kube_reflector *self = owner;
    rf_kube_page page;
    self->exchange = NULL;
    if (reply->too_large && self->page_size > 1) {
        self->page_size = (self->page_size + 3) / 4;
        ask_for_page(self, NULL, 0);
    } else if (reply->status.fault) {
        fail(self, &reply->status);
    } else if (!rf_kube_page_read(&arena, reply->body, &page)) {
        fail_with(self, "the cluster's answer is not a list of objects");
    } else if (hand_over_page(self, &page)) {
        go_on_from(self, &page);
    }
}

static void on_line(rf_kube_reflector *self, rf_bytes line) {
    RF_SCRATCH(arena);
    rf_kube_event event = rf_kube_event_read(&arena, line);
    if (event.type == RF_KUBE_FAILED) {
        fail(self, &event.status);
    } else if (event.type == RF_KUBE_GARBLED) {
        fail_with(self, "the cluster's watch sent something that is not an event");
    } else {
        self->heard = true;
        set_version(self, event.version);
        if (event.type == RF_KUBE_CHANGED)
            self->watch.changed(self->watch.owner, &event.change);
    }
}

static bool on_piece(void *owner, rf_bytes piece) {
    rf_kube_reflector *self = owner;
    for (unsigned round = self->round; piece.size && self->round == round;) {
        const char *end = memchr(piece.data, '\n', piece.size);
        size_t size = end ? (size_t)(end - piece.data) + 1 : piece.size;
        rf_buf_add(&self->line, piece.data, size);
        piece = (rf_bytes){piece.data + size, piece.size - size};
        if (self->line.size > LONGEST_EVENT)
            fail_with(self, "the cluster's watch sent an event that is too large");
        else if (end && self->line.size > 1)
            on_line(self, (rf_bytes){self->line.data, self->line.size});
        if (end || self->round != round)
            drop_line(self);
    }
    return true;
}

// The server ends a watch at its time-out, and when the kind's CRD changes. Nothing is missed then.
static void on_watch_end(void *owner, const rf_kube_reply *reply) {
    rf_kube_reflector *self = owner;
    self->exchange = NULL;
    if (reply->status.fault) {
        fail(self, &reply->status);
    } else if (self->line.size) {
        fail_with(self, "the cluster's watch ended inside an event");
    } else if (self->heard || was_steady(self)) {
        self->wait = 0;
        start_watch(self, 0);
    } else {
        start_watch(self, back_off(self));
    }
}

static void free_reflector(rf_kube_part *part) {
    rf_kube_reflector *self = (rf_kube_reflector *)part;
    rf_arena_free(&self->unfinished);
    free(self->version);
    free(self->path);
    free(self);
}

rf_kube_reflector *rf_kube_reflect(rf_kube_client *client, const rf_kube_watch *watch) {
    RF_SCRATCH(arena);
    const char *path =
        rf_kube_with_query(&arena, watch->path, "labelSelector", watch->label_selector);
    rf_kube_reflector *self = rf_heap_alloc(sizeof *self);
    *self = (rf_kube_reflector){
        .part.free = free_reflector,
        .client = client,
        .watch = *watch,
        .path = rf_heap_strdup(
            rf_kube_with_query(&arena, path, "fieldSelector", watch->field_selector)),
        .page_size = PAGE_SIZE,
    };
    rf_kube_adopt(client, &self->part);
    ask_for_page(self, NULL, 0);
    return self;
}

void rf_kube_reflector_relist(rf_kube_reflector *reflector) {
    drop_exchange(reflector);
    ask_for_page(reflector, NULL, 0);
}

void rf_kube_reflector_stop(rf_kube_reflector *reflector) {
    drop_exchange(reflector);
    rf_kube_retire(reflector->client, &reflector->part);
}
