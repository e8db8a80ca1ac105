// The data files that are compiled into the binary: schemas/, and the page in engine/report/.
#ifndef REFOLD_FILES_H
#define REFOLD_FILES_H

#include "refold/text.h"

typedef struct {
    const char *path;  // without its top folder, such as "kinds/aws/ec2/VPC.yaml"
    rf_bytes contents; // also NUL-terminated
} rf_file;

size_t rf_file_count(void);
rf_file rf_file_at(size_t index); // files are sorted by path

// The contents, or NULL data if there is no such file.
rf_bytes rf_file_find(const char *path);

#endif
