// The form `iamMember`: a kind whose object is one member of one binding in an IAM policy.
#ifndef ADAPTERS_GCP_IAM_MEMBER_H
#define ADAPTERS_GCP_IAM_MEMBER_H

#include "adapters/cloud/table/section.h"

// If `calls` has the key `iamMember`, makes the table's read, create and delete from it.
void rf_gcp_read_iam_member(rf_section *calls, rf_table *table);

#endif
