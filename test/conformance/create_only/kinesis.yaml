Stream: {names: {_name: Name}}
