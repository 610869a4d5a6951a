import pytest
from playwright.sync_api import Error

pytestmark = pytest.mark.browser


@pytest.mark.parametrize(
    "path", ["/", "/new", "/t/any", "/e/any", "/r/any", "/graphql", "/static/pages/shell.html"]
)
def test_every_page_forbids_inline_code_and_sends_no_referrer(api, path):
    headers = api.http.get(path, headers={"Accept": "text/html"}).raise_for_status().headers
    policy = headers["content-security-policy"]
    assert policy.startswith("default-src 'none'; script-src 'self'; style-src 'self';")
    assert "unsafe" not in policy
    assert headers["referrer-policy"] == "no-referrer"


def test_markup_cannot_be_made_from_a_string_and_trying_would_fail_any_of_these_tests(page, complaints):
    page.goto("/")
    with page.context.expect_event("console"), pytest.raises(Error, match="TrustedHTML"):
        page.evaluate("document.body.innerHTML = '<b>'")
    assert "TrustedHTML" in complaints.pop()


def test_a_query_in_the_address_is_still_answered_as_json(api):
    answer = api.http.get("/graphql?query={__typename}", headers={"Accept": "text/html, */*"})
    assert answer.json() == {"data": {"__typename": "Query"}}
