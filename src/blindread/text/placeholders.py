"""What a program fills in later, in running text."""

import re

PLACEHOLDER = re.compile(r"[%$]?\{[A-Za-z_\d][\w.]*\}|%(?:\d+\$|\(\w+\))?[sd@](?![A-Za-z])", re.ASCII)
