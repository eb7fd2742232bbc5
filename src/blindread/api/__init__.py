"""The library behind every front door. Users reach these names through the `blindread` package.

Each job has a coroutine, `aname`, and a plain function, `name`.
"""
