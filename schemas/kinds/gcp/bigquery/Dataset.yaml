kind: Dataset
group: bigquery.gcp.upbound.io
plural: datasets
versions: [v1beta1, v1beta2]
about: A container of tables and views, with its own access list.
naming: user
repeat: key
key: [_name]
uniqueIn: account
accountField: project
global: true
tagging: always
stakes: {holds: its tables, forcedBy: deleteContentsOnDestroy}
normalize:
  project: {format: gcpProject}
  access[*].role:
    replacePrefix: {roles/bigquery.dataOwner: OWNER, roles/bigquery.dataEditor: WRITER, roles/bigquery.dataViewer: READER}
  access[*].iamMember: # BigQuery takes any principal here, and shows most under another member
    matching:
      '(user|serviceAccount):(.*)': {userByEmail: '\2', iamMember: null}
      'group:(.*)': {groupByEmail: '\1', iamMember: null}
      'domain:(.*)': {domain: '\1', iamMember: null}
      allAuthenticatedUsers: {specialGroup: '\0', iamMember: null}
fields:
  project: {immutable: true, gcp: false}
  location: {immutable: true, means: caseless, default: US}
  externalDatasetReference:
    type: object
    immutable: true
    fields: {connection: {required: true}, externalSource: {required: true}}
  labels: {type: map, of: string, means: tags, update: tags}
  friendlyName: {update: settings, reset: ""}
  description: {update: settings, reset: ""}
  defaultCollation: {update: settings, reset: ""}
  defaultTableExpirationMs: {type: integer, update: settings, reset: 0, retains: the tables that are made from now on, gcp: {text: true}}
  defaultPartitionExpirationMs:
    {type: integer, update: settings, reset: 0, retains: the partitions of tables that are made from now on, gcp: {text: true}}
  maxTimeTravelHours:
    update: settings
    choices: ["48", "72", "96", "120", "144", "168"]
    reset: "168"
    retains: the tables' older history
    gcp: {otherwise: "168"}
  isCaseInsensitive: {type: boolean, update: settings, reset: false}
  storageBillingModel: {update: settings, choices: [LOGICAL, PHYSICAL], reset: LOGICAL, gcp: {otherwise: LOGICAL}}
  resourceTags: {type: map, of: string, update: settings, reset: {}}
  defaultEncryptionConfiguration:
    type: object
    update: settings
    reset: {kmsKeyName: ""}
    guards: its encryption
    fields: {kmsKeyName: {ref: {to: kms.CryptoKey, path: id}}}
  externalCatalogDatasetOptions:
    type: object
    update: settings
    reset: {defaultStorageLocationUri: "", parameters: {}}
    fields: {defaultStorageLocationUri: {}, parameters: {type: map, of: string}}
  access:
    type: list
    unordered: true
    update: settings
    whole: true
    grants: access to the dataset
    of:
      type: object
      fields:
        role: {}
        domain: {means: caseless}
        groupByEmail: {means: caseless}
        userByEmail: {means: caseless, ref: {to: cloudplatform.ServiceAccount, path: email}}
        specialGroup: {}
        iamMember: {}
        condition: {type: object, fields: {expression: {required: true}, title: {}, description: {}, location: {}}}
        view: {type: object, fields: {projectId: {}, datasetId: {}, tableId: {}}}
        routine:
          type: object
          fields:
            projectId: {ref: {to: bigquery.Routine, path: project}}
            datasetId: {ref: {to: bigquery.Routine, path: datasetId}}
            routineId: {ref: {to: bigquery.Routine}}
        dataset:
          type: object
          fields:
            targetTypes: {type: list, of: string, unordered: true}
            dataset: {type: object, fields: {projectId: {}, datasetId: {ref: {to: bigquery.Dataset}}}}
  deleteContentsOnDestroy: {type: boolean, local: true, gcp: {delete: deleteContents}}
discover:
  terraform: google_bigquery_dataset
  attributes: {_name: dataset_id}
  list: {call: bigquery.datasets.list, with: {projectId: $project}, items: datasets, as: {_name: datasetReference.datasetId}}
calls:
  # Below version 3, an entry with a condition is shown with another role.
  target: {projectId: $project, datasetId: $_name, accessPolicyVersion: 3}
  birth: creationTime
  create:
    call: bigquery.datasets.insert
    with: {projectId: $project, accessPolicyVersion: 3, body: {datasetReference: {projectId: $project, datasetId: $_name}}}
    into: body
    instead: &never # BigQuery refuses 0, and takes null for "never"
      body.defaultTableExpirationMs: {is: "0", send: {body.defaultTableExpirationMs: null}}
      body.defaultPartitionExpirationMs: {is: "0", send: {body.defaultPartitionExpirationMs: null}}
  read: {call: bigquery.datasets.get}
  status:
    id: "projects/${project}/datasets/${_name}"
    project: $project
    selfLink: selfLink
    creationTime: creationTime
  updates:
    settings: {call: bigquery.datasets.patch, into: body, instead: *never}
  tags: {merges: true, put: {call: bigquery.datasets.patch, with: {projectId: $project, datasetId: $_name, accessPolicyVersion: 3}, into: body}}
  delete:
    call: bigquery.datasets.delete
    with: {projectId: $project, datasetId: $_name}
    users:
      - list: bigquery.tables.list
        with: {projectId: $project, datasetId: $_name, maxResults: 10}
        onePage: true
        unless: [deleteContentsOnDestroy]
        items: tables
        what: the table
        name: tableReference.tableId
