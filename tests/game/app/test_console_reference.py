from game.app import console_reference as reference


def test_the_reference_is_up_to_date(app):
    is_current = reference.PAGE.read_text("utf-8") == reference.page(app.session.console.registry)
    assert is_current, "run: uv run python -m game.app.console_reference"
