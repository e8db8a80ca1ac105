errors:
  - {codes: [FAILED_PRECONDITION], calls: ["*.roles.create"], saying: deleted state, is: not yet, advice: refold will undelete it}
  - {codes: [FAILED_PRECONDITION], calls: ["*.roles.delete"], saying: already deleted, is: absent}

permissions:
  - {calls: ["*.keys.create", "*.keys.upload"], is: [iam.serviceAccountKeys.create]}
  - {calls: ["*.keys.get"], is: [iam.serviceAccountKeys.get]}
  - {calls: ["*.keys.list"], is: [iam.serviceAccountKeys.list]}
  - {calls: ["*.keys.delete"], is: [iam.serviceAccountKeys.delete]}
