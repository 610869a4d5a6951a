# The service. It needs the Secret `rollkeeper-keys`, and an image of your own: see docs/hosts/operations.md.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: rollkeeper
spec:
  replicas: 3
  strategy:
    rollingUpdate: {maxSurge: 1, maxUnavailable: 0}
  selector:
    matchLabels: {app: rollkeeper}
  template:
    metadata:
      labels: {app: rollkeeper}
      annotations:
        prometheus.io/scrape: "true"
        prometheus.io/port: "8021"
    spec:
      # The Service below would otherwise set ROLLKEEPER_PORT to a URL.
      enableServiceLinks: false
      automountServiceAccountToken: false
      # The drain's delay, 15 seconds for what is in flight, and some to spare.
      terminationGracePeriodSeconds: 30
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        runAsGroup: 10001
        seccompProfile: {type: RuntimeDefault}
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: {app: rollkeeper}
      containers:
        - name: rollkeeper
          image: registry.example.org/rollkeeper:1.2.0
          ports:
            - {name: http, containerPort: 8020}
            - {name: metrics, containerPort: 8021}
          env:
            - name: ROLLKEEPER_SECRET
              valueFrom:
                secretKeyRef: {name: rollkeeper-keys, key: ROLLKEEPER_SECRET}
            - name: ROLLKEEPER_SIGNING_KEYS
              valueFrom:
                secretKeyRef: {name: rollkeeper-keys, key: ROLLKEEPER_SIGNING_KEYS}
            - {name: ROLLKEEPER_REDIS_URL, value: "redis://rollkeeper-redis:6379"}
            - {name: ROLLKEEPER_PUBLIC_URL, value: "https://dice.example.org"}
            # Narrow this to the addresses of your ingress controller.
            - {name: ROLLKEEPER_TRUSTED_PROXIES, value: 10.0.0.0/8}
            # No Service has this port, so no Ingress can make it public.
            - {name: ROLLKEEPER_METRICS_PORT, value: "8021"}
            - {name: ROLLKEEPER_DRAIN_DELAY, value: "5"}
          startupProbe:
            httpGet: {path: /healthz, port: http}
            periodSeconds: 2
            failureThreshold: 30
          livenessProbe:
            httpGet: {path: /healthz, port: http}
            periodSeconds: 10
            timeoutSeconds: 5
          readinessProbe:
            httpGet: {path: /readyz, port: http}
            periodSeconds: 2
            timeoutSeconds: 3
            failureThreshold: 2
          resources:
            requests: {cpu: 500m, memory: 384Mi}
            limits: {cpu: "2", memory: 1Gi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: scratch, mountPath: /tmp}
      volumes:
        - name: scratch
          emptyDir: {}
---
apiVersion: v1
kind: Service
metadata:
  name: rollkeeper
spec:
  selector: {app: rollkeeper}
  ports:
    - {name: http, port: 80, targetPort: http}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: rollkeeper
spec:
  maxUnavailable: 1
  selector:
    matchLabels: {app: rollkeeper}
