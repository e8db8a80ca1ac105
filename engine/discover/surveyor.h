// What the files of a survey share.
#ifndef ENGINE_DISCOVER_SURVEYOR_H
#define ENGINE_DISCOVER_SURVEYOR_H

#include "engine/discover/rules.h"
#include "engine/discover/survey.h"
#include "engine/resolve/graph.h"

typedef enum {
    RF_SEEN_UNREAD, // also if it turned out to be absent, or its read failed
    RF_SEEN_FREE,   // it gets a manifest, if its kind is wanted
    RF_SEEN_HELD,   // by a resource of this log
} rf_seen_as;

typedef struct rf_subject rf_subject;
typedef struct rf_sign_in rf_sign_in;

// One cloud object.
typedef struct rf_sighting {
    struct rf_sighting *next; // of the same kind
    rf_subject *subject;
    rf_seen_as seen_as;
    rf_identity identity;
    const rf_value *inputs;       // that identify it; of a held object, those last written
    const rf_value *fields;       // its atProvider; use rf_shown
    const rf_resource *resource;  // that holds it, or NULL
    const rf_tf_instance *stated; // where a Terraform state has it, or NULL
    const rf_sign_in *sign_in;    // NULL until a listing or the state shows it
    struct rf_sighting *parent;   // or NULL
    const char *other_log;        // the refold log that owns it, or NULL
    bool stock;                   // the listing says that the cloud made it

    // Of a free object's manifest.
    const rf_value *for_provider;
    const char *name;
    bool only_observed;
    enum { RF_UNLINKED, RF_LINKING, RF_LINKED } linking;
} rf_sighting;

// One kind.
struct rf_subject {
    rf_subject *next;
    rf_discovery rules;
    bool wanted; // its manifests are printed
    bool sought; // it is wanted, or tells something about a kind that is
    rf_sighting *first;
};

// The credentials for one account or project.
struct rf_sign_in {
    rf_sign_in *next;
    const rf_kind *kind;         // any of its cloud's
    const char *asked, *account; // `asked` is "" to take the credentials' own account
    const char *config;          // the ProviderConfig's key, or ""
    const rf_value *settings;
};

struct rf_survey {
    rf_arena *arena;
    rf_survey_terms terms;
    rf_graph *graph; // made when a ProviderConfig first needs it
    rf_subject *subjects;
    rf_sign_in *sign_ins;
    rf_inquiry *waiting, **last_waiting;
    rf_map by_kind;    // of rf_subject, by the kind's id
    rf_map by_type;    // of rf_subject, by Terraform's type
    rf_map objects;    // of rf_sighting, by each name that rf_object_known tries
    rf_map indexed;    // the kinds and paths that are in `by_value`
    rf_map by_value;   // see index.c
    rf_value *regions; // {PROVIDER: the region of its objects in the state, or null if several}
    rf_value *notes, *failures; // {HEADING: [what it is about, ...]}
    rf_value *first_errors;     // {KIND AND FAULT: the message that stands for all such}
    size_t held;
};

// subjects.c
rf_subject *rf_subject_of(rf_survey *survey, const rf_kind *kind);
rf_subject *rf_subject_named(rf_survey *survey, const rf_kind *from, const char *to); // or NULL
void rf_choose_subjects(rf_survey *survey);
const char *rf_kind_label(rf_arena *arena, const rf_kind *kind); // "ec2.Subnet"

// survey.c
// Notes the sign-in, and asks for it if it is new.
const rf_sign_in *rf_sign_in_for(rf_survey *survey, const rf_kind *kind, const char *account,
                                 const char *region);
// Takes up an object. Of `seen`, only subject, sign_in, parent, stated and the region are read.
void rf_sight(rf_survey *survey, const rf_sighting *seen, const rf_value *given);

// from_state.c
void rf_sign_in_for_state(rf_survey *survey);
void rf_sight_state(rf_survey *survey, const rf_sign_in *sign_in);

// objects.c
void rf_note_held_objects(rf_survey *survey);
rf_sighting *rf_object_known(rf_survey *survey, const rf_kind *kind, const rf_identity *identity);
rf_sighting *rf_object_add(rf_survey *survey, const rf_sighting *object);
const rf_value *rf_shown(rf_survey *survey, rf_sighting *object);
// The value at a path in atProvider or the inputs, or the external name for NULL or RF_ID_INPUT.
const rf_value *rf_value_in(rf_survey *survey, rf_sighting *object, const char *path);
const char *rf_object_words(rf_survey *survey, const rf_sighting *object); // for a message

// index.c, for use once every task has ended.
// The one object that this value of a reference field names, or NULL.
rf_sighting *rf_referent(rf_survey *survey, const rf_sighting *from, const rf_field *field,
                         const rf_value *value);
// The object whose manifest states this one too, by `coveredBy`; or NULL.
const rf_sighting *rf_cover_of(rf_survey *survey, rf_sighting *object);

// fields.c: forProvider with literal values, without defaults and secrets.
const rf_value *rf_fields_worth_stating(rf_survey *survey, rf_sighting *object);
// names.c: gives each free object of a wanted kind its name.
void rf_name_objects(rf_survey *survey);
// links.c: puts references in place of the literals in for_provider.
void rf_link_object(rf_survey *survey, rf_sighting *object);

// notes.c: adds `about`, which may be NULL, under a heading of the survey's `notes` or `failures`.
void rf_remark(rf_survey *survey, rf_value *notes, const char *about, const char *format, ...)
    RF_PRINTF(4);
const rf_value *rf_remark_lines(rf_arena *arena, const rf_value *notes);

#endif
