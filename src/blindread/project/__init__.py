"""The files that blindread keeps in a project, for a team to share through git."""
