"""The providers that a seat can name. One that speaks chat completions needs only a row here."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

from blindread.seats.base import Seat

Api = Literal["anthropic", "chat", "google", "ollama", "openai", "openrouter"]


@dataclass(frozen=True, slots=True)
class Provider:
    api: Api
    key_vars: tuple[str, ...]
    """The variables that may hold the key. The first that is set wins, as with `url_vars`."""
    url_vars: tuple[str, ...] = ()
    default_url: str | None = None
    self_hosted: bool = False
    """It may need no key, has no price list, and may cut a long prompt short without a word."""
    concurrency: int = Seat.concurrency


PROVIDERS: Mapping[str, Provider] = {
    "anthropic": Provider("anthropic", ("ANTHROPIC_API_KEY",), ("ANTHROPIC_BASE_URL",), "https://api.anthropic.com"),
    "compatible": Provider("chat", ("BLINDREAD_COMPATIBLE_API_KEY",), self_hosted=True),
    "deepseek": Provider("chat", ("DEEPSEEK_API_KEY",), ("DEEPSEEK_BASE_URL",), "https://api.deepseek.com"),
    "google": Provider(
        "google",
        ("GOOGLE_API_KEY", "GEMINI_API_KEY"),
        ("GOOGLE_GEMINI_BASE_URL",),
        "https://generativelanguage.googleapis.com",
    ),
    "ollama": Provider(
        "ollama",
        ("OLLAMA_API_KEY",),
        ("OLLAMA_BASE_URL", "OLLAMA_HOST"),
        "http://127.0.0.1:11434",
        self_hosted=True,
        concurrency=2,  # Ollama queues what it cannot run, and the wait would count against each call's time-out.
    ),
    "openai": Provider("openai", ("OPENAI_API_KEY",), ("OPENAI_BASE_URL",), "https://api.openai.com/v1"),
    "openrouter": Provider(
        "openrouter", ("OPENROUTER_API_KEY",), ("OPENROUTER_BASE_URL",), "https://openrouter.ai/api/v1"
    ),
}
