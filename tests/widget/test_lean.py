import ipywidgets as widgets

import validann_nb as vn
from validann_nb.widget import lean


def test_a_lab_leaves_a_page_few_widgets_to_fetch():
    made = []
    widgets.Widget.on_widget_constructed(made.append)
    try:
        vn.Lab("curve")
    finally:
        widgets.Widget.on_widget_constructed(None)
    assert 200 < len(made) < 400


def test_hiding_a_widget_leaves_those_that_share_its_layout():
    hidden, other = lean.Text(), lean.Box()
    assert hidden.layout is other.layout
    lean.set_visible(hidden, False)
    assert (hidden.layout.display, other.layout.display) == ("none", None)
    lean.set_visible(hidden, True)
    assert hidden.layout.display is None


def test_a_closed_layout_is_not_handed_out():
    lean.Text().layout.close()
    assert lean.Text().layout.comm is not None
