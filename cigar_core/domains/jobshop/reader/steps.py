"""The order of the steps within each job."""

import re
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import pandas as pd

from cigar_core.domains.jobshop.reader.words import ASK, ROLE
from cigar_core.tables import values
from cigar_core.tables.table import Cells, Table


class Steps(NamedTuple):
    """The operations, by job and step. Rows with the same job and step are one operation."""

    first_row: Cells
    names: Cells
    of_row: Cells


def in_step_order(long: Table, job: Cells, machine: Cells) -> Steps:
    """Numbers are sorted, and words keep the order of the rows."""
    by_row = np.argsort(job, kind="stable")
    codes, texts = pd.factorize(long["step"]) if "step" in long.header else (job * 0, [""])
    if whole := all(text.endswith(".0") for text in texts):
        texts = [text.removesuffix(".0") for text in texts]
    keys, steps = list(map(_step_key, texts)), np.array(list(map(str, texts)), object)[codes]
    ranks = {key: rank for rank, key in enumerate(sorted(set(filter(None, keys))))}
    rank = np.array([ranks[key] if key else -1 for key in keys])[codes]
    grouped = np.count_nonzero(np.diff(machine)) == np.count_nonzero(np.bincount(machine)) - 1 > 0
    if rank.min() < 0 and grouped and np.count_nonzero(np.diff(job)) > job.max():
        long.ask(ASK["order"], job == 0)
    if not any(texts):
        places = np.arange(len(job)) - np.searchsorted(job[by_row], job[by_row])
        names = np.array([*map(str, range(places.max() + 1))], object)[places]
        return Steps(by_row, names, np.argsort(by_row))
    if not whole and all(re.fullmatch(r"\d{1,9}[.,]\d{1,5}", text) for text in texts):
        rank = _outline_ranks(long, job, steps, rank)
    if (worded := np.isin(job, job[rank < 0])).any():
        long.parsed(steps, "step", values.present)
        odd = (rank < 0) & np.isin(job, job[[step.isdigit() for step in steps]])
        long.refuse(odd, "the step {} is no number, but others are", steps)
        long.note("Steps that are not numbered follow the order of the rows.")
    place = job * (int(max(rank.max(), codes.max())) + 1) + np.where(worded, codes, rank)
    order = np.where(worded[by_row], by_row, np.argsort(place, kind="stable"))
    of_row = np.empty_like(order)
    of_row[order] = pd.factorize(place[order])[0]
    first = order[np.diff(np.maximum.accumulate(of_row[order]), prepend=-1) > 0]
    if ((np.diff(first) < 0) & (np.diff(job[first]) == 0)).any():
        long.note("Each job's steps were put in the order of their numbers, not of the rows.")
    return Steps(first, steps[first], of_row)


def _step_key(step: str) -> tuple[float, str] | None:
    """For steps such as 10, 10a and Op10, but not for words such as `Tap M8`."""
    if (number := values.plain_number(step)) is not None:
        return number, ""
    match = re.fullmatch(r"(\D*?)[-_.#:' ]*([0-9]{1,15})(\D*+)", step[:99].casefold())
    known = match and (len(match[1]) <= 2 or ROLE["step"].rank(match[1]))
    return (float(match[2]), match[3]) if match and known else None


def _outline_ranks(long: Table, job: Cells, steps: Cells, decimal: Cells) -> Cells:
    """For steps such as 1.9 and 1.10. A spreadsheet keeps the second as 1.1, which is mended."""
    by_row, typed = np.argsort(job, kind="stable"), any(re.search("[1-9]0$", s) for s in steps)
    parts = np.array([list(map(int, re.split("[.,]", step))) for step in steps])
    for above, row in pairwise(by_row):
        if job[above] == job[row] and (parts[row] * (1, 10) - parts[above]).tolist() == [0, 1]:
            parts[row, 1], steps[row] = parts[row, 1] * 10, steps[row] + "0"
    outline = parts[:, 0] * 10**6 + parts[:, 1]
    one, other = np.lexsort((outline, job)), np.lexsort((decimal, job))
    if typed or (one == by_row).all() or (one == other).all():
        return np.asarray(outline)
    as_decimals = (other == by_row).all() or long.ask(ASK["steps"], one[one != other]) == "decimal"
    return decimal if as_decimals else outline
