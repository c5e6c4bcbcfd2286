"""The base of every group of settings."""

from pydantic import BaseModel, ConfigDict

DEFAULT_SEED = 567  # Semnani et al.'s, so that the default splits are theirs.


class Settings(BaseModel):
    """Frozen, and strict about names: a misspelt key is an error."""

    model_config = ConfigDict(extra="forbid", frozen=True, use_attribute_docstrings=True)
