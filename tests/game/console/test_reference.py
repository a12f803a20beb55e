from game.console import reference


def test_the_reference_is_up_to_date(app):
    is_current = reference.PAGE.read_text("utf-8") == reference.page(app.session.console.registry)
    assert is_current, "run: uv run python -m game.console.reference"
