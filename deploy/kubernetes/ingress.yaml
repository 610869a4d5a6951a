# HTTPS, with the certificate in the Secret `rollkeeper-tls`. Put your own name in place of the example.
# Any controller will do, if it passes WebSockets, event streams and bodies of 8 MiB.
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: rollkeeper
spec:
  # The cluster's default class is used. If `kubectl get ingressclass` marks none, add `ingressClassName`.
  tls:
    - hosts: [dice.example.org]
      secretName: rollkeeper-tls
  rules:
    - host: dice.example.org
      http:
        paths:
          - path: /
            pathType: Prefix
            backend:
              service: {name: rollkeeper, port: {name: http}}
