"""One module for each explanation method, named after it and holding its `METHOD`."""
