"""SISSO (Ouyang et al., Phys. Rev. Materials 2, 083802): screen, fit subsets, and repeat."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from sabatier.arrays import Floats
from sabatier.errors import InputError
from sabatier.sisso_search.cost import Cost, check_cost, is_exhaustive
from sabatier.sisso_search.engine.fitting import Fit, Subspace
from sabatier.sisso_search.engine.parallel import single_threaded_blas
from sabatier.sisso_search.engine.pool import Pool, Recipes
from sabatier.sisso_search.engine.probes import Probes
from sabatier.sisso_search.engine.rungs import grow_pool
from sabatier.sisso_search.engine.screening import screen
from sabatier.sisso_search.engine.standardise import standardise
from sabatier.sisso_search.engine.subsets import BEAM, best_subsets, exchange_subsets
from sabatier.sisso_search.engine.tiles import Tile, cut_into_tiles
from sabatier.sisso_search.formula import Formula
from sabatier.sisso_search.inputs import Inputs, prepare_inputs
from sabatier.sisso_search.model import SissoModel, SissoResult
from sabatier.sisso_search.settings import SissoSettings

Progress = Callable[[float], None]
"""Hears the share of the work that is done, from 0 to 1."""

_EXACT = 1e-11
_SPARE_FITS = 8  # Refitted as well, in case the Gram matrix misjudged the best.


def search(
    values: Floats,
    target: Floats,
    names: Sequence[str],
    settings: SissoSettings,
    *,
    units: Sequence[str | None] | None = None,
    finite_on: Floats | None = None,
    threads: int = 1,
    progress: Progress | None = None,
) -> SissoResult:
    """The best formula for the target with each number of terms.

    `values` is rows by features. Every term is also finite on the rows of `finite_on`, which has
    the same columns. A table with nothing to fit gives no models and a note, not an error.
    """
    if threads < 1:
        raise InputError(f"A search needs at least one thread, not {threads}.")
    names = tuple(names)
    inputs = prepare_inputs(
        values, target, names, units if settings.check_units else None, finite_on
    )
    cost = check_cost(len(inputs.target), len(inputs.columns), settings)
    constant = _constant_model(inputs.target, names, settings)
    if not len(inputs.columns) or not standardise(inputs.target[None]).spread[0]:
        cause = "The target is constant" if len(inputs.columns) else "No feature varies"
        return SissoResult((), constant, notes=(*inputs.notes, f"{cause}, so there is no formula."))
    meter, notes = _Meter(cost, settings.dimensions, progress), list(inputs.notes)
    with single_threaded_blas():
        pool = grow_pool(inputs.values, inputs.exponents, inputs.further, settings)
        tiles = cut_into_tiles(pool)
        steps = list(_add_terms(pool, tiles, inputs.target, threads, meter, notes))
    meter.finish()
    subspace = tuple(_formula(pool, inputs, recipe) for step in steps[-1:] for recipe in step[0])
    ranked = [[_model(f, subspace, names) for f in fits[: settings.models]] for _, fits in steps]
    return SissoResult(
        models=tuple(models[0] for models in ranked),
        constant=constant,
        runners_up=tuple(model for models in ranked for model in models[1:]),
        subspace=subspace,
        expressions=sum(tile.size for tile in tiles),
        notes=tuple(notes),
    )


def load_kernels(settings: SissoSettings) -> None:
    """Read the compiled code that such a search runs, or compile it if this is its first use."""
    table = np.random.default_rng(0).uniform(1, 2, (8, 3))
    small = SissoSettings(rung=min(settings.rung, 1), dimensions=2, operators=settings.operators)
    search(table[:, 1:], table[:, 0], "ab", small)


@dataclass
class _Meter:
    cost: Cost
    terms: int
    progress: Progress | None
    done: float = 0.0

    def screened(self, share: float) -> None:
        self._advance(share * self.cost.screening_seconds / self.terms)

    def fitted(self, terms: int, share: float) -> None:
        # The longest subsets outnumber all the shorter ones.
        self._advance(share * self.cost.subset_seconds * (terms == self.terms))

    def finish(self) -> None:
        self._advance(self.cost.seconds)

    def _advance(self, seconds: float) -> None:
        self.done = min(1.0, self.done + seconds / self.cost.seconds)
        if self.progress:
            self.progress(self.done)


def _add_terms(
    pool: Pool, tiles: Sequence[Tile], target: Floats, threads: int, meter: _Meter, notes: list[str]
) -> Iterator[tuple[Recipes, list[Fit]]]:
    """For one term, two and so on: the subspace, and the best fits in it."""
    settings, probes = pool.settings, Probes.plain(target)
    count = max(settings.models, settings.residuals, BEAM * (settings.dimensions > 3)) + _SPARE_FITS
    recipes = np.empty((0, 3), np.int64)
    fits: list[Fit] = []
    for terms in range(1, settings.dimensions + 1):
        if terms + settings.intercept >= pool.rows:
            notes.append(f"{pool.rows} rows are too few for {_terms(terms)}.")
            return
        recipes = np.vstack(
            [recipes, screen(pool, tiles, probes, recipes, threads, meter.screened)]
        )
        subspace = Subspace(pool, recipes, target)
        if is_exhaustive(len(recipes), terms):
            advance = partial(meter.fitted, terms)
            subsets = best_subsets(subspace.problem, terms, count, threads, advance)
        else:
            shorter = np.array([fit.subset for fit in fits])
            subsets = exchange_subsets(subspace.problem, shorter, count, threads)
            notes.append(
                f"With {terms} terms there are too many subsets to try them all. No exchange of "
                "two terms improves the formula given. Lower `keep` to try every subset."
            )
        if not (fits := subspace.fit(subsets)):
            notes.append(f"There are too few independent expressions for {_terms(terms)}.")
            return
        yield recipes, fits
        if terms == settings.dimensions:
            return
        if fits[0].rmse <= _EXACT * standardise(target[None]).spread[0]:
            notes.append(f"The fit with {_terms(terms)} is exact, so no more were added.")
            return
        if settings.residuals == 1:
            probes = Probes.plain(fits[0].residual)
        else:
            leaders = fits[: settings.residuals]
            probes = Probes.partial(target, [subspace.shapes[fit.subset] for fit in leaders])


def _terms(count: int) -> str:
    return "1 term" if count == 1 else f"{count} terms"


def _formula(pool: Pool, inputs: Inputs, recipe: Recipes) -> Formula:
    """Over the caller's columns."""
    return tuple(s if isinstance(s, str) else int(inputs.columns[s]) for s in pool.formula(recipe))


def _model(fit: Fit, subspace: Sequence[Formula], names: tuple[str, ...]) -> SissoModel:
    terms, coefficients = tuple(subspace[i] for i in fit.subset), tuple(fit.coefficients.tolist())
    max_error = float(np.abs(fit.residual).max())
    return SissoModel(names, terms, coefficients, fit.intercept, fit.rmse, max_error)


def _constant_model(target: Floats, names: tuple[str, ...], settings: SissoSettings) -> SissoModel:
    level = float(target.mean()) if settings.intercept else 0.0
    errors = np.abs(target - level)
    rmse = float(np.hypot.reduce(errors) / np.sqrt(len(errors)))
    return SissoModel(names, (), (), level, rmse, float(errors.max()))
