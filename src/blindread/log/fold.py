"""From a run's history to its report, with no clock, database or model."""

from blindread.log.events import DocumentShown, SectionReviewed
from blindread.log.history import History
from blindread.log.merge import Said, merge
from blindread.log.report import Failure, Note, Report, ReportedDocument, Verdict, Waiting


def report(history: History) -> Report:
    order = {each.path: index for index, each in enumerate(history.plan.inputs)}
    documents = sorted(history.all(DocumentShown), key=lambda each: order.get(each.path, 0))
    sections = [(document, section.id) for document in documents for section in document.sections]
    position = {(document.path, section): index for index, (document, section) in enumerate(sections)}

    def reading_order(each: Failure | Waiting) -> tuple[int, int, str]:
        return order.get(each.path, 0), position.get((each.path, each.section or ""), 0), each.seat or ""

    return Report(
        run=history.id,
        job=history.plan.job,
        status=history.status,
        reviewers=[seat.name for seat in history.plan.reviewing.reviewers],
        notes=[note for where in sections for note in blind_notes(history, *where)],
        verdicts=[_verdict(review) for where in sections for review in _reviews(history, *where)],
        failures=sorted((Failure(**dict(each)) for each in history.failures), key=reading_order),
        waiting=sorted((Waiting(**dict(each)) for each in history.waiting), key=reading_order),
        documents=[ReportedDocument(**dict(each)) for each in documents],
    )


def blind_notes(history: History, document: DocumentShown, section: str) -> list[Note]:
    reviews = _reviews(history, document, section)
    return merge(document, section, (Said(each.reviewer, finding) for each in reviews for finding in each.findings))


def _reviews(history: History, document: DocumentShown, section: str) -> list[SectionReviewed]:
    """In the order that the reviewers were named, however their replies came in."""
    seats = history.plan.reviewing.reviewers
    found = (history.get(SectionReviewed, document.path, section, seat.name) for seat in seats)
    return [review for review in found if review and review.basis == document.basis]


def _verdict(review: SectionReviewed) -> Verdict:
    return Verdict(**dict(review), notes=len(review.findings))
