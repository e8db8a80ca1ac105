listings:
  list_hosted_zones: "HostedZones[].Id"
