"""What runs in a tagging process. It lies apart from `jobs`, so that it loads no table library."""
