# Cloud SQL for PostgreSQL on a private address, with a database and a user.
apiVersion: sql.gcp.upbound.io/v1beta2
kind: DatabaseInstance
metadata: {name: shop}
spec:
  forProvider:
    region: europe-north1
    databaseVersion: POSTGRES_16
    deletionProtection: false # in production, leave it on
    settings:
      edition: ENTERPRISE
      tier: db-custom-2-7680
      availabilityType: REGIONAL
      backupConfiguration: {enabled: true}
      ipConfiguration:
        ipv4Enabled: false
        privateNetworkRef: {name: shop}
  writeConnectionSecretToRef: {name: shop-database, namespace: default}
---
apiVersion: sql.gcp.upbound.io/v1beta1
kind: Database
metadata: {name: shop}
spec:
  forProvider:
    instanceRef: {name: shop}
---
apiVersion: v1
kind: Secret
metadata: {name: shop-database-password, namespace: default}
stringData: {password: replace-this-password}
---
apiVersion: sql.gcp.upbound.io/v1beta2
kind: User
metadata: {name: shop}
spec:
  forProvider:
    instanceRef: {name: shop}
    passwordSecretRef: {name: shop-database-password, namespace: default, key: password}
