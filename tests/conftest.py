from hypothesis import settings

settings.register_profile("crossgrid", derandomize=True, deadline=None, database=None)
settings.load_profile("crossgrid")
