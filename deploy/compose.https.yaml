# HTTPS for a name that points at this host. Caddy gets and renews the certificate.
# Name this file and DOMAIN in .env, as env.example shows, so that no command can leave it out.
services:
  rollkeeper:
    environment:
      ROLLKEEPER_PUBLIC_URL: https://${DOMAIN:?Set DOMAIN to this host's public name}
      # Docker's own networks. From outside only Caddy can be reached, and it replaces X-Forwarded-For.
      ROLLKEEPER_TRUSTED_PROXIES: 10.0.0.0/8,172.16.0.0/12,192.168.0.0/16,fd00::/8

  discord:
    environment:
      ROLLKEEPER_PUBLIC_URL: https://${DOMAIN}

  caddy:
    image: caddy:2
    environment:
      DOMAIN: ${DOMAIN}
    ports:
      - 80:80
      - 443:443
    volumes:
      - ./Caddyfile:/etc/caddy/Caddyfile:ro
      - certificates:/data
    depends_on: [rollkeeper]
    restart: unless-stopped

networks:
  default:
    # Without it Docker relays IPv6 visitors from one address of its own, and they share one rate limit.
    enable_ipv6: true

volumes:
  certificates:
