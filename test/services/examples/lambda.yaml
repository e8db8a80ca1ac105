listings:
  list_functions: "Functions[].FunctionArn"
