// The files under schemas/, and the page of engine/report/, compiled into the binary.
#ifndef REFOLD_FILES_H
#define REFOLD_FILES_H

#include "refold/text.h"

typedef struct {
    const char *path; // without its top folder, such as "kinds/aws/ec2/VPC.yaml"
    const char *data; // NUL-terminated
    const char *end;
} rf_file;

// The schemas come first, sorted by path. The last entry has a NULL path.
extern const rf_file rf_files[];

// The contents, or NULL data if there is no such file.
rf_bytes rf_file_find(const char *path);

#endif
