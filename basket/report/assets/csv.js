// Saves a table's rows as a CSV file that a spreadsheet opens safely.

// A spreadsheet would run the first kind of text as a formula, and turn the second into a number or a date.
const NOT_READ_AS_TEXT = /^\s*[=+\-@]|^[\t\r]|^[\d\s.,:/%$€£()-]+(e[+-]?\d+)?$/i;

function csvCell(value) {
  if (typeof value !== "string") return value ?? "";
  return `"${NOT_READ_AS_TEXT.test(value) ? "'" : ""}${value.replaceAll('"', '""')}"`;
}

function saveCsv(name, columns, rows) {
  if (!rows.length) return;
  const records = rows.map((row) => Object.assign({}, ...columns.map((column) => column.saved?.(row) ?? { [column.title]: column.value(row) })));
  const lines = [Object.keys(records[0]), ...records.map(Object.values)].map((cells) => `${cells.map(csvCell).join(",")}\r\n`);
  // Without the byte order mark, Excel does not read the file as UTF-8.
  const href = URL.createObjectURL(new Blob(["\ufeff", ...lines], { type: "text/csv" }));
  element("a", { href, download: `${name}.csv` }).click();
  URL.revokeObjectURL(href);
}
