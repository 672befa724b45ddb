"""The web app: accounts, projects, pages and jobs, around the `scoring` library."""
