"""What each verb does with the solutions that walkers find."""
