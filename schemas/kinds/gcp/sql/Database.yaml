kind: Database
group: sql.gcp.upbound.io
plural: databases
versions: [v1beta1]
about: A database in a Cloud SQL instance.
naming: user
repeat: key
key: [_name, instance]
uniqueIn: account
accountField: project
global: true
stakes: {holds: its tables, partOf: instance}
normalize:
  project: {format: gcpProject}
fields:
  project: {immutable: true, gcp: false}
  instance: {immutable: true, required: true, ref: {to: sql.DatabaseInstance}, gcp: {member: false, read: $instance}}
  charset: {means: caseless, update: settings}
  collation: {means: caseless, update: settings}
  deletionPolicy: {choices: [DELETE, ABANDON, ""], local: true}
discover:
  terraform: google_sql_database
  in: instance
  list:
    call: sql.databases.list
    with: {project: $project, instance: $instance}
    items: items
    as: {_name: name}
    except: {name: [postgres, mysql, sys, information_schema, performance_schema, master, model, msdb, tempdb]}
calls:
  target: {project: $project, instance: $instance, database: $_name}
  create: {call: sql.databases.insert, with: {project: $project, instance: $instance, body: {name: $_name}}, into: body}
  read:
    call: sql.databases.get
    list: {call: sql.databases.list, with: {project: $project, instance: $instance}, items: items, name: $_name}
  deniedIfMissing: {list: sql.instances.list, with: {project: $project}, items: items, only: {name: $instance}, incomplete: warnings}
  status:
    id: "projects/${project}/instances/${instance}/databases/${_name}"
    project: $project
    selfLink: selfLink
  updates:
    settings: {call: sql.databases.patch, into: body}
  delete: {call: sql.databases.delete}
