"""The results of a study as text, Markdown, LaTeX and a diagram."""
