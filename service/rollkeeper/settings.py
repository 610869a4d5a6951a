"""How a server is set up: flags first, then `ROLLKEEPER_*` variables, then these defaults."""

import os
from pathlib import Path
from typing import Annotated, Any

from pydantic import BeforeValidator, Field, SecretStr, StringConstraints, ValidationError
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict

from rollkeeper.refusal import Code, Refusal


def _listed(value: object) -> object:
    return value.replace(",", " ").split() if isinstance(value, str) else value


def _default_data_dir() -> Path:
    return Path(os.environ.get("XDG_DATA_HOME") or Path.home() / ".local" / "share") / "rollkeeper"


WebAddress = Annotated[str, StringConstraints(strip_whitespace=True, pattern=r"^https?://[\w.:/~%-]+$")]


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="ROLLKEEPER_", env_ignore_empty=True, frozen=True)

    host: str = "127.0.0.1"
    port: Annotated[int, Field(ge=0, le=65535)] = 8020
    data_dir: Path = Field(default_factory=_default_data_dir)
    redis_url: SecretStr | None = None
    wait_replicas: Annotated[int, Field(ge=0, le=16)] = 0

    secret: SecretStr | None = None
    signing_keys: SecretStr | None = None

    public_url: WebAddress | None = None
    cors_origins: Annotated[tuple[str, ...], NoDecode, BeforeValidator(_listed)] = ()
    require_client_key: bool = False
    rate_limit: bool = True


def load_settings(**flags: Any) -> Settings:
    """A flag that is None was not given."""
    try:
        return Settings(**{name: value for name, value in flags.items() if value is not None})
    except ValidationError as invalid:
        error = invalid.errors()[0]
        message = f"The setting ROLLKEEPER_{str(error['loc'][0]).upper()} is wrong: {error['msg']}."
        raise Refusal(Code.MISCONFIGURED, message) from None
