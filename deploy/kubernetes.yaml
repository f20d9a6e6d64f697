# Replicas on a PostgreSQL of your own. They need the secret "mullion": see docs/deployment.md.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: mullion
  labels: { app.kubernetes.io/name: mullion }
spec:
  replicas: 2
  selector:
    matchLabels: { app.kubernetes.io/name: mullion }
  strategy:
    rollingUpdate: { maxUnavailable: 0 }
  template:
    metadata:
      labels: { app.kubernetes.io/name: mullion }
    spec:
      # The service "mullion" would otherwise set MULLION_PORT to a URL.
      enableServiceLinks: false
      automountServiceAccountToken: false
      # The pause below, 20 seconds to drain, and some to spare.
      terminationGracePeriodSeconds: 35
      securityContext:
        runAsNonRoot: true
        seccompProfile: { type: RuntimeDefault }
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: { app.kubernetes.io/name: mullion }
      containers:
        - name: mullion
          # Build it from the Dockerfile, push it to your registry and name it here.
          image: registry.example.com/mullion:0.1.0
          ports:
            - { name: http, containerPort: 4141 }
          # One by one, so that a secret without the database cannot leave each pod on a SQLite file of its own.
          env:
            - name: MULLION_DB
              valueFrom:
                secretKeyRef: { name: mullion, key: db }
            - name: MULLION_ADMIN_KEY
              valueFrom:
                secretKeyRef: { name: mullion, key: admin-key }
            - name: MULLION_METRICS_KEY
              valueFrom:
                secretKeyRef: { name: mullion, key: metrics-key, optional: true }
          # It listens once the store is migrated.
          startupProbe:
            httpGet: { path: /healthz, port: http }
            periodSeconds: 2
            failureThreshold: 60
          # Not /readyz: a restart does not mend a database.
          livenessProbe:
            httpGet: { path: /healthz, port: http }
            timeoutSeconds: 5
          readinessProbe:
            httpGet: { path: /readyz, port: http }
            periodSeconds: 5
            timeoutSeconds: 3
          lifecycle:
            # After SIGTERM new requests get 503, so first let the service stop sending them here.
            preStop:
              exec: { command: [sleep, "5"] }
          resources:
            requests: { cpu: "1", memory: 1Gi }
            limits: { memory: 2Gi }
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: { drop: [ALL] }
---
apiVersion: v1
kind: Service
metadata:
  name: mullion
  labels: { app.kubernetes.io/name: mullion }
spec:
  selector: { app.kubernetes.io/name: mullion }
  ports:
    - { name: http, port: 4141, targetPort: http }
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: mullion
  labels: { app.kubernetes.io/name: mullion }
spec:
  maxUnavailable: 1
  selector:
    matchLabels: { app.kubernetes.io/name: mullion }
