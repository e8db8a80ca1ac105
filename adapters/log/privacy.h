// Keeps an embedded log's files from other users, and out of git.
#ifndef ADAPTERS_LOG_PRIVACY_H
#define ADAPTERS_LOG_PRIVACY_H

// Best effort, and reports no errors, since the folder may be read-only or another user's.
void rf_keep_log_private(const char *folder);

#endif
