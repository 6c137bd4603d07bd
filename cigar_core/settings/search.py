"""The settings that every experiment has. Each domain extends them with its own."""

import math
from typing import Annotated, Any, Self

from pydantic import field_validator, model_validator

from cigar_core.settings.arguments import checked
from cigar_core.settings.controls import Validated, initialise, setting
from cigar_core.settings.methods import METHODS
from cigar_core.settings.own_methods import method_labels

MAX_EVALUATIONS_PER_REPEAT = 200_000_000
MAX_INJECTIONS_PER_REPEAT = 5_000_000
MAX_RUNS = 1_000_000
RECORDED = "recorded"
"""The stream of a list of problems."""

PopulationSize = Annotated[
    int,
    setting("Population", "How many candidate solutions compete at a time.", "search", (4, 2000)),
]
Generations = Annotated[
    int,
    setting(
        "Generations",
        "Rounds of breeding for each problem. More rounds find better answers and take longer.",
        "search",
        (1, 5000),
    ),
]
Crossover = Annotated[
    float,
    setting(
        "Crossover rate",
        "The chance that two parents are mixed, rather than copied.",
        "search",
        (0, 1),
    ),
]
Mutation = Annotated[
    float,
    setting(
        "Mutation rate",
        "The chance of a random change: for each bit or number, or, in schedules and tours, of "
        "one swap in each solution.",
        "search",
        (0, 1),
    ),
]
InjectEvery = Annotated[
    int | None,
    setting(
        "Generations between injections",
        "How often memory is consulted. Empty means log2 of the population, rounded up.",
        "memory",
        (1, 5000),
    ),
]
StartAtBase = Annotated[
    bool,
    setting(
        "Begin with the unchanged problem",
        "Make the first problem the very one that the others are variations of.",
        "research",
    ),
]


def split_methods(typed: str) -> list[str]:
    """Names with commas or spaces between them. Case matters only in those of own methods."""
    names = typed.replace(",", " ").split()
    return [name.lower() if name.lower() in METHODS else name for name in names]


class SearchSettings(Validated):
    """How one problem is searched, and how memory is used."""

    seed: Annotated[
        int,
        setting(
            "Random seed",
            "The same seed gives exactly the same results. Change it for a fresh draw.",
            "search",
            (0, 2**32 - 1),
        ),
    ] = 0
    population: PopulationSize = 50
    generations: Generations = 50
    evaluations: Annotated[
        int | None,
        setting(
            "Tries per problem",
            "How many solutions each method may score on one problem, remembered ones included. "
            "Empty means population × (generations + 1); a number here replaces Generations.",
            "search",
            (4, 10_000_000),
        ),
    ] = None
    crossover: Crossover = 0.95
    mutation: Mutation = 0.05
    inject_percent: Annotated[
        float,
        setting(
            "Injection share (%)",
            "How much of the population is replaced by remembered solutions each time.",
            "memory",
            (0, 90),
        ),
    ] = 10.0
    inject_every: InjectEvery = None
    strategy: Annotated[
        str,
        setting(
            "Which memories to inject",
            "Prefer stored solutions that resemble the current best, or that differ from the "
            "current worst; either by a weighted lottery or strictly.",
            "research",
            choices={
                "probably-closest": "Close to the best, by lottery",
                "closest": "Closest to the best",
                "probably-farthest": "Far from the worst, by lottery",
                "farthest": "Farthest from the worst",
            },
        ),
    ] = "probably-closest"
    replace: Annotated[
        str,
        setting(
            "Who makes room",
            "The members that injected solutions replace. The best one always stays.",
            "research",
            choices={"worst": "The worst members", "random": "Random members"},
        ),
    ] = "worst"
    stage: Annotated[
        str,
        setting(
            "Stage of the seeds",
            "For CIGAR by problem: take rough solutions from early in the old runs, polished "
            "ones from late, or a mix.",
            "research",
            choices={"mix": "A mix", "early": "Early", "middle": "Middle", "late": "Late"},
        ),
    ] = "mix"
    working_set: Annotated[
        int,
        setting(
            "Solutions kept at hand",
            "For Adaptive CIGAR: how many earlier answers it draws on. The others stay stored.",
            "research",
            (1, 200),
        ),
    ] = 24
    hypothesis_timing: Annotated[
        str,
        setting(
            "When to inject hypotheses",
            "For the method Hypotheses: twice in a run, as in the thesis, or all along.",
            "research",
            choices={"twice": "Twice in a run", "continuous": "Continuously"},
        ),
    ] = "twice"
    hypothesis_source: Annotated[
        str,
        setting(
            "Where hypotheses come from",
            "For the method Hypotheses: the most promising group of solutions so far, or a strong "
            "one that has died out.",
            "research",
            choices={"promising": "The most promising group", "lost": "A lost group"},
        ),
    ] = "promising"

    @property
    def budget(self) -> int:
        return self.evaluations or self.population * (self.generations + 1)

    @property
    def injection_size(self) -> int:
        if not self.inject_percent:
            return 0
        share = int(self.population * self.inject_percent / 100 + 0.5)
        return min(max(share, 1), self.population - 1)

    @property
    def injection_interval(self) -> int:
        return self.inject_every or math.ceil(math.log2(self.population))

    @model_validator(mode="after")
    def _budget_covers_a_population(self) -> Self:
        if self.budget < self.population:
            raise ValueError(
                f"Tries per problem (evaluations) must be at least the population, "
                f"{self.population}; got {self.budget}."
            )
        return self


class Settings(SearchSettings):
    """An experiment: methods × repeats × a stream of problems."""

    domain: Annotated[str, setting("Kind of problem", "What is being solved.", "hidden")]
    problems: Annotated[
        int,
        setting(
            "Problems in a row",
            "How many problems are solved one after another. Memory grows with each.",
            "basic",
            (1, 5000),
        ),
    ] = 50
    repeats: Annotated[
        int,
        setting(
            "Repeats",
            "How often the whole experiment is run again with new luck. More repeats make the "
            "verdict surer; it needs at least 6, or 7 with three methods.",
            "basic",
            (1, 1000),
        ),
    ] = 10
    stream: Annotated[
        str,
        setting(
            "How the problems relate",
            "Variations of one problem, strangers with nothing in common, or three families of "
            "variations in random order.",
            "problem",
            choices={"similar": "Similar", "unrelated": "Unrelated", "mixed": "Three families"},
        ),
    ] = "similar"
    start_at_base: StartAtBase = False
    methods: Annotated[
        tuple[str, ...],
        setting(
            "Methods",
            "What to compare. All meet the same problems with the same number of tries. "
            + " ".join(f"**{method.label}**: {method.help}" for method in METHODS.values()),
            "research",
            choices=method_labels,
        ),
    ] = ("ga", "cigar")
    baseline: Annotated[
        str | None,
        setting(
            "Baseline",
            "The method that the others are measured against. It is run even if it is not among "
            "the methods. Automatic means the plain GA, or else the first method or its control.",
            "research",
            choices=method_labels,
        ),
    ] = None
    continues: Annotated[
        str | None,
        setting(
            "Continues",
            "The id of a finished experiment whose memory this one starts with.",
            "hidden",
        ),
    ] = None

    @checked
    def __init__(self, /, **settings: Any) -> None:
        initialise(self, settings)

    @property
    def cost(self) -> int:
        """Evaluations in the whole experiment."""
        return self.budget * self.problems * self.repeats * len(self.methods)

    @property
    def recorded(self) -> bool:
        """Whether every repeat meets the same list of problems."""
        return self.stream == RECORDED

    @field_validator("methods", mode="before")
    @classmethod
    def _split_methods(cls, methods: Any) -> Any:
        if isinstance(methods, str):
            methods = split_methods(methods)
        if not isinstance(methods, list | tuple):
            raise ValueError("not in an order")
        return tuple(dict.fromkeys(map(str, methods)))

    @field_validator("baseline", mode="before")
    @classmethod
    def _spell_baseline(cls, baseline: Any) -> Any:
        return " ".join(split_methods(baseline)) or None if isinstance(baseline, str) else baseline

    @model_validator(mode="after")
    def _fits_in_memory(self) -> Self:
        evaluations = self.budget * self.problems
        injected = evaluations * self.injection_size // (self.population * self.injection_interval)
        runs = self.problems * self.repeats * len(self.methods)
        for amount, limit, what in (
            (evaluations, MAX_EVALUATIONS_PER_REPEAT, "problems × tries per problem"),
            (injected, MAX_INJECTIONS_PER_REPEAT, "The solutions injected in one repeat"),
            (runs, MAX_RUNS, "problems × repeats × methods"),
        ):
            if amount > limit:
                raise ValueError(f"{what} must be at most {limit:,}; got {amount:,}.")
        return self
