"""SQL over stored runs: the views, the saved questions and their runner. Internal."""
