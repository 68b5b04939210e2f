"""Games that are written as their rules alone, and all that Ludogen works out from those."""
