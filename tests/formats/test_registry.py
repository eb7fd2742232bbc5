import sys

import pytest

from blindread.errors import UsageError
from blindread.formats import registry
from blindread.formats.base import File

MODULE = """
from blindread.formats.plain import Plain

class Recipe(Plain):
    name = "recipe"
    suffixes = (".recipe",)

FORMAT = Recipe()
"""


@pytest.fixture
def install(tmp_path, monkeypatch):
    def installed(entry, module=MODULE):
        (tmp_path / "recipes.py").write_text(module)
        (info := tmp_path / "recipes-1.dist-info").mkdir()
        (info / "METADATA").write_text("Name: recipes\nVersion: 1\n")
        (info / "entry_points.txt").write_text(f"[blindread.formats]\n{entry}\n")
        monkeypatch.syspath_prepend(tmp_path)
        registry._plug_ins.cache_clear()

    yield installed
    registry._plug_ins.cache_clear()
    sys.modules.pop("recipes", None)


def test_a_package_adds_a_format_with_one_entry_point(install):
    install("recipe = recipes:FORMAT")
    assert registry.get(registry.format_of("Soup.RECIPE")).read(File(b"Stir.")).format == "recipe"


@pytest.mark.parametrize(
    ("entry", "module", "cause"),
    [
        ("recipe = recipes:Recipe", MODULE, "not an instance"),
        ("soup = recipes:FORMAT", MODULE, "named 'soup'"),
        ("recipe = recipes:FORMAT", "def", "cannot be loaded"),
    ],
    ids=["class", "other-name", "syntax"],
)
def test_a_broken_plug_in_is_named(install, entry, module, cause):
    install(entry, module)
    with pytest.raises(UsageError, match=f"plug-in recipes:.*{cause}"):
        registry.format_of("soup.recipe")
