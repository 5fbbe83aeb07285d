"""`init`: setting a repository up, and finding what it already remembers."""
