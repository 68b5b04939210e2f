"""The job `tournament`: a round robin, with ratings."""
