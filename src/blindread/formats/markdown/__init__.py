"""Markdown: CommonMark with GitHub's extensions, front matter and the template tags of site generators."""

from blindread.formats.markdown.blocks import parse

__all__ = ["parse"]
