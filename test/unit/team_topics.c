// How the teams' records reach the journal: once, in order, apart from each other, and in turns.
#include "engine/worker/common/context.h"
#include "test/support/check.h"
#include "test/support/memory_log.h"
#include "test/support/snapshots.h"

#include <string.h>

enum { A, B, WORKERS = 2 };

typedef struct {
    rf_arena *arena;
    memory_cluster *cluster;
    memory_client *clients[WORKERS];
    rf_catalog *catalogs[WORKERS];
    rf_worker *workers[WORKERS];
    rf_cloud cloud;
    rf_registry registry; // every fetch fails
    size_t fetches, failures;
    void *cookies[4096]; // of the cloud tasks
    size_t started, answered, to_answer;
    rf_buf notes;
    // From a worker that only folds: "TEAM ID VERDICT" of each request event, in the order folded.
    rf_value *seen;
    rf_catalog *catalog;
    rf_worker *watcher;
} world;

static const char *const teams[] = {"a", "b"};

static void on_event(void *context, int32_t partition, int64_t offset, const rf_event *event,
                     const rf_verdict *verdict) {
    (void)partition, (void)offset;
    world *w = context;
    if (!rf_event_is_request(event->type) || verdict->repeated || rf_blank(event->team))
        return;
    const char *what = event->type == RF_REJECTED ? rf_refusal_name(event->rejected.refusal)
                                                  : rf_event_name(event->type);
    const char *id = rf_blank(event->cause) ? event->request_id : "composed";
    rf_push(w->arena, w->seen,
            rf_string(w->arena, rf_format(w->arena, "%s %s %s", event->team, id, what)));
}

static void on_note(void *context, rf_note_level level, const char *line) {
    (void)level;
    rf_buf_format(&((world *)context)->notes, "%s\n", line);
}

static void start_task(rf_cloud *cloud, const rf_task *task, void *cookie) {
    world *w = RF_OWNER(cloud, world, cloud);
    CHECK(w->started < RF_COUNT(w->cookies));
    w->cookies[w->started++] = cookie;
    (void)task;
}

// NOLINTNEXTLINE(readability-non-const-parameter)
static void poll_cloud(rf_cloud *cloud, rf_task_done *done, void *context, int64_t now,
                       int64_t *wake) {
    (void)now, (void)wake;
    world *w = RF_OWNER(cloud, world, cloud);
    while (w->answered < w->to_answer)
        done(context, w->cookies[w->answered++],
             &(rf_result){.fault = RF_FAULT_DENIED, .message = "no"});
}

static void fetch_schema(rf_registry *registry, uint32_t id) {
    (void)id;
    RF_OWNER(registry, world, registry)->fetches++;
}

// NOLINTNEXTLINE(readability-non-const-parameter)
static const rf_registry_answer *poll_registry(rf_registry *registry, int64_t now, int64_t *wake) {
    static const rf_registry_answer failure = {.trouble = {RF_UNAVAILABLE, "HTTP 500"}};
    (void)now, (void)wake;
    world *w = RF_OWNER(registry, world, registry);
    bool is_due = w->failures < w->fetches;
    w->failures = w->fetches;
    return is_due ? &failure : NULL;
}

static void tick(world *w, rf_worker *worker) {
    int64_t wake = RF_NEVER;
    rf_error err;
    CHECK(rf_worker_tick(worker, w->cluster->now, &wake, &err));
}

static void run(world *w, int ticks) {
    for (; ticks; ticks--) {
        w->cluster->now++;
        tick(w, w->workers[0]);
        tick(w, w->watcher);
    }
}

static void restart(world *w, int which) {
    rf_error err;
    rf_worker_free(w->workers[which]);
    w->catalogs[which] =
        w->catalogs[which] ? w->catalogs[which] : rf_catalog_builtin(rf_rules_named);
    w->clients[which] = memory_client_new(w->cluster);
    w->workers[which] = rf_worker_new(&(rf_worker_options){.log = &w->clients[which]->log,
                                                           .cloud = &w->cloud,
                                                           .registry = &w->registry,
                                                           .catalog = w->catalogs[which],
                                                           .call_timeout = RF_MINUTE,
                                                           .hooks = {w, .note = on_note}},
                                      &err);
    rf_worker_join(w->workers[which]);
}

static void administer(world *w, const char *manifest) {
    rf_record record = rf_request_record(w->arena, &(rf_request){.manifest = manifest});
    memory_store(w->cluster, memory_topic_for(w->cluster, RF_TOPIC_DESIRED, 0), &record);
}

static world *world_new(rf_arena *arena) {
    static const rf_cloud_ops cloud_ops = {.start = start_task, .poll = poll_cloud};
    static const rf_registry_ops registry_ops = {.fetch = fetch_schema, .poll = poll_registry};
    rf_error err;
    world *w = RF_NEW(arena, world, 1);
    *w = (world){arena,
                 memory_cluster_new(arena),
                 .cloud.ops = &cloud_ops,
                 .registry.ops = &registry_ops,
                 .notes.arena = arena,
                 .seen = rf_list(arena),
                 .catalog = rf_catalog_builtin(rf_rules_named)};
    w->watcher = rf_worker_new(&(rf_worker_options){.log = &memory_client_new(w->cluster)->log,
                                                    .catalog = w->catalog,
                                                    .hooks = {w, on_event}},
                               &err);
    for (int team = A; team <= B; team++)
        administer(w, rf_format(arena,
                                "{apiVersion: refold.io/v1, kind: Team, metadata: {name: %s}, "
                                "spec: {namespaces: [%s]}}",
                                teams[team], teams[team]));
    restart(w, 0);
    run(w, 20);
    return w;
}

static void world_free(world *w) {
    for (int i = 0; i < WORKERS; i++) {
        rf_worker_free(w->workers[i]);
        if (w->catalogs[i])
            rf_catalog_free(w->catalogs[i]);
    }
    rf_worker_free(w->watcher);
    rf_catalog_free(w->catalog);
}

static void produce(world *w, int team, rf_request request) {
    request.manifest = request.manifest ? request.manifest : "garbage";
    rf_record record = rf_request_record(w->arena, &request);
    memory_store(w->cluster, &w->cluster->teams[team], &record);
}

static void send(world *w, int team, const char *id) {
    produce(w, team, (rf_request){.request_id = id});
}

static const char *network(const world *w, int team, int number) {
    return rf_format(w->arena,
                     "{apiVersion: ec2.aws.m.upbound.io/v1beta1, kind: VPC, metadata: {name: n%d, "
                     "namespace: %s}, spec: {forProvider: {region: us-east-1, cidrBlock: "
                     "10.0.0.0/16}}}",
                     number, teams[team]);
}

// How many of the lines start so, before the first that starts with `until`.
static size_t count(const world *w, const char *start, const char *until) {
    size_t found = 0;
    RF_EACH(line, w->seen) {
        if (until && rf_starts(rf_str(line->value), until))
            return found;
        found += rf_starts(rf_str(line->value), start);
    }
    CHECK(!until);
    return found;
}

#define CHECK_SEEN(w, json) CHECK_STR(rf_json((w)->arena, (w)->seen), json)

TEST(a_team_passes_as_nobody_else) {
    world *w = world_new(arena);
    rf_header forged[] = {{"refold-team", rf_bytes_of("b")},
                          {"refold-relayed", rf_bytes_of("9 9 9 9")},
                          {"refold-parent", rf_bytes_of("team.refold.io/b")},
                          {"refold-seen", rf_bytes_of("0")},
                          {"refold-cause", rf_bytes_of("x@1")},
                          {"request-id", rf_bytes_of("r")}};
    memory_store(w->cluster, &w->cluster->teams[A],
                 &(rf_record){.value = rf_bytes_of(network(w, B, 1)),
                              .headers = forged,
                              .header_count = RF_COUNT(forged)});
    run(w, 20);
    CHECK_SEEN(w, "[\"a r notAllowed\"]");
    world_free(w);
}

TEST(a_team_neither_joins_nor_aborts_the_request_of_another) {
    world *w = world_new(arena);
    rf_request part = {
        .manifest = network(w, B, 1), .request_id = "r", .following = 1, .records = 2};
    produce(w, B, part);
    run(w, 20);
    produce(w, A, (rf_request){RF_OP_ABANDON, .request_id = "r", .records = 2});
    produce(w, A, (rf_request){.request_id = "r", .records = 2});
    run(w, 20);
    produce(w, B, (rf_request){.manifest = network(w, B, 2), .request_id = "r", .records = 2});
    run(w, 20);
    CHECK_SEEN(w, "[\"a r incomplete\",\"b r Applied\",\"b r Applied\"]");
    world_free(w);
}

TEST(an_unfinished_request_times_out_and_holds_up_nobody) {
    world *w = world_new(arena);
    produce(w, A, (rf_request){.request_id = "half", .following = 1});
    run(w, 20);
    send(w, B, "r");
    run(w, 20);
    const rf_team_position *at = rf_map_get(&rf_worker_state(w->watcher)->team_positions, "b");
    CHECK_INT(at->last.offset, 0); // which is what a waiting client looks at
    w->cluster->now += 6 * RF_SECOND;
    run(w, 20);
    CHECK_SEEN(w, "[\"b r invalid\",\"a half incomplete\"]");
    world_free(w);
}

TEST(a_snapshot_keeps_the_teams_positions) {
    world *w = world_new(arena);
    send(w, A, "whole");
    produce(w, A, (rf_request){.request_id = "half", .following = 1});
    run(w, 20);
    rf_error err;
    rf_state *copy = snapshot_state(snapshot_of(arena, rf_worker_state(w->watcher)),
                                    MEMORY_PARTITIONS, (rf_bookmark[MEMORY_PARTITIONS]){{0}}, &err);
    const rf_team_position *at = rf_map_get(&copy->team_positions, "a");
    const rf_record *sent = w->cluster->teams[A].records;
    CHECK(at->source == copy->admitted && at->last.offset == 1 && at->before.offset == 0);
    CHECK(at->last.time == sent[1].time && at->before.time == sent[0].time);
    rf_state_free(copy);
    world_free(w);
}

TEST(a_record_that_would_not_fit_is_rejected) {
    world *w = world_new(arena);
    char *large = memset(RF_NEW(arena, char, RF_LARGEST_RECORD), ' ', RF_LARGEST_RECORD - 20);
    produce(w, A, (rf_request){.manifest = large, .request_id = "large"});
    memory_store(w->cluster, &w->cluster->teams[A], &(rf_record){.unreadable = true});
    rf_header *many = RF_NEW(arena, rf_header, 1000);
    for (int i = 0; i < 1000; i++)
        many[i] = (rf_header){"actor", {large, 2000}};
    memory_store(w->cluster, &w->cluster->teams[A],
                 &(rf_record){.headers = many, .header_count = 1000});
    send(w, A, "next");
    run(w, 30);
    CHECK_SEEN(w, "[\"a large tooLarge\",\"a  tooLarge\",\"a  tooLarge\",\"a next invalid\"]");
    world_free(w);
}

TEST(an_unreadable_topic_harms_only_its_team) {
    world *w = world_new(arena);
    w->cluster->teams[A].unreadable = true;
    send(w, A, "r");
    send(w, B, "r");
    run(w, 20);
    CHECK(rf_worker_idle(w->workers[0]));
    w->cluster->now += 3 * RF_SECOND;
    run(w, 20);
    w->cluster->teams[A].unreadable = false;
    w->cluster->now += 3 * RF_SECOND;
    run(w, 20);
    CHECK_SEEN(w, "[\"b r invalid\",\"a r invalid\"]");
    CHECK_STR(rf_buf_text(&w->notes),
              "team a: the topic is unreadable\nteam a: its topic can be read now\n");
    world_free(w);
}

TEST(a_schema_that_cannot_be_fetched_holds_up_no_other_team) {
    world *w = world_new(arena);
    memory_store(w->cluster, &w->cluster->teams[A], &(rf_record){.value = {"\0\0\0\0\1x", 6}});
    memory_store(w->cluster, &w->cluster->teams[A], &(rf_record){.value = {"\0\0\0\0\2x", 6}});
    run(w, 2);
    send(w, B, "r");
    run(w, 20);
    CHECK_SEEN(w, "[\"a  malformed\",\"a  malformed\",\"b r invalid\"]");
    CHECK_INT(w->fetches, 1);
    world_free(w);
}

// The new topic has fewer records than the old one had, or as many, or more.
TEST(a_topic_that_is_made_again_is_read_from_its_start) {
    for (int trial = 0; trial < 8; trial++) {
        world *w = world_new(arena);
        size_t records = 1 + (size_t)trial / 2;
        for (int i = 0; i < 3; i++)
            send(w, A, "old");
        run(w, 20);
        w->cluster->teams[A] = (memory_topic){0};
        w->cluster->now += RF_MINUTE * (records == 3) + 2 * RF_SECOND;
        for (size_t i = 0; i < records; i++)
            send(w, A, "new");
        if (trial % 2)
            restart(w, 0);
        run(w, 30);
        CHECK_INT(count(w, "a old", NULL), 3);
        CHECK_INT(count(w, "a new", NULL), records);
        world_free(w);
    }
}

TEST(a_topic_that_lost_its_end_or_its_start_repeats_nothing) {
    world *w = world_new(arena);
    for (int i = 0; i < 3; i++)
        send(w, A, "old");
    run(w, 20);
    w->cluster->teams[A].end = 1;
    send(w, A, "new");
    run(w, 20);
    send(w, A, "expired");
    send(w, A, "kept");
    w->cluster->teams[A].first = 3;
    restart(w, 0);
    run(w, 20);
    CHECK_INT(count(w, "a old", "a new"), 3);
    CHECK_INT(count(w, "a ", "a kept"), 4);
    CHECK(strstr(rf_buf_text(&w->notes), "offsets 2 to 2 of its topic expired"));
    world_free(w);
}

// Each team's requests overlap, so that a successor must read some records again.
static void send_next(world *w, int team, int number) {
    int request = number / 6 * 2 + number % 2, following = 2 - number % 6 / 2;
    produce(
        w, team,
        (rf_request){.request_id = rf_format(w->arena, "%03d", request), .following = following});
}

static void disturb(world *w, uint64_t *seed) {
    int which = (int)(rf_random(seed) % WORKERS);
    uint64_t roll = rf_random(seed) % 100;
    if (roll < 4)
        restart(w, which);
    w->clients[which]->failing_from = roll >= 96 ? 1 + roll % 3 : 0;
    w->clients[which]->most_delivered = rf_random(seed) % 8;
    w->cluster->now += 5;
    tick(w, w->workers[which]);
}

TEST(rival_workers_that_crash_admit_each_record_once_and_in_order) {
    enum { RECORDS = 48 };
    for (uint64_t trial = 0; trial < 8; trial++) {
        RF_SCRATCH(scratch);
        world *w = world_new(&scratch);
        uint64_t seed = trial;
        restart(w, 1);
        for (int sent[2] = {0}; sent[A] < RECORDS || sent[B] < RECORDS;) {
            int team = (int)(rf_random(&seed) % 2);
            if (sent[team] < RECORDS)
                send_next(w, team, sent[team]++);
            for (uint64_t left = rf_random(&seed) % 12; left; left--)
                disturb(w, &seed);
        }
        w->cluster->now += RF_SECOND / 2;
        run(w, 200);
        int next[2] = {0};
        RF_EACH(line, w->seen) {
            int team = *rf_str(line->value) - 'a';
            CHECK_STR(rf_str(line->value),
                      rf_format(arena, "%s %03d invalid", teams[team], next[team]++ / 3));
        }
        CHECK(next[A] == RECORDS && next[B] == RECORDS);
        world_free(w);
    }
}

TEST(a_flood_of_requests_holds_another_team_up_for_two_bursts_at_most) {
    world *w = world_new(arena);
    for (int i = 0; i < 2000; i++)
        send(w, A, "flood");
    run(w, 10);
    size_t before = count(w, "a ", NULL);
    send(w, B, "r");
    run(w, 20);
    CHECK(count(w, "a ", "b r") <= before + 3 * 32);
    world_free(w);
}

TEST(a_huge_request_is_overtaken_and_refused) {
    world *w = world_new(arena);
    for (int i = 10001; i--;)
        produce(w, A, (rf_request){.request_id = "huge", .following = i});
    run(w, 4);
    send(w, B, "r");
    run(w, 100);
    CHECK_INT(count(w, "a ", "b r"), 0);
    CHECK_INT(count(w, "a huge tooLarge", NULL), 10000);
    world_free(w);
}

static void apply_many(world *w, int how_many, const char *(*make)(const world *, int, int)) {
    for (int i = how_many; i--;)
        produce(w, A,
                (rf_request){.manifest = make(w, A, i), .request_id = "many", .following = i});
}

TEST(teams_take_turns_at_the_cloud) {
    world *w = world_new(arena);
    apply_many(w, 400, network);
    run(w, 20);
    produce(w, B, (rf_request){.manifest = network(w, B, 1)});
    run(w, 20);
    size_t running = w->started;
    CHECK(running < 300);
    w->to_answer = 2; // which makes room for two more
    run(w, 20);
    w->to_answer = running + 2;
    run(w, 20);
    const rf_state *state = rf_worker_state(w->watcher);
    CHECK(rf_resource_find(state, "vpc.ec2.aws.m.upbound.io/b/n1")->hold);
    world_free(w);
}

static const char *composite(const world *w, int team, int number) {
    return rf_format(
        w->arena, "{apiVersion: example.org/v1, kind: App, metadata: {name: n%d, namespace: %s}}",
        number, teams[team]);
}

TEST(composites_that_fan_out_let_another_team_through) {
    world *w = world_new(arena);
    administer(w, "{apiVersion: apiextensions.crossplane.io/v2, kind: CompositeResourceDefinition, "
                  "metadata: {name: apps.example.org}, spec: {group: example.org, names: {kind: "
                  "App, plural: apps}, versions: [{name: v1, served: true, referenceable: true, "
                  "schema: {openAPIV3Schema: {type: object}}}]}}");
    administer(w, "{apiVersion: apiextensions.crossplane.io/v1, kind: Composition, metadata: "
                  "{name: app}, spec: {compositeTypeRef: {apiVersion: example.org/v1, kind: App}, "
                  "resources: [{name: net, base: {apiVersion: ec2.aws.m.upbound.io/v1beta1, kind: "
                  "VPC, spec: {forProvider: {region: us-east-1, cidrBlock: 10.0.0.0/16}}}}]}}");
    run(w, 20);
    apply_many(w, 200, composite);
    for (int ticks = 0; !count(w, "a composed", NULL); ticks++) {
        CHECK(ticks < 100);
        run(w, 1);
    }
    send(w, B, "r");
    run(w, 80);
    CHECK(count(w, "a composed", "b r") <= 2 * 32);
    CHECK_INT(count(w, "a composed Applied", NULL), 200);
    world_free(w);
}
