"""What the tests need to install the kind of plan in `bin_packing`, and two weeks of it."""

import os
from pathlib import Path

import pandas as pd

_PATH = str(Path(__file__).with_name("bin_packing")), os.environ.get("PYTHONPATH")
INSTALLED = {"PYTHONPATH": os.pathsep.join(filter(None, _PATH))}

# First fit takes the light items first and needs 9 bins, but the items pair up to fill 6.
WEIGHTS = [*range(35, 41), *range(65, 59, -1)]
WEEK_1 = pd.DataFrame({"Parcel": [f"Box {at}" for at in range(12)], "kg": WEIGHTS})
WEEK_2 = WEEK_1.replace({"Parcel": {"Box 0": "Bag", "Box 6": "Crate"}})


def assert_packed(plan, week):
    assert plan["item"].tolist() == week["Parcel"].tolist()
    assert plan.groupby("bin")["weight"].sum().tolist() == [100] * 6
