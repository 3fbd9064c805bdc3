"""Parameter studies and their tables."""

import numpy as np
from harness import main, measure


def summary(rows: int) -> None:
    import pandas as pd

    table = pd.DataFrame({"group": np.arange(rows) * 100 // rows, "value": np.random.default_rng(1).standard_normal(rows)})

    def job() -> tuple[pd.DataFrame, pd.Series]:
        groups = table.groupby("group")["value"]
        return groups.agg(["count", "mean", "sem", "std"]), groups.quantile([0.25, 0.5, 0.75])

    measure("pandas", job)


if __name__ == "__main__":
    main(summary)
