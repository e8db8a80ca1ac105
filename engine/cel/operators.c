// CEL's operators, and the functions of optional values.
#include "engine/cel/functions.h"

enum { BELOW = 1, SAME = 2, ABOVE = 4 };

static const cel_value *negated(const cel_value *truth) {
    return truth->kind == CEL_BOOL ? rf_cel_bool(!truth->whole) : truth;
}

static const cel_value *invert(const cel_call *call) {
    return negated(call->a);
}

static const cel_value *equals(const cel_call *call) {
    const cel_value *same = rf_cel_equal(call->run, call->a, call->b);
    return call->variant == SAME ? same : negated(same);
}

// The variant is the set of orders that give true, or 0 for the order itself.
static const cel_value *compare(const cel_call *call) {
    int order = 0;
    if (!rf_cel_order(call->a, call->b, &order))
        return rf_cel_error(call->run, "NaN has no order");
    if (!call->variant)
        return rf_cel_whole(call->run, CEL_INT, order);
    return rf_cel_bool(call->variant & (order < 0 ? BELOW : order > 0 ? ABOVE : SAME));
}

static const cel_value *is_in(const cel_call *call) {
    return call->b->kind == CEL_LIST
               ? rf_cel_contains(call->run, call->b, call->a)
               : rf_cel_bool(rf_cel_lookup(call->run, call->b, call->a) != NULL);
}

static const cel_value *negate(const cel_call *call) {
    return call->a->kind == CEL_DOUBLE ? rf_cel_double(call->run, -call->a->real)
                                       : rf_cel_whole(call->run, call->a->kind, -call->a->whole);
}

static const cel_value *calculate_doubles(const cel_call *call) {
    double a = call->a->real, b = call->b->real;
    int sign = call->variant;
    return rf_cel_double(call->run, sign == '+'   ? a + b
                                    : sign == '-' ? a - b
                                    : sign == '*' ? a * b
                                                  : a / b);
}

static const cel_value *calculate(const cel_call *call) {
    cel_wide a = call->a->whole, b = call->b->whole;
    cel_kind kind = call->a->kind;
    __int128 product = 0;
    if (kind == CEL_DOUBLE)
        return calculate_doubles(call);
    if (call->b->kind == CEL_TIMESTAMP)
        kind = kind == CEL_TIMESTAMP ? CEL_DURATION : CEL_TIMESTAMP;
    if (call->variant == '+' || call->variant == '-')
        return rf_cel_in_zone(call->run,
                              rf_cel_whole(call->run, kind, call->variant == '+' ? a + b : a - b),
                              call->a->zone + call->b->zone);
    if (call->variant == '*')
        return __builtin_mul_overflow(a, b, &product) ? rf_cel_error(call->run, "uint overflow")
                                                      : rf_cel_whole(call->run, kind, product);
    if (!b)
        return rf_cel_error(call->run, "division by zero");
    const cel_value *quotient = rf_cel_whole(call->run, kind, a / b);
    return call->variant == '/' || rf_cel_is_fault(quotient) ? quotient
                                                             : rf_cel_whole(call->run, kind, a % b);
}

static const cel_value *concatenate(const cel_call *call) {
    rf_buf both = {.arena = call->run->arena};
    rf_buf_add(&both, call->a->text.data, call->a->text.size);
    rf_buf_add(&both, call->b->text.data, call->b->text.size);
    return rf_cel_text(call->run, call->a->kind, both.data, both.size);
}

static const cel_value *wrap(const cel_call *call) {
    const cel_value *value = call->a;
    // In Kubernetes, a list or a map from a manifest is never zero.
    bool is_zero = value && !value->schema && !value->whole && !value->text.size && !value->count &&
                   value->real == 0;
    return rf_cel_optional(call->run, call->variant && is_zero ? NULL : value);
}

static const cel_value *has_value(const cel_call *call) {
    return rf_cel_bool(call->a->count);
}

static const cel_value *unwrap(const cel_call *call) {
    if (call->a->count)
        return call->a->entries->value;
    return call->b ? call->b : rf_cel_error(call->run, "value() of an optional that has none");
}

#define ORDERED "ii:b iu:b id:b ui:b uu:b ud:b di:b du:b dd:b ss:b yy:b bb:b tt:b ee:b"

const cel_function rf_cel_operators[] = {
    {"!", "b:b", invert, 0},
    {"==", "AA:b", equals, SAME},
    {"!=", "AA:b", equals, BELOW | ABOVE},
    {"<", ORDERED, compare, BELOW},
    {"<=", ORDERED, compare, BELOW | SAME},
    {">", ORDERED, compare, ABOVE},
    {">=", ORDERED, compare, ABOVE | SAME},
    {"isLessThan", ".qq:b", compare, BELOW},
    {"isGreaterThan", ".qq:b", compare, ABOVE},
    {"compareTo", ".qq:i", compare, 0},
    {"in", "AlA:b AmAB:b", is_in, 0},
    {"-", "i:i d:d", negate, 0},
    {"+", "ii:i uu:u dd:d ee:e te:t et:t", calculate, '+'},
    {"-", "ii:i uu:u dd:d ee:e te:t tt:e", calculate, '-'},
    {"*", "ii:i uu:u dd:d", calculate, '*'},
    {"/", "ii:i uu:u dd:d", calculate, '/'},
    {"%", "ii:i uu:u", calculate, '%'},
    {"+", "ss:s yy:y", concatenate, 0},
    {"optional.of", "A:oA", wrap, false},
    {"optional.none", ":o*", wrap, false},
    {"optional.ofNonZeroValue", "A:oA", wrap, true},
    {"hasValue", ".oA:b", has_value, 0},
    {"value", ".oA:A", unwrap, 0},
    {"orValue", ".oAA:A", unwrap, 0},
    {"or", ".oAoA:oA", unwrap, 0}, // the evaluator deals with a receiver that has a value
    {0},
};
