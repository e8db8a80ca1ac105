rds.Instance:
  differences:
    backup_retention_period: >-
      Where the manifest leaves it out, refold keeps RDS's default of one day. The provider turns
      backups off.
