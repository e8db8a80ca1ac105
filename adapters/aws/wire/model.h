// What AWS's models say about a service: its protocol, its operations and the shapes of their
// inputs and outputs. scripts/generate-apis writes the tables, schemas/apis/aws.SERVICE.json.
#ifndef ADAPTERS_AWS_WIRE_MODEL_H
#define ADAPTERS_AWS_WIRE_MODEL_H

#include "refold/map.h"
#include "refold/value.h"

typedef enum {
    RF_WIRE_QUERY,
    RF_WIRE_EC2,
    RF_WIRE_JSON,
    RF_WIRE_REST_JSON,
    RF_WIRE_REST_XML,
} rf_wire_protocol;

// The comments say which rf_value stands for each shape.
typedef enum {
    RF_SHAPE_STRUCTURE, // an object with the model's member names
    RF_SHAPE_LIST,
    RF_SHAPE_MAP,
    RF_SHAPE_STRING,
    RF_SHAPE_BOOLEAN,
    RF_SHAPE_INTEGER,   // a number
    RF_SHAPE_FLOAT,     // a number, or "NaN", "Infinity" or "-Infinity"
    RF_SHAPE_TIMESTAMP, // an RFC 3339 string
    RF_SHAPE_BLOB,      // a base64 string, even where it is the whole body
    RF_SHAPE_DOCUMENT,  // any value
} rf_shape_type;

typedef enum {
    RF_IN_BODY,
    RF_IN_URI,
    RF_IN_QUERY,
    RF_IN_HEADER,
    RF_IN_HEADERS, // a map, whose keys follow a prefix
    RF_IN_STATUS,
} rf_wire_location;

typedef enum { RF_TIME_DEFAULT, RF_TIME_ISO8601, RF_TIME_UNIX, RF_TIME_RFC822 } rf_wire_time;

typedef struct rf_shape rf_shape;

// One use of a shape.
typedef struct {
    const char *name; // in values; NULL unless it is a member of a structure
    const rf_shape *shape;
    bool required;
    // Only the codec reads the rest.
    bool flattened, attribute, json_value;
    bool last_segment; // Route 53 gives ids as "/hostedzone/Z1" and takes them as "Z1"
    rf_wire_location location;
    rf_wire_time time;
    const char *wire_name;  // in XML, JSON, a header or a URL
    const char *query_name; // in the form of a query or ec2 request
    const char *xmlns, *xmlns_prefix;
} rf_member;

struct rf_shape {
    rf_shape_type type;
    const rf_member *members; // of a structure, in the model's order
    size_t member_count;
    const rf_member *item;    // a list's items or a map's values
    const rf_member *key;     // a map's keys
    const rf_member *payload; // the member that is the whole body, if any
    bool is_union;
};

// The tokens and results are rf_at paths. An output token may offer alternatives
// ("NextMarker || Contents[-1].Key"), so read tokens with rf_wire_next_page.
typedef struct {
    const rf_value *input_tokens, *output_tokens, *result_keys; // lists of strings
    const char *limit_key;    // the input member for the page size, or NULL
    const char *more_results; // the output member that says whether pages remain, or NULL
} rf_wire_paging;

typedef struct rf_wire_service rf_wire_service;

typedef struct {
    const rf_wire_service *service;
    const char *name;
    const char *method, *uri;
    const rf_member *input, *output; // never NULL: structures, perhaps without members
    const char *token_member;        // the input's idempotency token, or NULL
    const rf_wire_paging *paging;    // NULL if there is only ever one page
    // Only the codec reads the rest.
    const char *host_prefix, *result_wrapper;
    bool checksum;
} rf_wire_operation;

struct rf_wire_service {
    const char *name; // botocore's: "ec2", "elbv2"
    rf_wire_protocol protocol;
    const char *endpoint_prefix; // "api.ecr"
    const char *signing_name;    // "ecr"
    const char *service_id;      // "Elastic Load Balancing v2"
    // Only the codec reads the rest.
    const char *api_version, *json_version, *target_prefix;
    bool query_compatible;
    rf_wire_operation *operations; // sorted by name
    size_t operation_count;
};

// The services loaded so far. Zero-initialise to get an empty one.
typedef struct {
    rf_arena arena;
    rf_map services;
} rf_wire_models;

// Loads the service's table on first use. The result lives until rf_wire_models_free.
const rf_wire_service *rf_wire_service_get(rf_wire_models *models, const char *name, rf_error *err);
void rf_wire_models_free(rf_wire_models *models);
// A service from the text of a table, owned by the arena.
const rf_wire_service *rf_wire_service_parse(rf_arena *arena, rf_bytes table, rf_error *err);

// NULL if the table lacks it: run scripts/generate-apis after naming a new operation.
const rf_wire_operation *rf_wire_operation_find(const rf_wire_service *service, const char *name);
// A structure's member by name. NULL if there is none, or if the shape is NULL.
const rf_member *rf_shape_member(const rf_shape *shape, const char *name);
// The parameters that ask for the page after `output`, or NULL if that was the last.
const rf_value *rf_wire_next_page(rf_arena *arena, const rf_wire_operation *operation,
                                  const rf_value *params, const rf_value *output);

#endif
