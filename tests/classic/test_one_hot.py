import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal
from sklearn import preprocessing

from ml.classic.one_hot import OneHotEncoder


def table(rng, n):
    return pd.DataFrame(
        {
            "city": rng.choice(np.array([*"京沪穗深杭蓉", np.nan], dtype=object), n),
            "size": rng.choice([0.5, 2, 10, np.nan], n),
            "day": rng.integers(12, size=n),
        }
    )


@pytest.mark.parametrize("seed", range(8))
@pytest.mark.parametrize("columns", [["city", "size", "day"], ["size"], ["day"]])
def test_it_encodes_as_scikit_learn_does(seed, columns):
    rng = np.random.default_rng(seed)
    X, new = table(rng, 9)[columns], table(rng, 40)[columns]
    ours = OneHotEncoder("ignore").fit(X)
    theirs = preprocessing.OneHotEncoder(handle_unknown="ignore").fit(X)
    assert_array_equal(ours.transform(new), theirs.transform(new).toarray())
    for got, expected in zip(ours.categories_, theirs.categories_, strict=True):
        assert pd.Series(got, dtype=object).equals(pd.Series(expected, dtype=object))


@pytest.mark.parametrize("gap", [None, np.nan, pd.NA])
def test_every_kind_of_gap_is_the_last_category(gap):
    model = OneHotEncoder().fit([["z"], [gap], ["a"]])
    encoded = model.transform([["a"], [None], [np.nan], [pd.NA]])
    assert_array_equal(encoded, np.eye(3)[[0, 2, 2, 2]])


def test_numbers_in_a_list_with_text_are_sorted_as_numbers():
    model = OneHotEncoder().fit([["a", 10], ["b", 9]])
    assert model.categories_[1].tolist() == [9, 10]


def test_long_ids_stay_apart_beside_a_column_of_floats():
    rows = [[2**60, 0.5], [2**60 + 1, 0.5]]
    for X in (rows, pd.DataFrame(rows), pd.DataFrame(rows).convert_dtypes()):
        assert_array_equal(OneHotEncoder().fit_transform(X), [[1, 0, 1], [0, 1, 1]])


@pytest.mark.parametrize(
    "column",
    [
        pd.array([2**60 + 1, None, 2**60]),
        pd.array([True, None, False]),
        pd.Categorical(["z", None, "a"]),
        pd.cut([9, np.nan, 1], 2),
        pd.to_datetime(["2020-01-02", None, "2020-01-01"]),
    ],
    ids=lambda column: str(column.dtype),
)
def test_a_column_of_any_type_is_encoded_alike_alone_and_beside_another(column):
    X = pd.DataFrame({"column": column, "flag": True})
    expected = np.eye(3)[[1, 2, 0]]
    assert_array_equal(OneHotEncoder().fit_transform(X[["column"]]), expected)
    assert_array_equal(OneHotEncoder().fit_transform(X), np.c_[expected, [1, 1, 1]])


@pytest.mark.parametrize("value", ["沪", np.nan, 1])
def test_an_unknown_category_is_named_with_its_column(value):
    model = OneHotEncoder().fit(pd.DataFrame({"city": ["京", "1"]}))
    with pytest.raises(ValueError, match=f"'city' has the unknown category {value!r}"):
        model.transform(pd.DataFrame({"city": [value]}))


def test_bad_input_is_refused():
    with pytest.raises(ValueError, match="'error' or 'ignore'"):
        OneHotEncoder("skip").fit([[1]])
    with pytest.raises(TypeError, match="all strings or all numbers"):
        OneHotEncoder().fit([[1], ["a"]])
    with pytest.raises(ValueError, match="2D array"):
        OneHotEncoder().fit(["a", "b"])
