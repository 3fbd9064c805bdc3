"""Forests, boosting and penalised regression, on the tables that the Go harness wrote."""

import importlib
from pathlib import Path

import numpy as np
from harness import main, measure
from sklearn.base import BaseEstimator, clone
from sklearn.metrics import log_loss, roc_auc_score


def read(path: Path) -> np.ndarray:
    values = np.fromfile(path)
    return values[1:].reshape(-1, int(values[0])).T


def test(peer: str, model: BaseEstimator) -> None:
    """Times every fold of every table, and reports the means over tables."""
    tables = [read(path) for path in sorted(Path().glob("*.table"))]

    def scores(table: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        x, truth, fold = table[:, :-2], table[:, -2].astype(int), table[:, -1]
        p = np.zeros(len(x))
        for held in np.unique(fold[fold >= 0]):
            fitted = clone(model).fit(x[fold != held], truth[fold != held])
            p[fold == held] = fitted.predict_proba(x[fold == held])[:, 1]
        return truth[fold >= 0], p[fold >= 0]

    def quality(results: list[tuple[np.ndarray, np.ndarray]]) -> dict[str, float]:
        return {
            "AUC": np.mean([roc_auc_score(*pair) for pair in results]),
            "log loss": np.mean([log_loss(*pair) for pair in results]),
        }

    measure(peer, lambda: [scores(table) for table in tables], quality)


def forest(tall: bool) -> None:
    from sklearn.ensemble import RandomForestClassifier

    test("scikit-learn", RandomForestClassifier(20 if tall else 500, min_samples_leaf=3, random_state=0))


def boosting(tall: bool) -> None:
    """With the defaults on a tall table, and 100 small trees, not tuned, on a wide one."""
    from sklearn.ensemble import HistGradientBoostingClassifier

    small = {"max_depth": 3, "learning_rate": 0.03, "max_features": 0.3, "max_bins": 32, "min_samples_leaf": 10}
    test("scikit-learn", HistGradientBoostingClassifier(**({} if tall else small), random_state=0))


def lightgbm(tall: bool) -> None:
    """With the settings of boosting."""
    from lightgbm import LGBMClassifier

    small = {"max_depth": 3, "learning_rate": 0.03, "colsample_bytree": 0.3, "max_bin": 32, "min_child_samples": 10}
    model = LGBMClassifier(**({} if tall else small), n_jobs=1, verbose=-1, random_state=0)
    test("LightGBM, one model, not tuned", model)


class TunedLightGBM(BaseEstimator):
    """Five models that each hold out a fifth of the rows to choose the rounds, with about our default settings."""

    def fit(self, x: np.ndarray, truth: np.ndarray) -> "TunedLightGBM":
        import lightgbm as lgb

        settings = {
            "objective": "binary",
            "learning_rate": 0.06,
            "max_depth": 3 if len(x) <= 400 else 4,
            "max_bin": 32 if len(x) <= 400 else 255,
            "min_data_in_leaf": 5 if len(x) <= 400 else 9,
            "feature_fraction": 0.2,
            "bagging_fraction": 0.5,
            "bagging_freq": 1,
            "lambda_l2": 1,
            "num_threads": 1,
            "verbose": -1,
        }
        stopping = [lgb.early_stopping(25, verbose=False)]
        self.models_ = lgb.cv(settings, lgb.Dataset(x, truth), 2000, callbacks=stopping, return_cvbooster=True)
        return self

    def predict_proba(self, x: np.ndarray) -> np.ndarray:
        p = np.mean(self.models_["cvbooster"].predict(x), axis=0)
        return np.column_stack([1 - p, p])


def tuned_lightgbm() -> None:
    importlib.import_module("lightgbm")  # so that the import is not timed

    test("LightGBM, tuned", TunedLightGBM())


class CorrelationFilter(BaseEstimator):
    """Drops each feature whose correlation with an earlier one that is kept exceeds 0.9."""

    def fit(self, x: np.ndarray, _truth: np.ndarray) -> "CorrelationFilter":
        close = np.abs(np.corrcoef(x.T)) > 0.9
        self.kept_ = np.zeros(len(close), bool)
        for feature, others in enumerate(close):
            self.kept_[feature] = not others[self.kept_].any()
        return self

    def transform(self, x: np.ndarray) -> np.ndarray:
        return x[:, self.kept_]


def penalised(share: float, strengths: np.ndarray, solver: str, *steps: BaseEstimator) -> None:
    from sklearn.linear_model import LogisticRegressionCV
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import StandardScaler

    search = LogisticRegressionCV(
        Cs=strengths, l1_ratios=[share], solver=solver, scoring="neg_log_loss", random_state=0
    )
    test("scikit-learn", make_pipeline(*steps, StandardScaler(), search))


def lasso(tall: bool) -> None:
    penalised(1, np.logspace(-4, 0, 10) if tall else np.logspace(-1.7, 0.3, 10), "liblinear")


def filtered_lasso() -> None:
    penalised(1, np.logspace(-1.7, 0.3, 10), "liblinear", CorrelationFilter())


def ridge(tall: bool) -> None:
    penalised(0, np.logspace(-5 if tall else -4, 0, 10), "lbfgs")


if __name__ == "__main__":
    main(forest, boosting, lightgbm, tuned_lightgbm, lasso, filtered_lasso, ridge)
