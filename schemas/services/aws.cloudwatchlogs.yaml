calls:
  api: logs
  camelCase: true
