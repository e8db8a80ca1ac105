// The simulator: real workers in a deterministic world, whose clock, log, cloud, users and faults
// are all drawn from one seed. docs/explanation/simulator.md says what is checked. Failures are
// labelled G1 to G9, after the guarantees in docs/explanation/guarantees.md. An "outsider" is
// someone who changes the cloud without refold.
#ifndef TEST_SIM_H
#define TEST_SIM_H

#include "refold/worker.h"

#define SIM_LOG_ID "sim"
#define SIM_TIMEOUT (2 * RF_SECOND)
#define SIM_WINDOW (2 * RF_SECOND)
#define SIM_XRD_KEY RF_XRD_ID "/xapps.sim.example.org"
#define SIM_COMPOSITION_KEY RF_COMPOSITION_ID "/app"
#define SIM_VERSION "model.sim.upbound.io/v1"
#define SIM_FUNCTION "function-model"
#define SIM_DRAWN "metadata.annotations.drawn" // where the function puts a random value
// The Composition and its children show its edit and its channel. A claim may have either setting.
#define SIM_EDITION "metadata.annotations.edition"
#define SIM_CHANNEL "metadata.labels.channel"
#define SIM_MANUAL "spec.compositionUpdatePolicy"
#define SIM_SELECTED "spec.compositionRevisionSelector.matchLabels.channel"
enum { SIM_WORKERS = 5, SIM_PARTITIONS = 4, SIM_SLOTS = 96, SIM_ENTRIES = 4, SIM_CLAIMS = 2 };
enum { SIM_TEAM_TOPICS = 4 };

typedef enum {
    NET,
    ZONE,
    ACL,
    RULE,
    STORE,
    ITEM,
    KEY,
    VAULT,
    HOST,
    LINK,
    GUARD,
    SIM_KINDS
} sim_kind;

// The values of managementPolicies that users choose from.
typedef enum { MANAGES, NO_DELETE, NO_CREATE, NO_UPDATE, OBSERVES, SIM_POLICIES } sim_policy;

// Which revision of the Composition a claim follows.
typedef enum { NEWEST, MANUAL, STABLE, SIM_FOLLOWINGS } sim_following;

// What a user has written in a manifest. The kinds share their fields' names: see kinds.c.
typedef struct {
    struct sim_slot *parent, *peer;
    bool selects; // the manifest finds its parent with a label selector, not by name
    int label, spot, shape, size, extra, tag, content;
    bool flows, weak, locks;
    const char *external_id;
    sim_policy policy;
    bool orphans, protects, pauses, allows_replace, allows_delete;
    // These two are only for an entry of the Composition.
    int version; // the suffix of the entry's name; raising it renames the entry
    bool dropped;
    sim_following follows; // only for a claim
    // These two are only for the Composition.
    int edition; // how often it has been edited
    bool is_beta;
} sim_spec;

typedef enum {
    PLAIN,    // a managed resource that a user applies
    COMPOSED, // a managed resource that a composite has asked for
    ENTRY,    // an entry of the Composition: a template, not a resource
    CLAIM,
    COMPOSITE,
    XRD,
    COMPOSITION,
    USAGE,
} sim_role;

// The simulator's record of one resource key. It lasts through deletions and re-creations.
typedef struct sim_slot {
    sim_role role;
    sim_kind kind; // of a managed resource or an entry
    const char *name, *key;
    const char *team; // of a plain resource, in a run with teams
    bool present, was_deleted;
    // The spec in the user's file, the one last applied, and the one applied before that.
    sim_spec spec, applied, previous;
    struct sim_slot *claim, *composite, *entry; // where a composed resource comes from
    int version;                  // that entry's version when it composed the resource
    struct sim_request *requests; // the requests that the journal accepted, newest first
    struct sim_answer *answers;   // of a composite's function, newest first
    bool may_adopt, may_orphan;   // whether the user has ever allowed it
    struct sim_object *lost;      // an object with data that an outsider deleted
} sim_slot;

// A sim_place is an event's position in the journal. A sim_horizon is how much of each partition a
// worker had been given.
typedef struct {
    int32_t partition;
    int64_t offset;
} sim_place;
typedef struct {
    int64_t next[SIM_PARTITIONS];
} sim_horizon;

// A record on P.desired.
typedef struct sim_request {
    struct sim_request *older;
    sim_slot *slot; // NULL to pause or resume
    rf_op op;
    bool adopts, prunes, insists; // --adopt, --prune and --composed
    bool garbled;                 // its manifest has a misspelt field
    const char *team;             // NULL for an administrator
    bool is_forbidden;            // to that team
    // Set when the user sends the request.
    bool by_person, must_fail;
    int64_t batch, sent; // how many records were sent before its request, and the time
    // Set by the ledger, once the request is in the journal.
    bool answered, changes;
    int64_t source, time;
    sim_place place;
    const rf_value *manifest;
} sim_request;

// What had been asked of a resource, as far as one worker could know. Each pointer may be NULL.
typedef struct {
    const sim_request *applied;  // the last apply
    const sim_request *deletion; // unless an apply has followed it
    const sim_request *approval; // unless something else has been asked for since
    bool deletion_is_asked;      // a person deleted the resource or its claim by name
    // These include what is set on the resource's claim.
    bool protected, paused, orphans, allows_replace, allows_delete;
    bool may_create, may_update;
} sim_standing;

typedef struct sim_version {
    struct sim_version *older;
    int64_t since;
    const rf_value *values; // including the write-only values
    const char *shown;
    rf_owner_tags owner_tags;
} sim_version;

typedef struct sim_object {
    struct sim_object *older;
    sim_kind kind;
    const char *id, *key, *birth, *token;
    int64_t born, ready, doomed, gone;
    sim_version *version;
    sim_slot *owner;    // NULL for an outsider's object
    bool used;          // the object has been Ready, so it holds data or carries traffic
    sim_place ready_at; // where the journal first showed the object as Ready
    // The manifest that adopted the object. Its write-only values have not been sent to the cloud.
    const rf_value *unwritten;
    // The object's inputs when it was last Ready, and the changes that have been approved since.
    const rf_value *settled, *approved;
    bool offered;  // offered in a hand-over, so it may outlive its resource
    bool watched;  // some resource only observes the object, and others may use it through that one
    bool replaced; // its replacement has begun, with any approval that was needed
    bool impostor; // an outsider created it in place of one of refold's objects
    bool stale;    // a stale call made it
    // Something that no engine could have prevented, such as a stale call, has touched the object.
    // Most checks excuse such an object.
    bool tainted;
} sim_object;

// An accepted Intended, as the journal has it.
typedef struct {
    sim_slot *slot;
    rf_verb verb;
    int64_t uid, time, deadline;
    int attempts, sent;
} sim_intent;

typedef struct sim_message sim_message;

// One run of one worker process. This outlasts a crash, since the process's calls and appends may
// still arrive.
typedef struct {
    rf_log log;
    rf_cloud cloud;
    rf_functions functions;
    rf_worker *worker; // NULL once it has died
    const char *name;
    int64_t skew, wake, frozen_until;
    bool member, evicted, leaving;
    sim_message *from_log, *from_cloud, *from_function;
    // The process's view of each journal partition, followed by P.desired.
    struct sim_stream {
        int64_t next, stalled_until, last_landing, last_answer;
        bool broken;
    } streams[SIM_PARTITIONS + 1], team_streams[SIM_TEAM_TOPICS];
    int64_t last_assignment;
    struct sim_barrier *barriers;
} sim_process;

// A reply from the log, the cloud or the function. A process receives it when it polls at or after
// `due`.
struct sim_message {
    sim_message *next;
    int64_t due;
    void *cookie;
    const rf_result *result;
    const rf_function_reply *reply;
    const bool *owned;
    int64_t offset; // RF_NONE for an append that failed
};

typedef struct sim_entry {
    struct sim_entry *next; // in the outbox
    const char *team;       // whose topic it is for, or NULL
    rf_record record;
    rf_event event;
    sim_horizon horizon;  // of the worker that appended it
    sim_request *request; // for a user's record on P.desired
    char bytes[];
} sim_entry;

typedef struct {
    const char *team; // NULL while the topic is unused
    rf_buf entries;   // of sim_entry pointers
    int64_t relayed;  // how many have reached P.desired
} sim_team_topic;

// Each is a percentage. A seed leaves many at zero, so that the others' effects stand out.
typedef struct {
    int slow_append, failed_append, slow_delivery;
    int refused_call, lost_call, slow_call, stale_call, stale_read, slow_object;
    int slow_function, function_trouble;
} sim_faults;

typedef enum {
    FUNCTION_WORKS,
    FUNCTION_DOWN,
    FUNCTION_FATAL,
    FUNCTION_FORGETFUL
} sim_function_state;

typedef struct {
    bool draws_names, draws_values; // at random, for a child that it doesn't observe
    const rf_value *ttl;            // NULL if it states none
    sim_function_state state;
    size_t omitted;   // how many of the last entries it leaves out while it is forgetful
    rf_map responses; // every set of resources that it has desired
} sim_function;

// What a run has besides the usual. Only multiples of 5 have any, so a range with a step can pick
// them out.
typedef struct {
    bool reports; // these come with the seeds that end in 3 instead
    bool function, revisions, usage, teams;
} sim_features;

typedef struct {
    rf_catalog *catalogs[SIM_WORKERS]; // one each, since a worker adds the kinds of XRDs
    const rf_kind *kinds[SIM_KINDS];
    rf_codec *codec;
    bool tracing;
    // Whether to check the guarantees, and to have a user clear obstacles away. Off for scripted
    // traces.
    bool checking;
} sim_setup;

typedef struct {
    sim_setup setup;
    rf_arena *arena; // lasts for the seed
    rf_map parsed;   // JSON values, by their text
    uint64_t random;
    sim_features has;
    const char *failure;

    int64_t now, most_skew, poll;
    struct sim_timer *timers;
    sim_faults faults;
    sim_process *processes[SIM_WORKERS];
    int process_count, lives;

    int32_t partitions;
    rf_buf streams[SIM_PARTITIONS + 1]; // of sim_entry pointers
    sim_entry *outbox, *outbox_last;    // the user's records that are in no topic yet
    int64_t requests_sent;
    sim_team_topic team_topics[SIM_TEAM_TOPICS];
    rf_state *state; // folded as each event lands
    rf_map intents;  // by token
    bool swept[SIM_PARTITIONS];

    sim_object *objects; // newest first, with those that have gone
    int object_count;
    const char *strays; // every note that workers have printed, searched for strays

    sim_slot *slots; // of managed resources: the plain ones, then those that were composed
    int slot_count, plain_count;
    sim_slot entries[SIM_ENTRIES], claims[SIM_CLAIMS], composites[SIM_CLAIMS], xrd, composition;
    int entry_count, claim_count;
    bool passes_policy; // the Composition patches the claim's deletionPolicy down
    int caution;        // the chance in 100 that an edit is to annotations and policies
    sim_function function;
    sim_slot usage;
    const sim_request *usage_began; // the request that made the Usage; NULL while there is none
    rf_map slots_by_key;
    bool paused;
    bool is_calm; // the faults have stopped

    int64_t last_activity; // the time of the last cloud write, or event about a resource
    int64_t events, writes;
} sim_world;

extern sim_world sim;

#define SIM_EACH_SLOT(each)                                                                        \
    for (sim_slot *each = sim.slots; (each) < sim.slots + sim.slot_count; (each)++)
#define SIM_EACH_PLAIN(each)                                                                       \
    for (sim_slot *each = sim.slots; (each) < sim.slots + sim.plain_count; (each)++)
#define SIM_EACH_ENTRY(each)                                                                       \
    for (sim_slot *each = sim.entries; (each) < sim.entries + sim.entry_count; (each)++)
#define SIM_EACH_CLAIM(each)                                                                       \
    for (sim_slot *each = sim.claims; (each) < sim.claims + sim.claim_count; (each)++)
#define SIM_EACH_OBJECT(each) for (sim_object *each = sim.objects; each; (each) = (each)->older)
// The arguments are evaluated only when tracing, so they must not draw random numbers.
#define SIM_TRACE(...) (sim.setup.tracing ? sim_trace(__VA_ARGS__) : (void)0)

// world.c
int64_t sim_between(int64_t least, int64_t most);
int sim_pick(int count);
bool sim_chance(int percent);
void sim_trace(const char *who, const char *format, ...) RF_PRINTF(2);
void sim_fail(const char *format, ...) RF_PRINTF(1); // the first failure is kept
void sim_at(int64_t time, void (*run)(void *), void *argument);
void sim_wake_by(sim_process *process, int64_t time);
void sim_post(sim_process *process, sim_message **box, sim_message message);
const sim_message *sim_collect(sim_process *process, sim_message **box); // NULL if none is due
void sim_start(int position);
void sim_kill(sim_process *process);
void sim_freeze(sim_process *process, int64_t until);
void sim_run_until(int64_t time);
void sim_settle(void); // runs until the journal and the cloud have long been quiet

// log.c
extern const rf_log_ops sim_log_ops;
void sim_log_create(void);
// A team's request goes to its own topic, and reaches P.desired later.
void sim_log_request(const rf_request *request, sim_request *note);
void sim_rebalance(void);
int64_t sim_log_end(int stream);
const sim_entry *sim_log_entry(int stream, int64_t offset);
int64_t sim_delay(int chance_of_long); // usually 0

// team_topics.c
void sim_team_store(const char *team, sim_entry *entry);
bool sim_note_relayed(sim_entry *copy);        // false if it is no copy of a team's record
bool sim_others_are_relayed(const char *team); // all records in the topics of other teams
void sim_read_team(rf_log *log, const char *team, int64_t offset);
rf_team_news sim_take_team(rf_log *log, const char *team, rf_arena *arena, rf_record *record,
                           rf_error *err);
void sim_check_team_topics(void); // that every request there has been answered

// shortcuts.c
bool sim_decode(sim_entry *entry, rf_error *err);

// kinds.c
rf_catalog *sim_catalog(rf_error *err);
sim_kind sim_parent_kind(sim_kind kind); // SIM_KINDS for none
sim_kind sim_kind_of(const rf_kind *kind);
void sim_forget_definitions(rf_catalog *catalog);
bool sim_is_stateful(sim_kind kind);
bool sim_has(sim_kind kind, const char *field);

// cloud.c
bool sim_is_live(const sim_object *object);
sim_object *sim_object_named(sim_kind kind, const char *id); // a live one, or NULL
sim_object *sim_obstacle(sim_kind kind, const rf_value *values);
sim_object *sim_parent_of(const sim_object *object);
// Whether the user blocks the object's deletion.
bool sim_pins(const sim_object *user, const sim_object *object);
sim_object *sim_user_of(const sim_object *object);
// An outsider's object that uses this object and that RF_TASK_USERS shows, or NULL.
sim_object *sim_foreign_user_of(const sim_object *object);
sim_object *sim_make(sim_kind kind, const rf_value *values, rf_owner_tags owner_tags);
void sim_change(sim_object *object, const rf_value *values, rf_owner_tags owner_tags);
void sim_destroy(sim_object *object, int64_t takes);
rf_result sim_read(const rf_task *task, int64_t as_of);
rf_result sim_write(const rf_task *task, const sim_intent *intent, bool stale);

// calls.c
extern const rf_cloud_ops sim_cloud_ops;

// function.c
extern const rf_functions_ops sim_function_ops;
void sim_draw_function(void);
void sim_disturb_function(void); // it goes down, turns fatal, returns less, or recovers
void sim_mend_function(void);    // and checks that the workers notice by themselves

// answers.c
void sim_note_response(const rf_value *resources);
void sim_check_answers(sim_slot *slot, const sim_entry *entry); // call it for each accepted event

// revisions.c
void sim_check_revision(const sim_slot *child); // when its composite has applied it

// usage.c
void sim_watch_usage(const rf_event *event); // call it for each accepted event of the Usage
// Whether the Usage protects the resource, and has done so since the order was sent.
bool sim_is_kept(const sim_slot *slot, const sim_request *order);
bool sim_remove_usage(void); // false if there is none

// teams.c. Teams' names are compared by address.
void sim_apply_teams(void);
bool sim_has_topic(const char *team); // else its records go straight to P.desired
const char *sim_any_team(void);
const char *sim_team_of(const sim_slot *slot);      // NULL if it is the administrators'
const char *sim_namespace_of(const sim_slot *slot); // NULL if it has none
bool sim_needs_review(const sim_request *request);  // its sender can't consent to harm
void sim_choose_sender(sim_request *request);
void sim_trespass(sim_slot *slot); // a team tries what it may not
// `request` is NULL if a composite sent it.
void sim_check_attribution(const sim_slot *slot, const sim_request *request, const rf_event *event);
// For each Adopted. `is_held` says that another resource has the object on record.
void sim_check_taking(const sim_slot *slot, const sim_object *object, const sim_entry *entry,
                      bool is_held);

// manifests.c
rf_value *sim_plain_values(const sim_slot *slot); // the values that need no other resource
const char *sim_entry_name(const sim_slot *entry);
const rf_value *sim_names_of(const sim_slot *slot);
const rf_value *sim_manifest_of(const sim_slot *slot);
const rf_value *sim_xrd(rf_arena *arena);

// resources.c
//
// A "spot" is the part of an object's key that a user chooses, such as a name or a CIDR. Spots
// below SIM_FIRST_SHARED are unique to one resource, and the others can collide.
enum { SIM_FIRST_SHARED = 3, SIM_SPOTS = 5 };
void sim_choose_resources(void);
void sim_edit(sim_slot *slot);
void sim_make_typo(sim_slot *slot); // a valid edit, of a field that can't change in place
sim_slot *sim_slot_of(const char *key);
// The event's slot. A new one is made when a composite first applies a resource.
sim_slot *sim_slot_for(const rf_event *event);

// user.c
void sim_send(const sim_request *requests, int count); // as one `apply` or `delete` of each team
void sim_send_as_given(const sim_request *requests, int count); // their senders are chosen
void sim_ask(rf_op op, sim_slot *slot);
void sim_apply_all(void);
void sim_delete_all(void);
void sim_user_acts(void);
void sim_set_paused(bool paused);

// advice.c. Each returns whether the user did anything.
bool sim_fix_manifests(void);
bool sim_follow_advice(void);

// ledger.c: the simulator's own record of what was asked for and approved
void sim_record_request(sim_slot *slot, sim_place place, const rf_event *event, bool accepted);
bool sim_knows(const sim_horizon *horizon, sim_place place); // a NULL horizon knows all
sim_standing sim_standing_of(const sim_slot *slot, const sim_horizon *horizon);
bool sim_was_approved_since(const sim_slot *slot, int64_t time); // or allowed by its annotation
bool sim_was_written(const sim_slot *slot, const char *field, const rf_value *value); // by a person
bool sim_was_withdrawn(const sim_slot *claim, const char *field, const rf_value *value);

// safety.c: G9
void sim_check_safety(sim_slot *slot, const sim_entry *entry); // call it for each accepted event

// reports.c
void sim_expect_reports(sim_process *process);
void sim_send_reports(void); // about most resources, whether or not their objects have changed

// faults.c
void sim_run_faults(void);

// invariants.c: what must hold at every moment
void sim_watch_event(const sim_entry *entry);
const sim_intent *sim_watch_send(const rf_task *task);
void sim_watch_create(sim_object *object, const sim_intent *intent);
void sim_watch_write(sim_object *object, const sim_intent *intent, bool stale);

// final_checks.c: what must hold once the faults have stopped
void sim_final_checks(void);

#endif
