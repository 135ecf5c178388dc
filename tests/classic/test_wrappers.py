"""What wraps or explains a model hands it the table as it came."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from sklearn.compose import make_column_transformer
from sklearn.frozen import FrozenEstimator
from sklearn.pipeline import make_pipeline

from ml.classic.calibration import CalibratedClassifierCV
from ml.classic.forest import permutation_importance
from ml.classic.impute import SimpleImputer
from ml.classic.inspection import partial_dependence, shapley_values
from ml.classic.linear import LinearRegression
from ml.classic.logistic import LogisticRegression
from ml.classic.one_hot import OneHotEncoder
from ml.classic.one_vs_rest import OneVsRestClassifier


def problem():
    """A table with text and gaps, the same as numbers, and a model for each."""
    rng = np.random.default_rng(0)
    city, age = rng.integers(2, size=60), rng.normal(size=60)
    y = city + age + rng.normal(size=60) > 0.5
    age[::7] = np.nan
    columns = {"city": pd.Categorical.from_codes(city, ["京", "沪"]), "age": age}
    table = pd.DataFrame(columns, index=rng.permutation(60))
    by_name, by_place = (
        make_pipeline(
            make_column_transformer((OneHotEncoder(), [a]), (SimpleImputer(), [b])),
            LogisticRegression(),
        )
        for a, b in [("city", "age"), (0, 1)]
    )
    return (by_name, table), (by_place, np.c_[city, age]), y


@pytest.mark.parametrize("wrap", [OneVsRestClassifier, CalibratedClassifierCV])
def test_a_wrapped_pipeline_gets_its_names_text_and_gaps(wrap):
    *cases, y = problem()
    assert_allclose(*(wrap(model).fit(X, y).predict_proba(X) for model, X in cases))


def test_permutation_importance_shuffles_a_column_of_text():
    *cases, y = problem()
    got, expected = (
        permutation_importance(model.fit(X, y), X, y).importances for model, X in cases
    )
    assert expected.any(axis=1).all()
    assert_allclose(got, expected)
    assert cases[0][1].equals(problem()[0][1])


TABLE = pd.DataFrame({"a": [0, 1, 2, 5], "b": [1, 0, 4, 3]})


def test_explanations_of_a_model_that_was_fitted_with_names():
    f = LinearRegression().fit(TABLE, TABLE.a + 10 * TABLE.b).predict
    assert_allclose(partial_dependence(f, TABLE, 1, [0, 1]), [2, 12])
    assert_allclose(shapley_values(f, TABLE.iloc[3], TABLE), [3, 10])
    with pytest.raises(ValueError, match="same order"):
        shapley_values(f, TABLE.iloc[3, ::-1], TABLE)


@pytest.mark.parametrize(
    "use",
    [
        lambda model, X, y: CalibratedClassifierCV(FrozenEstimator(model)).fit(X, y),
        permutation_importance,
        lambda model, X, y: partial_dependence(model.decision_function, X, 0, [0]),
        lambda model, X, y: shapley_values(model.decision_function, X.iloc[0], X),
    ],
)
def test_columns_in_another_order_than_the_model_knows_are_refused(use):
    y = [0, 0, 1, 1]
    with pytest.raises(ValueError, match="same order"):
        use(LogisticRegression().fit(TABLE, y), TABLE[["b", "a"]], y)
