"""The mathematics of `/forecast calc`: sums that belong to no question and store nothing."""
