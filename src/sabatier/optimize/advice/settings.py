"""Settings of the next batch."""

from pydantic import Field, field_validator

from sabatier.optimize.strategy import AUTO, check_strategy
from sabatier.settings import Settings

MAX_BATCH = 384


class SuggestSettings(Settings):
    n: int = Field(8, ge=1, le=MAX_BATCH)
    """How many experiments to suggest."""
    strategy: str = AUTO
    """`auto`, `random` or `SELECTOR:SURROGATE:ACQUISITION`, as in a replay."""

    _known_strategy = field_validator("strategy")(check_strategy)
