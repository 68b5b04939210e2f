"""The job `train`: training a net, round by round."""
