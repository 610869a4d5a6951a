"""How a server is set up: flags first, then `ROLLKEEPER_*` variables, then these defaults."""

import os
import re
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import (
    AfterValidator,
    BeforeValidator,
    ByteSize,
    Field,
    IPvAnyNetwork,
    SecretStr,
    StringConstraints,
    ValidationError,
)
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict

from rollkeeper.base.refusal import Code, Refusal
from rollkeeper.store.private import DEFAULT_MEMORY


def _listed(value: object) -> object:
    return value.replace(",", " ").split() if isinstance(value, str) else value


def _origin(typed: str) -> str:
    """As a browser sends it, which is not always as its address bar shows it."""
    origin = re.sub(r"^(http://.*):80$|^(https://.*):443$", r"\1\2", typed.lower().removesuffix("/"))
    if not re.fullmatch(r"\*|[a-z][a-z0-9+.-]*://([a-z0-9._-]+|\[[0-9a-f:]+\])(:[0-9]{1,5})?", origin):
        raise ValueError(f"{typed!r} is no origin. Give one such as https://example.org, or *")
    return origin


def _default_data_dir() -> Path:
    return Path(os.environ.get("XDG_DATA_HOME") or Path.home() / ".local" / "share") / "rollkeeper"


WebAddress = Annotated[str, StringConstraints(strip_whitespace=True, pattern=r"^https?://[\w.:/~%-]+$")]
Origin = Annotated[str, AfterValidator(_origin)]


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="ROLLKEEPER_", env_ignore_empty=True, frozen=True)

    host: str = "127.0.0.1"
    port: Annotated[int, Field(ge=0, le=65535)] = 8020
    metrics_port: Annotated[int, Field(ge=1, le=65535)] | None = None
    data_dir: Path = Field(default_factory=_default_data_dir)
    # For the daily backup of the private Redis.
    backup_dir: Path | None = None
    redis_url: SecretStr | None = None
    # Of the private Redis.
    redis_memory: Annotated[ByteSize, Field(ge=8 << 20)] = ByteSize(DEFAULT_MEMORY)
    wait_replicas: Annotated[int, Field(ge=0, le=16)] = 0

    secret: SecretStr | None = None
    signing_keys: SecretStr | None = None

    public_url: WebAddress | None = None
    cors_origins: Annotated[tuple[Origin, ...], NoDecode, BeforeValidator(_listed)] = ()
    # A reader that takes nothing for this long is dropped.
    stalled_seconds: Annotated[float, Field(gt=0)] = 30
    require_client_key: bool = False
    rate_limit: bool = True
    trusted_proxies: Annotated[tuple[IPvAnyNetwork, ...], NoDecode, BeforeValidator(_listed)] = ()
    # Those that webhooks may reach besides the public internet, and over plain HTTP too.
    webhook_networks: Annotated[tuple[IPvAnyNetwork, ...], NoDecode, BeforeValidator(_listed)] = ()

    # Whose tables this server will witness: nobody's, those sent with one of its client keys, or anyone's.
    witness: Annotated[Literal["off", "keys", "open"], BeforeValidator(str.lower)] = "off"

    log_level: Annotated[Literal["debug", "info", "warning", "error"], BeforeValidator(str.lower)] = "info"
    drain_delay: Annotated[float, Field(ge=0, le=300)] = 0

    @property
    def backup_folder(self) -> Path:
        return self.backup_dir or self.data_dir / "backups"


def load_settings(**flags: Any) -> Settings:
    """A flag that is None was not given."""
    try:
        return Settings(**{name: value for name, value in flags.items() if value is not None})
    except ValidationError as invalid:
        error = invalid.errors()[0]
        message = f"The setting ROLLKEEPER_{str(error['loc'][0]).upper()} is wrong: {error['msg']}."
        raise Refusal(Code.MISCONFIGURED, message) from None
