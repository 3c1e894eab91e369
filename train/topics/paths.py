"""Where training reads and writes."""

import os
from pathlib import Path

TRAIN = Path(__file__).resolve().parents[1]
ROOT = TRAIN.parent
CATALOG = TRAIN / "catalog"
# Teacher outputs and other results that are slow to compute and safe to delete.
WORK = TRAIN / "work"
DATASETS = Path(os.environ.get("SITELENS_DATASETS", ROOT.parent / "shared" / "datasets"))
