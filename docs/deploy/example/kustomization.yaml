# Copy this, and name your image and your log.
# ../../how-to/run-a-fleet.md describes the Secret.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: refold
resources:
  - ../base
images:
  - name: refold
    newName: registry.example.com/refold
    newTag: 0.1.0
configMapGenerator:
  - name: refold
    literals:
      - REFOLD_LOG=kafka://kafka.example.com:9093/infra
