magic-modules: [servicenetworking.Connection]
