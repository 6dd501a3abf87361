COPY basket_ledger.files FROM 'basket_ledger_files.csv' (FORMAT 'csv', allow_quoted_nulls false, quote '"', delimiter ',', header 1);
COPY basket_ledger.lines FROM 'basket_ledger_lines.csv' (FORMAT 'csv', allow_quoted_nulls false, quote '"', delimiter ',', header 1);
COPY basket_ledger."tables" FROM 'basket_ledger_tables.csv' (FORMAT 'csv', allow_quoted_nulls false, quote '"', delimiter ',', header 1);
COPY carts FROM 'carts.csv' (FORMAT 'csv', allow_quoted_nulls false, quote '"', delimiter ',', header 1);
COPY lost FROM 'lost.csv' (FORMAT 'csv', allow_quoted_nulls false, quote '"', delimiter ',', header 1);
COPY sales FROM 'sales.csv' (FORMAT 'csv', allow_quoted_nulls false, quote '"', delimiter ',', header 1);
