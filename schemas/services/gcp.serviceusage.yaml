errors:
  - {codes: [FAILED_PRECONDITION], saying: is depended on by, is: invalid, advice: "disable those services first, or set disableDependentServices: true"}
  # Services that share a dependency can't be enabled or disabled at the same moment.
  - {codes: ["*"], saying: activation or deactivation is in progress, is: not yet, advice: refold will try again}
  - {codes: [FAILED_PRECONDITION], saying: being activated, is: not yet, advice: refold will try again}
  - {codes: [FAILED_PRECONDITION], saying: Precondition check failed, is: not yet, advice: refold will try again}
  - {codes: [FAILED_PRECONDITION], calls: ["*.disable"], saying: is not currently enabled, is: absent}

permissions:
  - {calls: ["*.disable"], for: [disableOnDestroy], is: [serviceusage.services.disable]}
  - {calls: ["*.disable"], is: []}
