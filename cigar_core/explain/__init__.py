"""Why a solution works: a run's cluster tree, its schemas, and hypotheses drawn from them."""
