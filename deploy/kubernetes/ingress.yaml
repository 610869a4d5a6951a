# HTTPS, with the certificate in the Secret `rollkeeper-tls`. Put your own name in place of the example.
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: rollkeeper
spec:
  tls:
    - hosts: [dice.example.org]
      secretName: rollkeeper-tls
  rules:
    - host: dice.example.org
      http:
        paths:
          - path: /metrics
            pathType: Prefix
            backend:
              service: {name: rollkeeper-nowhere, port: {number: 80}}
          - path: /
            pathType: Prefix
            backend:
              service: {name: rollkeeper, port: {name: http}}
---
# It selects no pod. An Ingress has no other way to keep one path from the public.
apiVersion: v1
kind: Service
metadata:
  name: rollkeeper-nowhere
spec:
  ports:
    - port: 80
