-- Nothing to switch: here the views look the current runs up themselves.
SELECT 1
