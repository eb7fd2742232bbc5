import pytest

import blindread
from tests.fakes import put


@pytest.fixture
def write(server):
    """Translates `a.md`, first putting `text` there if it is given, into `de.md`."""

    def run(text=None, **options):
        if text is not None:
            put("a.md", text)
        server.received.clear()
        task = {} if options.keys() & {"rewrite", "summarize"} else {"to": "de"}
        return blindread.write("a.md", **{"writer": server.seat(), "out": "de.md", "lang": "en"} | task | options)

    return run
