"""Many questions at once: the file that lists them, and the workers that answer them."""
