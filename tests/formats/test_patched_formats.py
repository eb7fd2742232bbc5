"""What PO, XLIFF and Android files all promise."""

import random
from contextlib import suppress

import pytest

from blindread.errors import InputError
from blindread.formats import registry
from blindread.formats.base import File
from blindread.text.document import Prose

DECLARATION = '<?xml version="1.0" encoding="UTF-8"?>\n'
SAMPLES = {
    "po": 'msgid ""\nmsgstr "Content-Type: text/plain; charset=UTF-8\\nLanguage: de\\n"\n\n'
    '#, fuzzy\nmsgid "a"\nmsgstr "Tür"\n\nmsgid "b"\nmsgid_plural "c"\nmsgstr[0] "d"\nmsgstr[1] ""\n"e"\n',
    "xliff": f'{DECLARATION}<xliff version="1.2"><file target-language="de"><body>\n'
    ' <trans-unit id="a"><source>a</source><target state="new">Tür <x id="1"/></target></trans-unit>\n'
    ' <trans-unit id="a"><source>b</source><target><![CDATA[c]]></target></trans-unit>\n'
    ' <trans-unit id="b">\n  <source>b</source>\n </trans-unit>\n</body></file></xliff>\n',
    "android": f'{DECLARATION}<resources>\n <string name="a">"Tür"</string>\n'
    ' <string name="b"><![CDATA[c]]></string>\n <plurals name="c">\n'
    '  <item quantity="other">\n <b>d</b>\n </item>\n  <item quantity="one">e</item>\n </plurals>\n</resources>\n',
}
NASTY = [*"\"'\\<&>@?%\n\r\t 😀ü\u00a0\u2028", "  ", "]]>", "&amp;", r"\n", r"\u0041", "<!--", "word"]
pytestmark = pytest.mark.parametrize("name", SAMPLES)


def prose(name: str, data: bytes) -> dict[str, Prose]:
    return {item.key: item.prose for item in registry.get(name).catalog(File(data)).items}


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_file_keeps_the_way_that_it_was_saved(name, newline, encoding):
    data = SAMPLES[name].replace("UTF-8", encoding.removesuffix("-sig")).replace("\n", newline).encode(encoding)
    texts, format_ = prose(name, data), registry.get(name)
    assert texts == prose(name, SAMPLES[name].encode())
    assert format_.write(File(data), None, texts) == data
    written = format_.write(File(data), "pl", {each.key: Prose("ü\nb") for each in format_.blanks(File(data), "pl")})
    assert written[:4] == data[:4]
    assert not {"\r", "\n"} & set(written.decode(encoding).replace(newline, ""))


def test_a_file_becomes_utf8_if_it_must(name):
    data = SAMPLES[name].replace("UTF-8", "ISO-8859-1").encode("latin-1")
    change = {list(prose(name, data))[-1]: Prose("문")}
    written = registry.get(name).write(File(data), None, change)
    assert b"UTF-8" in written
    assert prose(name, written) == prose(name, data) | change


@pytest.mark.parametrize("lang", [None, "de", "ko", "ar"])
def test_what_is_written_is_read_back(name, lang):
    chance, format_, file = random.Random(1), registry.get(name), File(SAMPLES[name].encode())
    keys = [blank.key for blank in format_.blanks(file, lang)] if lang else prose(name, file.data)
    for _ in range(30):
        texts = {key: Prose("".join(chance.choices(NASTY, k=chance.randint(1, 6)))) for key in keys}
        assert prose(name, format_.write(file, lang, texts)) == texts


def test_damage_raises_only_input_errors(name):
    chance, format_, data = random.Random(2), registry.get(name), SAMPLES[name].encode()
    for _ in range(300):
        at, source = chance.randrange(len(data)), chance.randrange(len(data))
        file = File(data[:at] + data[source : source + chance.randrange(4)] + data[at + chance.randrange(4) :])
        with suppress(InputError):
            format_.read(file)
            format_.write(file, "pl", {blank.key: blank.source for blank in format_.blanks(file, "pl")})
