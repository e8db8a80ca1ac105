permissions:
  - {calls: [storage.buckets.insert], for: [enableObjectRetention], also: [storage.buckets.enableObjectRetention]}
  - {calls: [storage.buckets.get], for: [ipFilter], also: [storage.buckets.getIpFilter]}
  - {calls: [storage.buckets.patch], for: [ipFilter], also: [storage.buckets.setIpFilter]}
  - calls: [storage.buckets.patch]
    for: [publicAccessPrevention, uniformBucketLevelAccess]
    also: [storage.buckets.getIamPolicy, storage.buckets.setIamPolicy]
  # A bucket is emptied only with forceDestroy.
  - {calls: [storage.objects.delete], for: [forceDestroy], is: [storage.objects.delete]}
  - {calls: [storage.objects.delete], kinds: [Bucket], is: []}
  # An upload over an object deletes the old one.
  - {calls: [storage.objects.insert], also: [storage.objects.delete]}
  - {calls: [storage.objects.insert, storage.objects.patch], for: [retention], also: [storage.objects.setRetention, storage.objects.overrideUnlockedRetention]}
  - {calls: [storage.objects.insert], for: [contexts], also: [storage.objects.createContext]}
