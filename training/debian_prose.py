"""Extract clean prose from unpacked Debian manuals, as OUT/LANG/MANUAL.PAGE.txt, for `--prose`.

apt-get download debian-handbook gnome-user-docs installation-guide-amd64
for package in *.deb; do dpkg -x "$package" root; done
python -m training.debian_prose root prose
"""

import argparse
import html
import re
from collections.abc import Iterator
from pathlib import Path

import py3langid

MANUALS = {
    "gnome": "usr/share/help/{locale}/gnome-help/*.page",
    "handbook": "usr/share/doc/debian-handbook/html/{locale}/*.html",
    "install": "usr/share/doc/installation-guide-amd64/{locale}/*.html",
}
LOCALES = {
    "de": ("de", "de-DE"),
    "en": ("C", "en", "en-US"),
    "es": ("es", "es-ES"),
    "fr": ("fr", "fr-FR"),
    "it": ("it", "it-IT"),
    "ja": ("ja", "ja-JP"),
    "ko": ("ko", "ko-KR"),
    "pt": ("pt", "pt_BR", "pt-BR"),
    "ru": ("ru", "ru-RU"),
    "zh": ("zh_CN", "zh-CN"),
}
FEWEST_BYTES = 120

_PARAGRAPH = re.compile(r'<p>(.*?)</p>|<div class="para">(.*?)</?div', re.DOTALL)
_CODE = re.compile(r"<(code|cmd|file|sys|input|output)\b[^>]*>(.*?)</\1>", re.DOTALL)
_TAG = re.compile(r"<[^>]*>")


def paragraphs(page: str, language: str) -> Iterator[str]:
    """The page's paragraphs, without those that its translators left in English."""
    for match in _PARAGRAPH.finditer(page):
        text = " ".join(html.unescape(_TAG.sub("", _CODE.sub(r"`\2`", match[1] or match[2] or ""))).split())
        if len(text.encode()) >= FEWEST_BYTES and py3langid.classify(text)[0] == language:
            yield text


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("root", type=Path, help="where the packages were unpacked")
    parser.add_argument("out", type=Path)
    args = parser.parse_args()
    for language, locales in LOCALES.items():
        (args.out / language).mkdir(parents=True, exist_ok=True)
        for manual, pattern in MANUALS.items():
            for page in (page for locale in locales for page in args.root.glob(pattern.format(locale=locale))):
                if text := "\n\n".join(paragraphs(page.read_text("utf-8"), language)):
                    (args.out / language / f"{manual}.{page.stem}.txt").write_text(text, "utf-8")


if __name__ == "__main__":
    main()
