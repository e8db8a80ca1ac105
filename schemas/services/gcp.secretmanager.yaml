errors:
  - {codes: [FAILED_PRECONDITION], calls: ["*.versions.destroy"], saying: DESTROYED, is: absent}
  # A new grant to the service's own agent takes a while to work.
  - {codes: [FAILED_PRECONDITION], saying: permission, is: not yet, advice: "if this lasts, grant Secret Manager's service agent the topic or the key"}

permissions:
  - {calls: ["*.addVersion"], is: [secretmanager.versions.add]}
