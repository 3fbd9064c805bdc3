"""ROC areas and permutation tests."""

import numpy as np
from harness import main, measure


def auc(n: int) -> None:
    from sklearn.metrics import roc_auc_score

    truth = np.repeat([0, 1], n // 2)
    score = np.random.default_rng(1).standard_normal(n) + truth
    measure("scikit-learn", lambda: roc_auc_score(truth, score), lambda area: {"auc": area}, warm=True)


def permutation(n: int, features: int, count: int) -> None:
    from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
    from sklearn.model_selection import permutation_test_score

    truth = np.repeat([0, 1], n // 2)
    x = np.random.default_rng(1).standard_normal((n, features)) + 0.3 * truth[:, None]

    def job() -> float:
        model = LinearDiscriminantAnalysis()
        return permutation_test_score(model, x, truth, cv=10, n_permutations=count, scoring="roc_auc")[2]

    measure("scikit-learn", job, lambda p: {"p": p})


if __name__ == "__main__":
    main(auc, permutation)
