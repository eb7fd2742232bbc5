"""A file of entries that is already where a version will go: what it holds, and whose work that is."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from functools import cached_property

from blindread.errors import InputError
from blindread.formats.base import Blank, File, ItemFormat
from blindread.formats.bilingual import is_in
from blindread.formats.items import Catalog, is_untranslated
from blindread.log.events import Manifest
from blindread.text import language
from blindread.text.document import Item, Prose


class Existing:
    """Each reading of its bytes is made once."""

    def __init__(self, format_: ItemFormat, file: File, lang: str | None) -> None:
        """`lang` is the language that is wanted, if the version is a translation."""
        self._format, self._lang = format_, lang
        self.file = file

    @cached_property
    def catalog(self) -> Catalog:
        return self._format.catalog(self.file) if self.file.data.strip() else Catalog(())

    @cached_property
    def items(self) -> dict[str, Item]:
        return {each.key: each for each in self.catalog.items}

    @cached_property
    def blanks(self) -> list[Blank]:
        return self._format.blanks(self.file, self._lang)

    def item_for(self, blank: Blank) -> Item | None:
        """A plain string may stand for all forms of a plural, as Rails allows."""
        whole = self.items.get(blank.plural.group) if blank.plural else None
        return self.items.get(blank.key) or (whole if whole and not (whole.source or whole.plural) else None)

    def check_language(self, source_lang: str | None) -> None:
        """A file that names another language is made into this one only if that costs it no translation."""
        is_copy_of_source = self.catalog.lang == source_lang
        if self._is_in_another_language() and any(
            each.prose.text not in ("", each.source.text) if each.source else each.prose.text and not is_copy_of_source
            for each in self.catalog.items
        ):
            declared = language.declared(self.catalog.lang)
            raise InputError(f"it holds translations into {declared}, and not {self._lang}. Name another --out.")

    def _is_in_another_language(self) -> bool:
        declared = language.declared(self.catalog.lang)
        if not (declared and self._lang) or is_in(declared, self._lang):
            return False
        return not any(each.existing for each in self.blanks)

    def has_just_the_entries_of(self, manifest: Manifest) -> bool:
        ours = _keys(manifest)
        return {key for key, item in self.items.items() if item.prose.text or key in ours} == ours

    def has_places_for(self, wanted: Iterable[Blank]) -> bool:
        return all(each.key in self.items for each in wanted) and not self._is_in_another_language()

    def is_of(self, wanted: Collection[Blank], manifest: Manifest | None) -> bool:
        """Whether all that blindread wrote in it is still wanted, and every source that it states is current."""
        stated = ((each.source, self.items[each.key].source) for each in wanted if self._lang)
        return _keys(manifest) <= {each.key for each in wanted} and all(
            own.text == source.text for source, own in stated if own
        )

    def finished_by_others(self, wanted: Mapping[str, Blank], manifest: Manifest | None) -> Iterator[tuple[str, str]]:
        """Each finished translation that blindread did not put here, with the id of its blank."""
        ours = _keys(manifest)
        found = ((id_, each, self.item_for(each)) for id_, each in wanted.items() if each.key not in ours)
        others = [(id_, blank, item) for id_, blank, item in found if item and self._lang]
        bilingual = any(item.source for _, _, item in others)
        finished = {(each.key, each.source.text) for each in self.blanks if each.existing} if bilingual else set()
        for id_, blank, item in others:
            is_finished = (blank.key, blank.source.text) in finished if item.source else bool(item.prose.text)
            if is_finished and not is_untranslated(item, blank.source):
                yield id_, writable(item).text

    def has_drafts(self, staying: Iterable[str], manifest: Manifest | None) -> bool:
        """Whether it has a translation that blindread did not write and that does not stay, such as a fuzzy one."""
        ours = _keys(manifest)
        texts = {item.prose.text for key, item in self.items.items() if item.prose.text and key not in ours}
        return bool(self._lang and texts.difference(staying))


def writable(item: Item) -> Prose:
    return item.marked or item.prose


def _keys(manifest: Manifest | None) -> set[str]:
    return {each.key for each in manifest.sections} if manifest else set()
