"""Plans and runs Apriori as SQL. Python sees statistics only, never baskets or candidates."""
