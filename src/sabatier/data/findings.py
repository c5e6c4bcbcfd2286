"""What reading a table has to tell its owner, gathered so that all of it is said at once."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from sabatier.errors import InputError

_MOST_LISTED = 200
_LONGEST_QUOTE = 60


@dataclass
class Findings:
    notes: list[str] = field(default_factory=list)
    """Choices that were made."""
    doubts: list[str] = field(default_factory=list)
    """Cells that could not be used, where the rest of the table can."""
    faults: list[str] = field(default_factory=list)
    """Cells that must be corrected first."""

    def finish(self) -> tuple[str, ...]:
        """Everything worth saying, unless there are faults: then they are raised together."""
        if self.faults:
            lines = [f"- {line}" for line in dict.fromkeys(self.faults)]
            if len(lines) > _MOST_LISTED:
                lines[_MOST_LISTED:] = [f"- and {len(lines) - _MOST_LISTED:,} more."]
            if self.doubts:
                lines += ["Also:", *(f"- {line}" for line in dict.fromkeys(self.doubts))]
            raise InputError("\n".join(["Correct these cells and run it again:", *lines]))
        return tuple(dict.fromkeys(self.doubts + self.notes))


def quoted(text: str) -> str:
    return f"'{text}'" if len(text) <= _LONGEST_QUOTE else f"'{text[:_LONGEST_QUOTE]}…'"


def listed(items: Iterable[str], most: int = _MOST_LISTED) -> str:
    shown = list(items)
    more = f" and {len(shown) - most:,} more" if len(shown) > most else ""
    return ", ".join(shown[:most]) + more


def rows_text(rows: Iterable[int]) -> str:
    """`row 4`, or `rows 4, 5, 9-14`."""
    numbers = sorted({int(row) for row in rows})
    runs: list[list[int]] = []
    for number in numbers:
        if runs and number == runs[-1][-1] + 1:
            runs[-1].append(number)
        else:
            runs.append([number])
    return ("row " if len(numbers) == 1 else "rows ") + listed(map(_run_text, runs))


def _run_text(run: Sequence[int]) -> str:
    return f"{run[0]}-{run[-1]}" if len(run) > 5 else ", ".join(map(str, run))
