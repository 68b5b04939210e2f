"""Charts and the HTML page. Internal."""
