"""A webhook's id, secret and address all rest on the server's secret, so Redis and backups give none away."""

import hmac
from base64 import b64encode, urlsafe_b64encode

import httpx
from cryptography.fernet import Fernet

from rollkeeper.store.webhooks import Webhook


class Credentials:
    def __init__(self, server_secret: bytes) -> None:
        self._secret = server_secret
        self._cipher = Fernet(urlsafe_b64encode(self._derived("addresses")))

    def id_for(self, followed: str, url: httpx.URL) -> str:
        """The same for the same address, so that adding it again adds nothing."""
        return self._derived(f"id {followed} {url}")[:6].hex()

    def encrypted(self, text: httpx.URL | str) -> str:
        return self._cipher.encrypt(str(text).encode()).decode()

    def decrypted(self, text: str) -> str:
        return self._cipher.decrypt(text).decode()

    def address_of(self, webhook: Webhook) -> httpx.URL:
        return httpx.URL(self.decrypted(webhook.address))

    def secret_of(self, webhook: Webhook) -> str:
        return f"whsec_{b64encode(self._key_of(webhook)).decode()}"

    def headers(self, webhook: Webhook, message_id: str, now: int, body: bytes) -> dict[str, str]:
        """As Standard Webhooks has them."""
        timestamp = str(now // 1000)
        signature = hmac.digest(self._key_of(webhook), f"{message_id}.{timestamp}.".encode() + body, "sha256")
        return {
            "webhook-id": message_id,
            "webhook-timestamp": timestamp,
            "webhook-signature": f"v1,{b64encode(signature).decode()}",
        }

    def _key_of(self, webhook: Webhook) -> bytes:
        return self._derived(f"secret {webhook.nonce}")

    def _derived(self, subject: str) -> bytes:
        return hmac.digest(self._secret, f"rollkeeper/1 webhook {subject}".encode(), "sha256")
