{#
Tests on a 2×2 table: `both` of `total` baskets are among the `left` and among the `right` ones.
Arguments are SQL expressions. Probabilities are natural logarithms, as most would underflow.
#}

{# A cheap condition that every table with ln p <= `limit` meets: chi-square is at least about -ln p. #}
{% macro may_pass(both, left, right, total, limit) -%}
{% set excess = "%s * %s - %s * %s" | format(d.as_double(both), total, d.as_double(left), right) | sql %}
({{ excess }}) * abs({{ excess }}) * {{ total | sql }}
        > greatest(-{{ limit | sql }} - 2, 0) * {{ left | sql }} * {{ right | sql }} * ({{ total | sql }} - {{ left | sql }}) * ({{ total | sql }} - {{ right | sql }})
{%- endmacro %}

{# The hypergeometric probability of exactly k. #}
{% macro term(k, left, right, total) -%}
{% set k, left, right, total = k | sql, left | sql, right | sql, total | sql %}
{% set of = d.log_factorial %}
{{ of(left) }} + {{ of(right) }} + {{ of(total ~ " - " ~ left) }} + {{ of(total ~ " - " ~ right) }} - {{ of(total) }}
        - {{ of(k) }} - {{ of(left ~ " - " ~ k) }} - {{ of(right ~ " - " ~ k) }} - {{ of("%s - %s - %s + %s" % (total, left, right, k)) }}
{%- endmacro %}

{# Terms further than this from the mean are too small for a double to add. #}
{% macro reach(left, right, total) -%}
{% set left, right, total = left | sql, right | sql, total | sql %}
CAST(20 + ceil(9 * sqrt({{ d.ratio(left, total) }} * {{ right }} * (1 - {{ d.ratio(left, total) }}) * (1 - {{ d.ratio(right, total) }}))) AS BIGINT)
{%- endmacro %}

{# The probability of k + 1 over that of k. It falls as k grows, and is below 1 from the mean on. #}
{% macro next_term(k, left, right, total) -%}
{% set k, left, right, total = k | sql, left | sql, right | sql, total | sql %}
{{ d.as_double(left ~ " - " ~ k) }} * ({{ right }} - {{ k }}) / ({{ k }} + 1) / ({{ total }} - {{ left }} - {{ right }} + {{ k }} + 1)
{%- endmacro %}

{#
What the `terms` after k add to `term(k)`, by Horner's rule on the ratios of neighbours. Together they are Fisher's
exact test, one-sided. k must not lie more than `reach` below the mean.
#}
{% macro tail(k, terms, left, right, total) -%}
{% set k, left, right, total = k | sql, left | sql, right | sql, total | sql %}
ln({{ d.nested_sum(k, "least(%s, %s, %s + %s) - 1" % (left, right, k, terms), next_term("j", left, right, total)) }})
{%- endmacro %}

{# `tail` is at most this geometric series. k must lie above the mean. #}
{% macro tail_bound(k, left, right, total) -%}
ln(1 / (1 - {{ next_term(k, left, right, total) }}))
{%- endmacro %}

{# The count of `both` at which a table with these margins has this odds ratio, which must be above 0. #}
{% macro fitted(left, right, total, odds) -%}
{% set left, right, total, odds = left | sql, right | sql, total | sql, odds | sql %}
{% set slope %}({{ total }} - (1 - {{ odds }}) * ({{ left }} + {{ right }})){% endset %}
2 * {{ odds }} * {{ left }} * {{ right }} / ({{ slope }} + sqrt(greatest(0, {{ slope }} * {{ slope }} + 4 * (1 - {{ odds }}) * {{ odds }} * {{ left }} * {{ right }})))
{%- endmacro %}

{# The variance of that count. #}
{% macro spread(mean, left, right, total) -%}
{% set mean, left, right, total = mean | sql, left | sql, right | sql, total | sql %}
CASE WHEN least({{ mean }}, {{ left }} - {{ mean }}, {{ right }} - {{ mean }}, {{ total }} - {{ left }} - {{ right }} + {{ mean }}) > 1e-9
        THEN {{ total }} / ({{ total }} - 1) / (1 / {{ mean }} + 1 / ({{ left }} - {{ mean }}) + 1 / ({{ right }} - {{ mean }}) + 1 / ({{ total }} - {{ left }} - {{ right }} + {{ mean }}))
        ELSE 0
    END
{%- endmacro %}

{#
The odds ratio that chance gives two sets, of `one` and `other` items (by default one), in baskets with `slots` free.
It is below 1, since each item of one set takes a slot from the other.
#}
{% macro chance_odds(slots, one="1", other=none) -%}
{% if other is none -%}
greatest(1e-6, 1 - {{ d.ratio(one, slots) }})
{%- else -%}
greatest(1e-6, pow(greatest(0, 1 - {{ d.ratio("greatest(%s, %s)" % (one, other), slots) }}), least({{ one | sql }}, {{ other | sql }})))
{%- endif %}
{%- endmacro %}

{#
Upper bounds on the chance that a sum of such counts lies `excess` or more from its mean. Unlike the normal
approximation, they hold far out in the tail and for small counts.
#}
{% macro bennett(excess, variance) -%}
{% set excess, variance = excess | sql, variance | sql %}
CASE WHEN {{ excess }} > 0 AND {{ variance }} > 0 THEN {{ excess }} - ({{ variance }} + {{ excess }}) * ln(1 + {{ excess }} / {{ variance }}) ELSE 0 END
{%- endmacro %}

{# For `hits` or more in `trials`, where `mean` are expected. #}
{% macro chernoff(hits, mean, trials) -%}
{% set hits, mean, trials = hits | sql, mean | sql, trials | sql %}
CASE WHEN {{ hits }} > {{ mean }} + 1e-6 THEN
        ({{ hits }}) * ln(greatest({{ mean }}, 1e-9) / ({{ hits }})) + ({{ trials }} - ({{ hits }})) * ln(({{ trials }} - ({{ mean }})) / greatest({{ trials }} - ({{ hits }}), 1e-9))
    ELSE 0 END
{%- endmacro %}
