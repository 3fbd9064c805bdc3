"""scikit-learn's forward selection by five-fold AUC, on the rows that the Go harness wrote."""

import numpy as np
from harness import main, measure
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.feature_selection import SequentialFeatureSelector
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score


def forward(classifier: str, count: int) -> None:
    table = np.loadtxt("train.csv", delimiter=",", skiprows=1)
    x, truth = table[:, :-1], table[:, -1].astype(int)
    model = LinearDiscriminantAnalysis() if classifier == "lda" else LogisticRegression(C=np.inf)
    search = SequentialFeatureSelector(model, n_features_to_select=count, scoring="roc_auc", cv=5)

    def apparent(fitted: SequentialFeatureSelector) -> dict[str, float]:
        chosen = fitted.transform(x)
        return {"apparent": roc_auc_score(truth, model.fit(chosen, truth).decision_function(chosen))}

    measure("scikit-learn", lambda: search.fit(x, truth), apparent)


if __name__ == "__main__":
    main(forward)
