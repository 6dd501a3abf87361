-- Keeps one table of a run that could not be published.
CREATE TABLE {{ table }} AS
{{ rows }}
