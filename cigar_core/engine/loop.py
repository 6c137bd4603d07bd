from cigar_core.engine.injection import Newcomers
from cigar_core.engine.run import Run
from cigar_core.engine.search import Search


class Source:
    """Where individuals from outside a run come from. This one has none: the plain GA."""

    def founders(self, search: Search) -> Newcomers | None:
        """Individuals that take places in the first population."""
        return None

    def inject(self, search: Search) -> int | None:
        """Inject newcomers into the search, if it is time to.

        Returns how many generations may pass before it is called again; None stands for one.
        """
        return search.remaining


def evolve(search: Search, source: Source) -> Run:
    """Run until the budget is spent or it is stopped. `breed` holds the steps of a generation."""
    search.populate(source.founders(search))
    while not search.over:
        undisturbed = source.inject(search)
        search.advance(undisturbed or 1)
    return search.finish()
