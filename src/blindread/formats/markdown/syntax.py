"""Patterns that several parts of the parser share.

Each gives up at the next opener of its own kind, so a text full of unclosed openers is still read in linear time.
"""

from markdown_it.common.html_re import attr_name, close_tag, open_tag

SHORTCODE = r"(?:\{\{[<%](?:(?!\{\{|[>%]\}\})[\s\S])*+[>%]\}\}|\{%(?:(?!\{%|%\})[\s\S])*+%\})"
"""Hugo's `{{< … >}}` and `{{% … %}}`, and Liquid's `{% … %}`."""

# Templates and JSX put things into attributes that CommonMark does not allow there.
_TEMPLATED_TAG = rf"""<[A-Za-z][\w.-]*+\s++{attr_name}=(?:"[^"]*+"|'[^']*+'|[^<>"'])*+>"""
TAG = f"(?:{open_tag}|{close_tag}|{_TEMPLATED_TAG})"

LINE_END = r"(?:\r\n|\r(?!\n)|\n)"
