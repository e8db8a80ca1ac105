// What an EKS cluster and its ClusterAuth both put in their connection Secrets.
#ifndef ADAPTERS_AWS_HOOKS_EKS_AUTH_H
#define ADAPTERS_AWS_HOOKS_EKS_AUTH_H

#include "refold/value.h"

// The certificate authority in DescribeCluster's item, as PEM text. NULL if it has none yet.
const char *rf_eks_certificate(rf_arena *arena, const rf_value *cluster);

#endif
