from dataclasses import asdict

import numpy as np
import pandas as pd
import pytest

from validann_nb.data.datasets import DATASETS, dataset

SHAPES = {
    "iris": (150, 5),
    "penguins": (344, 8),
    "concrete": (1030, 9),
    "bradypus": (1116, 15),
    "ar9": (1000, 16),
    "curve": (60, 2),
    **dict.fromkeys(["circles", "xor", "spiral"], (300, 3)),
}


@pytest.mark.parametrize("name", DATASETS)
def test_each_set_has_its_shape_response_and_credit(name):
    frame = dataset(name)
    assert frame.shape == SHAPES[name]
    assert frame.attrs == asdict(DATASETS[name])
    assert frame[frame.attrs["response"]].notna().all()


def test_iris_has_fishers_values_in_the_two_rows_often_miscopied():
    iris = dataset("iris")
    assert iris.iloc[34].tolist() == [4.9, 3.1, 1.5, 0.2, "setosa"]
    assert iris.iloc[37].tolist() == [4.9, 3.6, 1.4, 0.1, "setosa"]


def test_penguins_keep_their_gaps():
    gaps = dataset("penguins").isna().sum()
    assert (gaps["body_mass_g"], gaps["sex"]) == (2, 11)


def test_bradypus_ecoregion_is_categorical():
    sloths = dataset("bradypus")
    assert isinstance(sloths["ecoreg"].dtype, pd.CategoricalDtype)
    assert sloths["presence"].value_counts().to_dict() == {0: 1000, 1: 116}


def test_ar9_is_in_time_order_and_follows_its_equation():
    frame = dataset("ar9")
    np.testing.assert_array_equal(frame["x_t-15"].iloc[15:], frame["x_t"].iloc[:-15])
    noise = frame["x_t"] - frame[["x_t-1", "x_t-4", "x_t-9"]] @ [0.3, -0.6, -0.5]
    assert noise.std() == pytest.approx(1, abs=0.07)
    assert abs(noise.autocorr()) < 0.1
    pd.testing.assert_frame_equal(frame, dataset("ar9"), check_exact=True)


def test_changing_a_frame_does_not_change_the_next():
    frame = dataset("iris")
    frame.iloc[0, 0] = -1
    assert dataset("iris").iloc[0, 0] == 5.1


def test_unknown_name_lists_the_names():
    with pytest.raises(ValueError, match="iris, penguins, concrete, bradypus, ar9"):
        dataset("irises")
