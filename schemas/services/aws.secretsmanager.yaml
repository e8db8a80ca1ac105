errors:
  - codes: [InvalidRequestException]
    saying: already scheduled for deletion
    is: invalid
    advice: run `aws secretsmanager restore-secret` and apply with --adopt, or choose another name
