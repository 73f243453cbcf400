"""A running `hotlens view`, to ask over HTTP."""

import base64
import contextlib
import gzip
import http.client
import json
import re
import subprocess
from urllib.parse import urlencode, urlsplit


class Served:
    def __init__(self, address, process):
        self.process = process
        self.port = urlsplit(address).port
        self.root = urlsplit(address).path

    def request(self, path, method="GET", **options):
        """Returns the response, with its text as `text`."""
        with contextlib.closing(http.client.HTTPConnection("127.0.0.1", self.port, 60)) as link:
            link.request(method, path, **options)
            response = link.getresponse()
            response.text = response.read().decode()
        return response

    def get(self, route, **parameters):
        return self.request(f"{self.root}api/{route}?{urlencode(parameters, doseq=True)}")

    def ask(self, route, **parameters):
        response = self.get(route, **parameters)
        assert response.status == 200, response.text
        return json.loads(response.text)


@contextlib.contextmanager
def serve(work, *arguments, env=None):
    """Unless the test gives it a display, there is none to open a browser on."""
    plain = {key: value for key, value in work.environment.items() if "DISPLAY" not in key}
    command = [work.program, "view", *arguments]

    with subprocess.Popen(
        command, cwd=work.path, env=plain | (env or {}), stdout=subprocess.PIPE, text=True
    ) as process:
        try:
            yield Served(process.stdout.readline().strip(), process)
        finally:
            process.kill()


def saved_answers(page):
    """The text of all that an HTML export holds."""
    packed = re.search(r'id="answers"[^>]*>([^<]*)', page).group(1)
    return gzip.decompress(base64.b64decode(packed)).decode()
