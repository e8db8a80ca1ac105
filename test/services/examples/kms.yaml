listings:
  list_aliases: "Aliases[].AliasArn"
  list_keys: "Keys[].KeyId"
