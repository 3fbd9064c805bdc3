"""Feature selection in scikit-learn."""

import numpy as np
from harness import main, measure
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.feature_selection import SequentialFeatureSelector


def forward(count: int) -> None:
    """By five-fold AUC, on the rows that the Go harness wrote."""
    table = np.loadtxt("train.csv", delimiter=",", skiprows=1)
    x, truth = table[:, :-1], table[:, -1].astype(int)
    search = SequentialFeatureSelector(
        LinearDiscriminantAnalysis(), n_features_to_select=count, scoring="roc_auc", cv=5
    )
    measure("scikit-learn", lambda: search.fit(x, truth))


if __name__ == "__main__":
    main(forward)
