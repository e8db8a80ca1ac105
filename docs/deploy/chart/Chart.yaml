apiVersion: v2
name: refold
description: refold's workers, their composition functions, and the bridge to kubectl
version: 0.2.0
appVersion: 0.2.0
kubeVersion: ">=1.29.0-0" # for sidecars
