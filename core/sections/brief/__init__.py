"""For someone who must decide: what to do, what that is worth, how sure that is, a picture and one caution."""
