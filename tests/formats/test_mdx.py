import random

import pytest

from blindread.errors import InputError
from blindread.formats.mdx import FORMAT
from blindread.text.view import View

PAGE = """---
title: Tea {time}
---
import Pot from './pot.js'
export const SECRET = {

  a: "}",
}

# Brewing {#SECRET}

<Tabs items={[{a: "SECRET >"}]}
      onPick={() => SECRET}>
    <Tab>
        Warm the <Pot.Lid size={SECRET > 1} {...rest}>pot</Pot.Lid> for {props.minutes} or {SECRET + 1}.
        ```js
        SECRET

        SECRET
        ```
        - Wait{" "}a bit {/* SECRET's */}
    </Tab>
</Tabs>

{/*

SECRET
*/}

<>Type `<a b={c}>` or \\{this}.</>
"""


def seen(text):
    return View.of(text, FORMAT.blocks(text)).text


def written(text, reply, links=None):
    document = FORMAT.parse(text)
    splicer = FORMAT.splicer(document, links or {})
    replies = {slot: reply(slot.template.text) for slot in splicer.slots(document.blocks)}
    return "".join(splicer.splice(0, len(text), document.blocks, replies))


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_a_reader_sees_no_javascript(line_end):
    text = PAGE.replace("\n", line_end)
    assert [line.strip() for line in seen(text).split("\n") if line] == [
        *("Tea {time}", "# Brewing", "Warm the pot for {props.minutes} or {…}.", "[code]"),
        *("- Wait a bit", "Type `<a b={c}>` or {this}."),
    ]
    assert written(text, str) == text


@pytest.mark.parametrize("text", ["We\nimport tea.", "An open { brace, and 1 < 2.", "important"])
def test_prose_that_looks_like_javascript_is_read(text):
    assert seen(text) == text


@pytest.mark.parametrize(
    ("reply", "expected"),
    [
        ("⟦1⟧ <Pot> {1 + 1} \\{", "<A /> \\<Pot> \\{1 + 1} \\{"),
        ("import ⟦1⟧", "&#105;mport <A />"),
        ("a\\⟦1⟧", "a\\\\<A />"),
        ("a\n⟦1⟧\nb", "a <A /> b"),
    ],
)
def test_new_text_cannot_become_javascript(reply, expected):
    assert written("Tea <A />\ntime", lambda _: reply) == expected


def test_an_escaped_placeholder_stays_escaped():
    assert written("Hello \\{name}", str.upper) == "HELLO \\{name}"


def test_imports_are_rebased():
    assert FORMAT.splicer(FORMAT.parse(PAGE), {}).addresses() == {"./pot.js"}
    assert "from './en/pot.js'" in written(PAGE, str, {"./pot.js": "en/pot.js"})


def test_endless_open_braces_are_refused():
    with pytest.raises(InputError, match="left open"):
        FORMAT.blocks("{\n\n" * 5000)


def test_any_soup_comes_back_the_same():
    bits = [*PAGE.split(" "), *"<>{}\n\"'`", "\n> ", "\n- ", "\n    ", "\n\n"]
    chance = random.Random(1)
    for _ in range(100):
        text = "Tea" + "".join(chance.choices(bits, k=30))
        assert written(text, str) == text
