"""The web server: the page, the JSON API, and Datamuse's API."""
