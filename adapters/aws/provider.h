// AWS, for the dispatcher.
#ifndef ADAPTERS_AWS_PROVIDER_H
#define ADAPTERS_AWS_PROVIDER_H

#include "adapters/cloud/interpreter/interpreter.h"
#include "adapters/cloud/provider.h"

extern const rf_provider rf_aws_provider;
extern const rf_dialect rf_aws_dialect;

// NULL if hook_list.c has none of that name.
const rf_hooks *rf_aws_hooks_named(const char *name);
const rf_rules *rf_aws_rules_named(const char *name);

#endif
