import json
import logging

from blindread.cli import logs


def test_no_argument_error_or_foreign_message_is_logged(capsys):
    with logs.structured():
        try:
            raise OSError(28, "MARKER", "MARKER.md")
        except OSError:
            logging.getLogger("blindread.seats").exception("%s failed", "MARKER", extra={"run": "r", "key": "MARKER"})
            logging.getLogger("another").exception("MARKER")
    written = capsys.readouterr().err
    own, foreign = map(json.loads, written.splitlines())
    assert (own["message"], own["run"], foreign["errors"]) == ("_ failed", "r", ["OSError 28"])
    assert "MARKER" not in written
