"""`python -m blindread`."""

from blindread.cli import main

raise SystemExit(main())
