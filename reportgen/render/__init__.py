"""A record to HTML, PDF, Markdown and figures."""
