// Key pairs. A manifest has the public key as text. EC2 takes it as bytes, and shows it in
// OpenSSH's format with a comment of its own.
#include "adapters/aws/hooks/hooks.h"

#include <string.h>

static bool encode_key(rf_operation *op, rf_value *params) {
    const char *key = rf_get_str(params, "PublicKeyMaterial");
    if (key)
        rf_set_str(op->arena, params, "PublicKeyMaterial", rf_base64(op->arena, rf_bytes_of(key)));
    return true;
}

// The KEY of "TYPE KEY COMMENT", or NULL for a key in another format.
static const char *key_in(rf_arena *arena, const char *line) {
    const char *start = line ? strstr(line, " AAAA") : NULL;
    return start ? rf_strndup(arena, start + 1, strcspn(start + 1, " \t\r\n")) : NULL;
}

// A key in another format can't be compared, so the manifest is believed.
static bool describe_key(rf_operation *op, const rf_value *pair, rf_value *fields) {
    const rf_value *given = rf_op_var(op, "publicKey");
    const char *wanted = key_in(op->arena, rf_str(given));
    const char *shown = key_in(op->arena, rf_get_str(pair, "PublicKey"));
    if (given && (!wanted || !shown || rf_eq(wanted, shown)))
        rf_set(op->arena, fields, "publicKey", given);
    return true;
}

const rf_hooks rf_key_pair_hooks = {
    .name = "ec2.KeyPair", .describe = describe_key, .amend = encode_key};
