// A deterministic world around real workers: a clock, a log, a cloud, users and faults, all drawn
// from one seed. docs/explanation/simulator.md says what is checked.
#ifndef TEST_SIM_H
#define TEST_SIM_H

#include "refold/worker.h"

#define SIM_LOG_ID "sim"
#define SIM_TIMEOUT (2 * RF_SECOND)
#define SIM_WINDOW (2 * RF_SECOND)
#define SIM_XRD_KEY RF_XRD_ID "/xapps.sim.example.org"
#define SIM_VERSION "model.sim.upbound.io/v1"
enum { SIM_WORKERS = 5, SIM_PARTITIONS = 4, SIM_SLOTS = 96, SIM_ENTRIES = 4, SIM_CLAIMS = 2 };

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

// managementPolicies
typedef enum { MANAGES, NO_DELETE, NO_CREATE, NO_UPDATE, OBSERVES, SIM_POLICIES } sim_policy;

// What a user has written in a manifest. The kinds share their fields' names: see kinds.c.
typedef struct {
    struct sim_slot *parent, *peer;
    bool selects; // its parent, by that one's label
    int label, spot, shape, size, extra, tag, content;
    bool flows, weak, locks;
    const char *external_id;
    sim_policy policy;
    bool orphans, protects, pauses, allows_replace, allows_delete;
    // Of an entry in the Composition.
    int version; // ends its name
    bool dropped;
} sim_spec;

typedef enum {
    PLAIN,    // a managed resource that a user applies
    COMPOSED, // one that a composite has asked for
    ENTRY,    // of the Composition: no resource, but the pattern of some
    CLAIM,
    COMPOSITE,
    XRD,
    COMPOSITION,
} sim_role;

// One resource, through all its lives.
typedef struct sim_slot {
    sim_role role;
    sim_kind kind; // of a managed resource or an entry
    const char *name, *key;
    bool present, was_deleted;
    sim_spec spec, applied, previous; // in the file, as last applied, and as applied before that
    struct sim_slot *claim, *composite, *entry; // that it comes from
    int version;                                // of that entry's name
    struct sim_request *requests;               // that the journal has accepted, newest first
    bool may_adopt, may_orphan;                 // the user has allowed it at some time
    struct sim_object *lost;                    // it had data, and an outsider deleted it
} sim_slot;

// A place in the journal, and how much of each partition a worker had been given.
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
    // The user's, once it is sent.
    bool by_person, must_fail;
    int64_t batch, sent; // the source of the first record that was sent with it, and when
    // The ledger's, once the journal has it.
    bool answered, changes;
    int64_t source, time;
    sim_place place;
    const rf_value *manifest;
} sim_request;

// What had been asked of a resource, as far as one worker could know. Each may be NULL.
typedef struct {
    const sim_request *applied;  // the last apply
    const sim_request *deletion; // unless an apply has followed it
    const sim_request *approval; // unless something else has been asked for since
    bool deletion_is_asked;      // by a person, who named the resource or its claim
    // These take in its claim's.
    bool protected, paused, orphans, allows_replace, allows_delete;
    bool may_create, may_update;
} sim_standing;

typedef struct sim_version {
    struct sim_version *older;
    int64_t since;
    const rf_value *values; // write-only ones too
    const char *shown;
    rf_owner_tags owner_tags;
} sim_version;

typedef struct sim_object {
    struct sim_object *older;
    sim_kind kind;
    const char *id, *key, *birth, *token;
    int64_t born, ready, doomed, gone;
    sim_version *version;
    sim_slot *owner;           // NULL: an outsider's
    bool used;                 // it has been Ready, so it holds data or carries traffic
    sim_place ready_at;        // where the journal first said so
    const rf_value *unwritten; // the manifest that adopted it, whose write-only values stay unsent
    const rf_value *settled, *approved; // its inputs when last Ready, and an update allowed since
    bool offered;                       // to an heir, so it may outlive its resource
    bool watched;  // others may use it by way of a resource that only observes it
    bool replaced; // its replacement has begun, with whatever leave that needed
    bool usurper;  // an outsider put it in the place of one of refold's
    bool stale;    // a stale call made it
    bool tainted;  // a call that no engine could have held back has touched it
} sim_object;

// An accepted Intended, as the journal has it.
typedef struct {
    sim_slot *slot;
    rf_verb verb;
    int64_t uid, time, deadline;
    int attempts, sent;
} sim_intent;

typedef struct sim_letter sim_letter;

// One life of one worker. It outlasts a crash, as its calls and appends do.
typedef struct {
    rf_log log;
    rf_cloud cloud;
    rf_worker *worker; // NULL once it has died
    const char *name;
    int64_t skew, wake, frozen_until;
    bool member, evicted, leaving;
    sim_letter *from_log, *from_cloud;
    // By partition; P.desired comes last.
    struct sim_lane {
        int64_t next, stalled_until, last_landing, last_answer;
        bool broken;
    } lanes[SIM_PARTITIONS + 1];
    int64_t last_assignment;
    struct sim_barrier *barriers;
} sim_process;

// Something that a process finds when it polls at or after `due`.
struct sim_letter {
    sim_letter *next;
    int64_t due;
    void *cookie;
    const rf_result *result;
    const bool *owned;
    int64_t offset; // RF_NONE for an append that failed
};

typedef struct {
    rf_record record;
    rf_event event;
    sim_horizon horizon;  // of the worker that appended it
    sim_request *request; // on P.desired
    char bytes[];
} sim_entry;

// Each is a chance in 100, and a seed leaves many at zero so that the others stand out.
typedef struct {
    int slow_append, failed_append, slow_delivery;
    int refused_call, lost_call, slow_call, stale_call, stale_read, slow_object;
} sim_faults;

typedef struct {
    rf_catalog *catalogs[SIM_WORKERS]; // one each, since a worker adds the kinds of XRDs
    const rf_kind *kinds[SIM_KINDS];
    rf_codec *codec;
    bool tracing;
    bool checking; // the guarantees, with a user who clears obstacles; a scripted trace has neither
} sim_setup;

typedef struct {
    sim_setup setup;
    rf_arena *arena; // lasts for the seed
    rf_map parsed;   // JSON values, by their text
    uint64_t random;
    const char *failure;

    int64_t now, most_skew, poll;
    struct sim_timer *timers;
    sim_faults faults;
    sim_process *processes[SIM_WORKERS];
    int process_count, lives;

    int32_t partitions;
    rf_buf lanes[SIM_PARTITIONS + 1]; // of sim_entry pointers
    rf_state *state;                  // folded as each event lands
    rf_map intents;                   // by token
    bool swept[SIM_PARTITIONS];

    sim_object *objects; // newest first, with those that have gone
    int object_count;
    const char *strays; // all that workers have reported

    sim_slot *slots; // of managed resources: the plain ones, then those that were composed
    int slot_count, plain_count;
    sim_slot entries[SIM_ENTRIES], claims[SIM_CLAIMS], composites[SIM_CLAIMS], xrd, composition;
    int entry_count, claim_count;
    bool passes_policy; // the Composition patches the claim's deletionPolicy down
    int caution;        // the chance in 100 that an edit is to annotations and policies
    rf_map slots_by_key;
    bool paused;

    int64_t last_activity; // of a write, or an event about a resource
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
// Its arguments are evaluated only when tracing, so they must not draw from the seed.
#define SIM_TRACE(...) (sim.setup.tracing ? sim_trace(__VA_ARGS__) : (void)0)

// world.c
int64_t sim_between(int64_t least, int64_t most);
int sim_pick(int count);
bool sim_chance(int percent);
void sim_trace(const char *who, const char *format, ...) RF_PRINTF(2);
void sim_fail(const char *format, ...) RF_PRINTF(1); // the first failure is kept
void sim_at(int64_t time, void (*run)(void *), void *argument);
void sim_rouse(sim_process *process, int64_t time);
void sim_post(sim_process *process, sim_letter **box, sim_letter letter);
const sim_letter *sim_collect(sim_process *process, sim_letter **box); // NULL if none is due
void sim_start(int seat);
void sim_kill(sim_process *process);
void sim_freeze(sim_process *process, int64_t until);
void sim_run_until(int64_t time);
void sim_settle(void); // runs until the journal and the cloud have long been quiet

// log.c
extern const rf_log_ops sim_log_ops;
void sim_log_create(void);
void sim_log_request(const rf_request *request, sim_request *note);
void sim_rebalance(void);
int64_t sim_log_end(int lane);
const sim_entry *sim_log_entry(int lane, int64_t offset);

// shortcuts.c
bool sim_decode(sim_entry *entry, rf_error *err);

// kinds.c
rf_catalog *sim_catalog(rf_error *err);
sim_kind sim_parent_kind(sim_kind kind); // SIM_KINDS for none
sim_kind sim_kind_of(const rf_kind *kind);
void sim_forget_xrd(rf_catalog *catalog);
bool sim_is_stateful(sim_kind kind);
bool sim_has(sim_kind kind, const char *field);

// cloud.c
bool sim_is_live(const sim_object *object);
sim_object *sim_object_named(sim_kind kind, const char *id); // a live one, or NULL
sim_object *sim_obstacle(sim_kind kind, const rf_value *values);
sim_object *sim_parent_of(const sim_object *object);
bool sim_pins(const sim_object *user, const sim_object *object); // so that it can't be deleted
sim_object *sim_user_of(const sim_object *object);
sim_object *sim_foreign_user_of(const sim_object *object); // one that RF_TASK_USERS shows
sim_object *sim_make(sim_kind kind, const rf_value *values, rf_owner_tags owner_tags);
void sim_change(sim_object *object, const rf_value *values, rf_owner_tags owner_tags);
void sim_destroy(sim_object *object, int64_t takes);
rf_result sim_read(const rf_task *task, int64_t as_of);
rf_result sim_write(const rf_task *task, const sim_intent *intent, bool stale);

// calls.c
extern const rf_cloud_ops sim_cloud_ops;

// manifests.c
rf_value *sim_plain_values(const sim_slot *slot); // those that need no other resource
const char *sim_entry_name(const sim_slot *entry);
const rf_value *sim_names_of(const sim_slot *slot);
const rf_value *sim_manifest_of(const sim_slot *slot);
const rf_value *sim_xrd(rf_arena *arena);

// cast.c
enum { SIM_FIRST_SHARED = 3, SIM_SPOTS = 5 }; // a lower spot is the slot's own
void sim_cast(void);
void sim_edit(sim_slot *slot);
void sim_make_typo(sim_slot *slot); // a valid edit, of a field that can't change in place
sim_slot *sim_slot_of(const char *key);
sim_slot *sim_slot_for(const rf_event *event); // makes one for what a composite first applies

// user.c
void sim_send(const sim_request *requests, int count); // as one `apply` or `delete`
void sim_ask(rf_op op, sim_slot *slot);
void sim_apply_all(void);
void sim_delete_all(void);
void sim_user_acts(void);
void sim_set_paused(bool paused);

// advice.c. Each returns whether the user did anything.
bool sim_mend_manifests(void);
bool sim_follow_advice(void);

// ledger.c: the simulator's own record of what was asked for and approved
void sim_record_request(sim_slot *slot, sim_place place, const rf_event *event, bool accepted);
bool sim_knows(const sim_horizon *horizon, sim_place place); // a NULL horizon knows all
sim_standing sim_standing_of(const sim_slot *slot, const sim_horizon *horizon);
bool sim_was_approved_since(const sim_slot *slot, int64_t time); // or allowed by its annotation
bool sim_was_written(const sim_slot *slot, const char *field, const rf_value *value); // by a person
bool sim_was_withdrawn(const sim_slot *claim, const char *field, const rf_value *value);

// safety.c: G9
void sim_check_safety(sim_slot *slot, const sim_entry *entry); // for each accepted event

// storm.c
void sim_storm(void);

// watch.c: what must hold at every moment
void sim_watch_event(const sim_entry *entry);
const sim_intent *sim_watch_send(const rf_task *task);
void sim_watch_create(sim_object *object, const sim_intent *intent);
void sim_watch_write(sim_object *object, const sim_intent *intent, bool stale);

// verdict.c: what must hold once the faults have stopped
void sim_verdict(void);

#endif
