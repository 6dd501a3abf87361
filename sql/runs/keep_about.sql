-- The one row describes the kept run, in JSON.
CREATE TABLE about AS SELECT {{ about }} AS about
