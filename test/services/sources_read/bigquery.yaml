magic-modules:
  - bigquery.Dataset
