"""What every plugin that asks a model shares: prompts, replies, and the checks on them."""
