"""YAML catalogues, with or without the language as their root key."""

from blindread.formats.base import File
from blindread.formats.keyed import kinds, messages, yaml_syntax
from blindread.formats.keyed.format import KeyedFormat
from blindread.formats.keyed.messages import Sheet
from blindread.formats.keyed.tree import Text


class Yaml(KeyedFormat):
    name = "yaml"

    def sheet(self, raw: str, file: File) -> Sheet:
        kinds.check_name(file.name)
        root = yaml_syntax.parse(raw)
        kinds.check_content(root)
        return messages.sheet(root, file.lang)

    def quote(self, text: str, like: Text, raw: str) -> str:
        return yaml_syntax.quote(text, like, raw)


FORMAT = Yaml()
