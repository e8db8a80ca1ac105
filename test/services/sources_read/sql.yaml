magic-modules: [sql.Database, sql.DatabaseInstance, sql.User]
