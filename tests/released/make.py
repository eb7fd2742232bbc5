"""Write a project and a store with every job in them, as fixtures for later releases: python -m tests.released.make DIR

The seats are inboxes, and the documents are held in memory, so that the store names no path.
"""

import gzip
import json
import os
import shutil
import sys
import tempfile
from pathlib import Path

import blindread
from blindread import Text

SOURCE = "# Lid\n\nClose the lid.\n\n# Tap\n\nOpen the tap when it is cold.\n"
COMMON = {"notes_in": "en", "store": "log.sqlite"}


def reply(request):
    given = request["input"]
    match request["role"]:
        case "write":
            return {"segments": [{"id": each["id"], "text": each["text"].upper()} for each in given["segments"]]}
        case "review":
            return {
                "notes": [{"quote": given["text"].split()[-1], "kind": "suspect", "comment": "Odd."}],
                "verdict": "Fair.",
            }
        case "judge":
            rulings = [
                {"id": each["id"], "ruling": "confirmed", "reason": "So it is.", "fix": "Deckel."}
                for each in given["notes"]
            ]
            return {"rulings": rulings, "findings": []}
        case "read":
            return {"summary": "A menu.", "items": [{"name": "Tea", "price": "3"}]}
        case "stage":
            point = {"quote": "it is cold", "reading": "The tap.", "rival": "The day.", "rival_share": 0.5}
            return {"understanding": "Two steps.", "points": [point]}
        case _:
            readers = [each["reader"] for tier in given["stages"][0]["tiers"] for each in tier["reports"]]
            point = {"stage": 1, "quote": "it is cold", "readings": [{"reading": "The tap.", "readers": readers}]}
            return {"analysis": "They agree.", "points": [point]}


def finish(report):
    while report.status == "waiting":
        for request in blindread.inbox_list(store=COMMON["store"]):
            blindread.inbox_answer(request["id"], json.dumps(reply(request)), store=COMMON["store"])
        report = blindread.resume(report.run, store=COMMON["store"])
    return report


def correct(report, value, on):
    return finish(blindread.correct(report.run, value, on=on, store=COMMON["store"]))


def make_store():
    source, seats = Text(SOURCE, "a.md"), {"reviewers": ["inbox:r"], "judge": "inbox:j"}
    version = finish(blindread.write(source, to="de", writer="inbox:w", **seats, **COMMON))
    version = correct(correct(version, "dismissed", f"note:{version.notes[1].id}"), "Be polite.", "fact")
    version = correct(version, "# Deckel\n\nBitte zuklappen.", f"section:{version.sections[0].id}")
    review = finish(
        blindread.review(Text('msgid "%d eggs"\nmsgstr "Viele Eier"\n', "de.po"), lang="de", **seats, **COMMON)
    )
    reading = finish(blindread.read(Text("Tea 3", "menu.txt"), reader="inbox:m", fields="name,price", **COMMON))
    reading = correct(reading, "4", f"item:{reading.items[0]['id']}:price")
    panel = finish(blindread.panel(source, tiers={"people": "inbox:p"}, **COMMON))
    panel = correct(panel, "The tap.", f"meaning:{panel.divergences[0].id}")
    return [blindread.show(each.run, store=COMMON["store"]) for each in (version, review, reading, panel)]


def make_project():
    Path("a.md").write_text(SOURCE, encoding="utf-8")
    version = finish(blindread.write("a.md", to="de", writer="inbox:w", out="de.md", **COMMON))
    version = correct(correct(version, "Be polite.", "fact"), "Hahn", "term:tap")
    correct(version, "# Deckel\n\nBitte zuklappen.", f"section:{version.sections[0].id}")
    with Path("de.md").open("a", encoding="utf-8") as out:
        out.write("\nNur hier.\n")
    finish(blindread.write("a.md", to="de", writer="inbox:w", out="de.md", **COMMON))


def main(folder):
    os.environ["BLINDREAD_AUTHOR"] = "test"
    with tempfile.TemporaryDirectory() as store, tempfile.TemporaryDirectory() as project:
        os.chdir(project)
        make_project()
        shutil.copytree(project, folder / "project", ignore=shutil.ignore_patterns("log.sqlite*"))
        os.chdir(store)
        reports = [each.model_dump(mode="json") for each in make_store()]
        (folder / "reports.json").write_text(json.dumps(reports) + "\n", encoding="utf-8")
        (folder / "log.sqlite.gz").write_bytes(gzip.compress(Path("log.sqlite").read_bytes()))
        blindread.export_store(folder / "export.jsonl.gz", store=COMMON["store"])
        os.chdir(folder)


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())
