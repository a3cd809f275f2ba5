"""The Lab as a web page."""

import json
import sys
from pathlib import Path

import psutil
import pytest
from driving import Server, field, heading, offline_page, press, wait_for_charts
from playwright.sync_api import expect
from samples import curve

from validann_nb.cli import main
from validann_nb.serving import token_for


@pytest.mark.parametrize("host", ["127.0.0.1", "localhost", "::1", "0.0.0.0", "", "lab.example"])
def test_a_token_is_needed_beyond_this_machine(host):
    assert (len(token_for(host, None)) >= 16) == (host not in ("127.0.0.1", "localhost", "::1"))


def test_a_bad_file_or_limit_is_refused_before_serving(capsys):
    assert main(["serve", "absent.csv"]) == main(["serve", "--visitors", "0"]) == 2
    assert "--visitors must be" in capsys.readouterr().err


def test_visitors_get_the_teachers_table_and_nothing_of_each_other(browser, tmp_path):
    curve(50).to_csv("trial.csv", index=False)
    curve(40).to_csv("private.csv", index=False)
    curve(30_000).to_csv("large.csv", index=False)
    first, second, third = (offline_page(browser) for _ in range(3))
    with Server("serve", tmp_path, "trial.csv", "--visitors=2", "--upload-mb=1") as server:
        first.goto(server.address)
        expect(first.locator(".vn-lab")).to_have_count(0)
        assert "login" in first.url
        for page in (first, second):
            page.goto(f"{server.address}/?token={server.token}")
            expect(field(page, "Data")).to_contain_text("trial.csv")
        assert third.goto(f"{server.address}/?token={server.token}").status == 503
        kernels = psutil.Process(server.process.pid).children()
        transports = [json.loads(Path(k.cmdline()[-1]).read_text())["transport"] for k in kernels]
        assert transports == ["ipc" if sys.platform == "linux" else "tcp"] * 2
        first.locator(".vn-upload input").first.set_input_files("private.csv")
        field(second, "Data").select_option("trial.csv")
        for page, rows in ((first, 40), (second, 50)):
            press(page, "Fit")
            expect(heading(page)).to_contain_text(f"fitted to {rows} rows")
            assert len(wait_for_charts(page)) == 2
        expect(field(second, "Data")).not_to_contain_text("private")
        expect(second.get_by_text("Stored fits")).to_have_count(0)
        with second.expect_download():
            press(second, "Download report")
        assert second.request.get(f"{server.address}/voila/files/offer.pickle").status == 403
        second.locator(".vn-upload input").first.set_input_files("large.csv")
        expect(second.get_by_role("alert")).to_contain_text("over the limit of 1 MB")
    for page in (first, second, third):
        page.context.close()
