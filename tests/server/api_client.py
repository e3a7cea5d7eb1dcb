"""The API in the test's own process, and small snapshots to send it."""

import base64

from cellcite.addin.server.app import create_app
from cellcite.addin.server.options import Options

SALES = [["Region", "Q1", "Q2"], ["North", 10, 20], ["South", 30, 45], ["West", 5, 7]]


def snapshot(rows=SALES, name="Sales", **more):
    return {"format": 1, "name": name, "rows": {str(at): row for at, row in enumerate(rows, 1)}, **more}


def upload(path):
    return {"name": path.name, "data": base64.b64encode(path.read_bytes()).decode()}


class Api:
    def __init__(self, **options):
        self.options = Options(**options)
        self.client = create_app(self.options).test_client()
        self.headers = {"Authorization": f"Bearer {self.options.token}"}

    def get(self, route):
        return self.client.get(f"/api/{route}", headers=self.headers)

    def post(self, route, headers=None, **body):
        return self.client.post(f"/api/{route}", json=body, headers=self.headers | (headers or {}))

    def run(self, plan, *sheets, **body):
        return self.post("run", sheets=list(sheets or [snapshot()]), plan=plan, **body).json
