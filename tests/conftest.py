import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def games_dir(tmp_path, monkeypatch):
    """Keeps every test away from the user's own saved games, preferences and cache."""
    folder = tmp_path / "games"
    monkeypatch.setenv("KLONDIKE_DIR", str(folder))
    monkeypatch.setenv("KLONDIKE_CONFIG", str(tmp_path / "config.toml"))
    monkeypatch.setenv("KLONDIKE_CACHE", str(tmp_path / "cache"))
    return folder
