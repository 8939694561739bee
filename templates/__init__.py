"""The report's Jinja2 templates and style sheets."""
