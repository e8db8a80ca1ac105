listings:
  list_streams: "StreamNames"
