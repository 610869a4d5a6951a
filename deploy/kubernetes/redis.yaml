# One Redis that syncs every write to a volume. To outlive that volume, use one with replicas in its place.
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: rollkeeper-redis
spec:
  serviceName: rollkeeper-redis
  replicas: 1
  selector:
    matchLabels: {app: rollkeeper-redis}
  template:
    metadata:
      labels: {app: rollkeeper-redis}
    spec:
      automountServiceAccountToken: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 999
        runAsGroup: 999
        fsGroup: 999
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: redis
          # Built from deploy/redis/Dockerfile. The stock image would refuse to start after a torn write.
          image: registry.example.org/rollkeeper-redis:1.2.0
          args: [
            redis-server, --appendonly, "yes", --appendfsync, always, --aof-load-truncated, "no", --save, "",
            --maxmemory, 2gb, --maxmemory-policy, noeviction,
          ]
          ports:
            - {name: redis, containerPort: 6379}
          # Redis does not listen until its files have been read through.
          startupProbe:
            tcpSocket: {port: redis}
            periodSeconds: 2
            failureThreshold: 300
          livenessProbe:
            tcpSocket: {port: redis}
            periodSeconds: 20
          readinessProbe:
            exec:
              command: [sh, -c, redis-cli ping | grep -q PONG]
            periodSeconds: 2
          resources:
            # Twice maxmemory, for the fork that rewrites the append-only file.
            requests: {cpu: 500m, memory: 4Gi}
            limits: {cpu: "2", memory: 4Gi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: ledgers, mountPath: /data}
  volumeClaimTemplates:
    - metadata:
        name: ledgers
      spec:
        accessModes: [ReadWriteOnce]
        resources:
          requests: {storage: 10Gi}
---
apiVersion: v1
kind: Service
metadata:
  name: rollkeeper-redis
spec:
  selector: {app: rollkeeper-redis}
  ports:
    - {name: redis, port: 6379, targetPort: redis}
---
# Redis has no password, so only the service may reach it. The cluster's network must enforce this.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: rollkeeper-redis
spec:
  podSelector:
    matchLabels: {app: rollkeeper-redis}
  policyTypes: [Ingress]
  ingress:
    - from:
        - podSelector:
            matchLabels: {app: rollkeeper}
      ports:
        - port: 6379
