"""What is explained."""

from pydantic import Field

from sabatier.settings import Settings


class ExplainSettings(Settings):
    splits: int | None = Field(None, ge=1, le=1000)
    """Explain the models of at most this many splits. Unset: of all that were trained."""
    pairs: bool = True
    """Whether to look for pairs of components that help or hurt together."""
