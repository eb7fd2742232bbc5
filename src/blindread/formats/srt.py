"""SubRip subtitles."""

import re

from blindread.errors import InputError
from blindread.formats.subtitles.cues import Cue, is_like_timing, timed
from blindread.formats.subtitles.format import SubtitleFormat
from blindread.text.document import Prose
from blindread.text.lines import LINE_END

_NUMBER = re.compile(r"[\s\ufeff]*[0-9]+\s*")


class Srt(SubtitleFormat):
    name = "srt"
    markup = re.compile(r"(</?(?:[ibus]|font)(?:\s[^<>\n]*)?>|\{(?:\\|[a-z]:)[^{}\n]*\})", re.IGNORECASE)

    def cues(self, text: str) -> list[Cue]:
        """A cue runs up to the next one's number, as players have it, even over an empty line."""
        found = list(timed(text))
        if not found and text.strip():
            raise InputError("it has no cues. Each needs a line such as 00:01:02,500 --> 00:01:04,000 above its text.")
        return [_trimmed(cue, is_last=cue is found[-1]) for cue in found]

    def spelt(self, prose: Prose) -> str:
        """SubRip has no escapes, so a line that would open a cue gets look-alike colons."""
        lines = LINE_END.split(prose.text)
        return "\n".join(line.replace(":", "∶") if is_like_timing(line) else line for line in lines)


def _trimmed(cue: Cue, *, is_last: bool) -> Cue:
    lines = [line for line in cue.lines if line.text.strip()]
    if not is_last and lines and _NUMBER.fullmatch(lines[-1].text):
        place = cue.lines.index(lines[-1])
        if place == len(cue.lines) - 1 or (place > 0 and not cue.lines[place - 1].text.strip()):
            lines.pop()
    return cue._replace(lines=lines)


FORMAT = Srt()
