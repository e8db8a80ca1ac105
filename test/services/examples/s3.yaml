listings:
  list_buckets: "Buckets[].Name"
