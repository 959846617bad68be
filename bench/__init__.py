"""Speed targets, as ratios measured in one run. `make bench` runs them."""
