"""Sphinx's settings. The whole repository is the source, so that one relative link serves the site and a git host."""

from importlib import metadata

project = "certify"
release = metadata.version("subspace-certify")

extensions = [
    "myst_nb",
    "sphinx.ext.autodoc",
    "sphinx.ext.napoleon",
    "sphinx_external_toc",
    "sphinx-mathjax-offline",
]
include_patterns = ["*.md", "docs/*.md", "docs/*.rst", "notebooks/**", "proofs/**"]
exclude_patterns = ["**/.ipynb_checkpoints", "proofs/coq/export"]
external_toc_path = "docs/contents.yml"

myst_enable_extensions = ["dollarmath"]
myst_heading_anchors = 4
nb_execution_mode = "off"  # The tests run the notebooks; the site shows their stored outputs.
nb_render_markdown_format = "myst"
highlight_language = "none"

autodoc_typehints = "description"
autodoc_typehints_description_target = "documented_params"
autodoc_member_order = "bysource"
default_role = "code"
strip_signature_backslash = True  # Keeps the underscore of `class_` and `lambda_`.
smartquotes = False  # They would turn --rank into a dash.

html_theme = "furo"
html_title = f"certify {release}"
html_show_copyright = False
html_copy_source = False
