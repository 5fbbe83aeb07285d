import pytest

from support.repo import Repo
from waypost.operations.search import SearchRequest, search
from waypost.operations.why import WhyRequest, why
from waypost.values.pin import parse_place


class Past(Repo):
    def edit(self, path, old, new, message):
        self.replace(path, old, new)
        return self.commit(message)

    def history(self, place, buffer=None, cancel=None):
        return why(self.open(), WhyRequest(parse_place(place), buffer), cancel).history

    def search(self, query, **options):
        return search(self.open(), SearchRequest(query, **options)).history

    def found(self, query):
        return [past.commit for past in self.search(query).commits]

    def set(self, key, value):
        self.open().settings.write(key, value, personal=True)

    def like(self, root):
        return Past(root)

    def subjects(self, place, **options):
        return [past.subject for past in self.history(place, **options).commits]


@pytest.fixture
def shop(shop):
    """The shop, where a second commit explains line 4 of `src/pay.py`."""
    shop = Past(shop.root)
    shop.fix = shop.edit(
        "src/pay.py",
        "range(3)",
        "range(7)",
        "Retry seven times (#41)\n\nThe gateway drops six calls in a row when it fails over.\n\n"
        "Fixes #40\nSigned-off-by: Tester <tester@example.com>",
    )
    return shop
