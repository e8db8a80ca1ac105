listings:
  list_secrets: "SecretList[?!DeletedDate].ARN"
