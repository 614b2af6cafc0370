"""The user's standing choices. The field names are the keys of settings.toml."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

FORMAT = 1
Seconds = Annotated[float, Meta(ge=0, le=3600)]


class Settings(Struct, frozen=True, rename="kebab"):
    format: int = FORMAT
    players: tuple[str, ...] = ()
    aliases: dict[str, str] = {}
    not_drinking: tuple[str, ...] = ()
    rules: str = "family"
    house_rules: tuple[str, ...] = ()
    engine: Literal["auto", "vosk", "whisper"] = "auto"
    model: str | None = None
    mic: str | None = None
    speaker: str | None = None
    voice: str | None = None
    speed: Annotated[float, Meta(ge=0.5, le=2)] = 1.0
    volume: Annotated[float, Meta(ge=0.1, le=2)] = 1.0
    talk: Literal["score", "less", "normal", "more"] = "normal"
    repeat_asks: bool = False
    nudge_after: Seconds = 20
    example_after: Seconds = 45
