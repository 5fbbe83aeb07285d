"""A record's text as HTML, for the editor's pages and the site. The text stays text.

Each syntax is parsed into markdown-it's tokens, and `document` makes HTML of those alone. So no
markup can bring HTML of its own, load anything, or link to more than the web and the project.
"""
