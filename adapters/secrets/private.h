// Private fields: those that aren't secret by design, but in which people put secrets, such as a
// Lambda function's environment. See rf_privacy.
#ifndef ADAPTERS_SECRETS_PRIVATE_H
#define ADAPTERS_SECRETS_PRIVATE_H

#include "refold/secret.h"

// Whether the field, which may be NULL, or any part of it is private.
bool rf_has_private_part(const rf_field *field);
// Seals each private string in the value that was read for a top-level field. A string that the
// manifest or the inputs give in clear stays clear. With no key file, a string becomes RF_WITHHELD.
const rf_value *rf_seal_private(rf_arena *arena, rf_keys *keys, const rf_task *task,
                                const rf_field *field, const rf_value *read);
// Removes from the task's earlier observation the private strings that these keys can't unseal. No
// adapter needs those strings, so a worker without the keys can still run the task.
void rf_drop_unreadable(rf_arena *arena, rf_keys *keys, rf_task *task);

#endif
