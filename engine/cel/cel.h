// The Common Expression Language, as Kubernetes uses it in the rules of a schema. Pure.
#ifndef ENGINE_CEL_CEL_H
#define ENGINE_CEL_CEL_H

#include "refold/value.h"

typedef struct {
    const char *text;
    const rf_value *schema; // the OpenAPI schema of `self` and `oldSelf`
    bool is_root;           // `self` is a whole manifest, which has a kind and a name
    bool optional_old;      // `oldSelf` is an optional value
    bool gives_text;        // a message; otherwise the result is true or false
    const char *variable;   // another name for `self`, and then there is no `oldSelf`; or NULL
} rf_cel_source;

typedef struct {
    rf_cel_source source;
    const struct rf_cel_node *tree;
    bool uses_old;
    bool unsupported; // set with an error, if the expression may be valid in Kubernetes
} rf_cel_program;

// Parses the expression and checks its types. The program lives in the arena, and borrows the
// schema.
RF_MUST_CHECK bool rf_cel_compile(rf_arena *arena, rf_cel_source source, rf_cel_program *out,
                                  rf_error *err);

// A step is about one operation, one item of a list or ten bytes of text.
enum { RF_CEL_MOST_STEPS = 1000000 };

typedef struct {
    const rf_value *self, *old; // `old` may be NULL
    const char *placeholder;    // text that contains this is not known yet; may be NULL
} rf_cel_input;

typedef enum {
    RF_CEL_TRUE, // also for a message
    RF_CEL_FALSE,
    // The result depends on a placeholder, or on more of a sealed value than whether it equals
    // another sealed value. For a message, a field with `format: password` counts too.
    RF_CEL_UNDECIDED,
    RF_CEL_FAILED,
} rf_cel_outcome;

typedef struct {
    rf_cel_outcome outcome;
    const char *text; // the message, or why the evaluation failed, which never quotes a value
    size_t steps;
} rf_cel_result;

rf_cel_result rf_cel_evaluate(rf_arena *arena, const rf_cel_program *program, rf_cel_input input);

#endif
