"""Job shops as a kind of plan."""

from cigar_core.domains.jobshop.changes import schedule_changes
from cigar_core.domains.jobshop.charts import key_figures, late_views, machines_view
from cigar_core.domains.jobshop.downloads import machines_zip, schedule_xlsx
from cigar_core.domains.jobshop.examples import examples, small_shop, templates
from cigar_core.domains.jobshop.forms import shop_options, what_ifs
from cigar_core.domains.jobshop.reader.layouts import LAYOUTS
from cigar_core.domains.jobshop.reader.text_formats import read_jobshop_text
from cigar_core.domains.jobshop.schedule import Schedule
from cigar_core.domains.jobshop.schedule_chart import before_and_after, periods, schedule_chart
from cigar_core.domains.jobshop.search.planner import ShopPlanner
from cigar_core.domains.jobshop.shop import Shop
from cigar_core.domains.jobshop.summary import shop_summary
from cigar_core.planning.downloads import COMMON_FILES, Download
from cigar_core.planning.kind import Kind
from cigar_core.tables.layouts import Formats

JOB_SHOP = Kind(
    subject="jobs on machines",
    about="A job shop has one row for each operation, with its job, machine and duration. "
    "Due dates, alternative machines, changeovers, downtime and shifts are optional.",
    problem=Shop,
    plan=Schedule,
    formats=Formats(
        "a job shop needs job, machine and duration",
        LAYOUTS,
        texts=[read_jobshop_text],
        text_names=["OR-Library", "Taillard", "flexible job-shop"],
    ),
    planner=lambda shop, threads: ShopPlanner(shop),
    chart=schedule_chart,
    changes=schedule_changes,
    summary=shop_summary,
    warm_up=(small_shop, 5_000),
    steady_planner=ShopPlanner,
    movable="operations",
    views={"Machines": machines_view},
    first_views=late_views,
    figures=key_figures,
    periods=periods,
    options=shop_options,
    what_ifs=what_ifs,
    before_and_after=before_and_after,
    files=COMMON_FILES
    | {
        ".xlsx": Download("Excel", schedule_xlsx),
        ".zip": Download("CSV for each machine", machines_zip),
    },
    templates=templates,
    examples=examples,
)
