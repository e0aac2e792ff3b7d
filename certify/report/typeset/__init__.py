"""The blocks that a page is made of, and their writers: plain text, Markdown and LaTeX."""
