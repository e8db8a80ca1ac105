// What the files of engine/decide share: the state of one decision, and the ways to end it.
//
// A decision is made of two sorts of function, which their types tell apart:
//   - A question (questions.h) takes a const rf_decider, returns a fact, and changes nothing.
//   - A rule (rules.h) takes a mutable rf_decider and returns an rf_ruling. Either it lets the next
//     rule run, or it ends the decision for this object with a step, a wait or a hold.
// decide.c calls the rules in their order of precedence.
#ifndef ENGINE_DECIDE_DECIDER_H
#define ENGINE_DECIDE_DECIDER_H

#include "engine/decide/decide.h"
#include "engine/diff/diff.h"

typedef struct {
    // What the decision is about. These members never change.
    rf_arena *arena;
    const rf_view *view;
    const rf_resource *resource;
    const rf_local *local;
    const rf_kind *kind; // NULL if the catalogue lacks it, and then nothing below is set
    rf_spec spec;        // during a deletion, that of the newest manifest
    int64_t now;
    int64_t window; // how long the cloud's reads may lag behind a write to this kind

    // What earlier rules have found out for later ones.
    rf_resolution wanted;  // forProvider, with its references resolved
    rf_resolution initial; // the same for initProvider, once a rule has needed it
    int64_t absent_as_of;  // the start of the read that found the current object absent, or 0
    bool at_rest;          // the current object needs nothing

    // The outcome so far.
    rf_step step;
    bool step_is_provisional; // a later rule may replace the step
    rf_value *awaits;
    rf_hold hold;     // the hold that the resource should have; RF_CAUSE_UNSTATED for none
    bool keeps_hold;  // leave the recorded hold as it is, whatever `hold` says
    const char *lock; // the key lock that the resource is to keep for its next object, or NULL
} rf_decider;

rf_decider rf_decider_for(rf_arena *arena, const rf_view *view, const rf_resource *resource,
                          const rf_local *local);

// A struct, so that a rule can't be used as a condition by mistake.
typedef struct {
    bool stops;
} rf_ruling;

#define RF_GO_ON ((rf_ruling){.stops = false})
#define RF_STOP ((rf_ruling){.stops = true})
#define RF_RULE RF_MUST_CHECK rf_ruling

// Applies a rule, and returns from the caller if the rule stops.
#define RF_TRY(rule)                                                                               \
    do {                                                                                           \
        if ((rule).stops)                                                                          \
            return RF_STOP;                                                                        \
    } while (0)

// What a read shows of an object that the resource has on record.
typedef enum {
    RF_FOUND_OURS,      // the object is there
    RF_FOUND_TOO_EARLY, // it doesn't show, but is so new that the read may lag
    RF_FOUND_NOTHING,   // it isn't there
    RF_FOUND_NAMESAKE,  // it has gone, and another object has its name
    RF_FOUND_TAKEN,     // it has someone else's owner tags, or these credentials can't own it
} rf_finding;

// A successful read of one object.
typedef struct {
    const rf_found *found;
    int64_t asked;      // when the read began
    rf_finding finding; // only for an object on record
} rf_object_read;

// The functions below end a decision, and all return RF_STOP. step.c has the first group.

// A decision has at most one step. rf_append fills in the event's header, but keeps a `resource`
// and `uid` that the caller has set.
rf_ruling rf_append(rf_decider *d, rf_event event);
rf_ruling rf_intend(rf_decider *d, rf_intended_event write); // sets the deadline
rf_ruling rf_drop(rf_decider *d, const rf_object_state *object, const char *reason);
rf_ruling rf_take_step(rf_decider *d, rf_step_type type, rf_phase phase);

// One decision may wait several times, since each of a resource's objects may wait for something
// else. The step gets the most urgent phase and the earliest time to wake.
rf_ruling rf_idle(rf_decider *d, rf_phase phase, int64_t wake);
rf_ruling rf_wait_for(rf_decider *d, const char *key); // until that resource changes
// Asks for another decision soon. The interval grows with the time that has passed since `since`,
// and ends no later than `latest` if that time is still ahead.
rf_ruling rf_poll(rf_decider *d, int64_t since, int64_t latest);
rf_ruling rf_poll_until_visible(rf_decider *d, const rf_object_state *new_object);

// hold.c. A hold is a wait with a reason, which is journalled and shown in the resource's status.
// The first hold of a decision counts, so the current object's comes before an old object's.
// `subject` is the key of the other resource that the hold is about, or NULL.
rf_ruling rf_hold_on(rf_decider *d, const char *subject, rf_phase phase, rf_cause why,
                     const char *format, ...) RF_PRINTF(5);
// Turns the hold into a standing hold: later decisions repeat it without reading the cloud, until
// the state that it was based on changes. See rf_keep_standing_hold.
rf_ruling rf_make_hold_stand(rf_decider *d);
// A hold that needs a person. Both take a cause, a format and its arguments.
#define rf_hold_for(d, ...) rf_hold_on(d, NULL, RF_PHASE_STUCK, __VA_ARGS__)
#define rf_standing_hold_for(d, ...) (rf_hold_for(d, __VA_ARGS__), rf_make_hold_stand(d))

// These two don't end the decision. They ask for another one when some other resource changes.
void rf_await(rf_decider *d, const char *key);
void rf_await_credentials(rf_decider *d); // the ProviderConfig and its Secret

#endif
