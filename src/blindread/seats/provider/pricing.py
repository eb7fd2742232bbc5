"""What a call costs in US dollars, from the price list that ships with genai-prices. None means unknown."""

from typing import TYPE_CHECKING

from blindread.seats.base import SeatSpec
from blindread.seats.provider.catalog import PROVIDERS

if TYPE_CHECKING:
    from pydantic_ai.messages import ModelResponse


def estimate(spec: SeatSpec, input_tokens: int, output_tokens: int) -> float | None:
    if PROVIDERS[spec.kind].self_hosted:
        return _own_hardware(spec)

    from genai_prices import Usage, calc_price

    try:
        usage = Usage(input_tokens=input_tokens, output_tokens=output_tokens)
        return float(calc_price(usage, spec.model, provider_id=spec.kind).total_price)
    except (LookupError, ValueError):
        return None


def cost(spec: SeatSpec, response: "ModelResponse") -> float | None:
    if PROVIDERS[spec.kind].self_hosted:
        return _own_hardware(spec)
    if isinstance(billed := (response.provider_details or {}).get("cost"), int | float):
        return float(billed)
    if not response.usage.input_tokens:
        return None

    from genai_prices import calc_price

    try:
        return float(calc_price(response.usage, response.model_name or spec.model, provider_id=spec.kind).total_price)
    except (LookupError, ValueError):
        return None


def _own_hardware(spec: SeatSpec) -> float | None:
    """Ollama is free; a compatible server could be anyone's."""
    return 0.0 if spec.kind == "ollama" else None
