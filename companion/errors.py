"""The one error that users see."""


class Problem(Exception):
    """Something that the user can put right. Its message names the cause and the cure."""
