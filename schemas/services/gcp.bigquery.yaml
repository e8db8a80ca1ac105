errors:
  - {codes: ["*"], calls: ["*.delete"], saying: is still in use, is: invalid, advice: "delete its tables, or set deleteContentsOnDestroy: true"}
  # An account that the access list names may be too new to be seen.
  - {codes: ["*"], saying: IAM setPolicy failed, is: not yet, advice: "if this lasts, check the addresses under access"}

permissions:
  - {calls: [bigquery.datasets.get], for: [access], also: [bigquery.datasets.getIamPolicy]}
  - {calls: [bigquery.datasets.patch], for: [access], also: [bigquery.datasets.setIamPolicy]}
  - {calls: [bigquery.datasets.insert, bigquery.datasets.patch], for: [resourceTags], also: [bigquery.datasets.createTagBinding, bigquery.datasets.deleteTagBinding]}
  - {calls: [bigquery.datasets.delete], for: [deleteContentsOnDestroy], also: [bigquery.tables.delete]}
