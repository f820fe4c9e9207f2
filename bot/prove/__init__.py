"""`testworth prove`: the one part that runs a repository's code. Nothing of the App may import it."""
