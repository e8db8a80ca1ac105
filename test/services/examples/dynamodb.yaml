listings:
  list_tables: TableNames
