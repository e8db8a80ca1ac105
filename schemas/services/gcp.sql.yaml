calls:
  operation: {call: sql.operations.get, with: {project: $project, operation: $operation}}

errors:
  - {codes: [instanceDoesNotExist, databaseDoesNotExist], is: absent}
  # An instance takes one operation at a time, and those on its databases and users count.
  - {codes: [operationInProgress], is: not yet, advice: refold will try again when that has ended}
  - {codes: ["*"], saying: another operation was already in progress, is: not yet, advice: refold will try again when that has ended}
  - {codes: [invalidState], is: not yet, advice: refold will try again}
  - {codes: ["*"], saying: instance is not running, is: not yet, advice: "if this lasts, set its settings.activationPolicy to ALWAYS"}
  - {codes: ["*"], saying: NETWORK_NOT_PEERED, is: not yet, advice: "if this lasts, give its network a servicenetworking Connection"}

permissions:
  - {calls: [sql.operations.get, sql.instances.get], is: [cloudsql.instances.get]}
  - {calls: [sql.instances.list], is: [cloudsql.instances.list]}
  - {calls: [sql.instances.insert], is: [cloudsql.instances.create]}
  - {calls: [sql.instances.patch], is: [cloudsql.instances.update]}
  - {calls: [sql.instances.delete], is: [cloudsql.instances.delete]}
  - {calls: [sql.databases.get], is: [cloudsql.databases.get]}
  - {calls: [sql.databases.list], is: [cloudsql.databases.list]}
  - {calls: [sql.databases.insert], is: [cloudsql.databases.create]}
  - {calls: [sql.databases.patch], is: [cloudsql.databases.update]}
  - {calls: [sql.databases.delete], is: [cloudsql.databases.delete]}
  - {calls: [sql.users.list], is: [cloudsql.users.list]}
  - {calls: [sql.users.insert], is: [cloudsql.users.create]}
  - {calls: [sql.users.update], is: [cloudsql.users.update]}
  - {calls: [sql.users.delete], is: [cloudsql.users.delete]}
