-- For this session alone. No work table has an index, and compiling a statement takes longer than running it.
SET standard_conforming_strings = on;
SET client_encoding = 'UTF8';
SET DateStyle = ISO;
SET extra_float_digits = 1;
SET default_statistics_target = 10;
SET enable_nestloop = off;
SET jit = off
