{# What an engine needs before rows can be deleted from `table`. #}
