// A table that sorts and pages. A column is { title, value, show, number, ascending }.

const PAGE_ROWS = 15;

function pagedTable(frame, columns) {
  const [previous, next] = frame.querySelectorAll(".pager button");
  let rows = [];
  let start = 0;
  let order = null;

  const headers = columns.map((column) => {
    const sort = () => {
      const ascending = order?.column === column ? !order.ascending : (column.ascending ?? !column.number);
      order = { column, ascending };
      headers.forEach((other) => other.removeAttribute("aria-sort"));
      header.setAttribute("aria-sort", ascending ? "ascending" : "descending");
      show(rows);
    };
    const button = element("button", { type: "button", onclick: sort }, column.title);
    const header = element("th", { scope: "col", className: column.number ? "number" : "" }, button);
    return header;
  });
  frame.querySelector("thead").append(element("tr", {}, ...headers));

  function compare(first, second) {
    const [a, b] = [first, second].map(order.column.value);
    if (a === null || b === null) return (a === null) - (b === null);
    return (order.column.number ? a - b : a.localeCompare(b)) * (order.ascending ? 1 : -1);
  }

  function cell(column, row) {
    const value = column.value(row);
    const content = value === null ? "–" : (column.show?.(value, row) ?? value);
    const made = element("td", { className: column.number ? "number" : column.className }, ...[content].flat());
    made.dataset.title = column.title; // shown at phone width, where rows are stacked
    return made;
  }

  function turnTo(first) {
    if (first < 0 || (first > 0 && first >= rows.length)) return;
    start = first;
    const page = rows.slice(start, start + PAGE_ROWS);
    frame.querySelector("tbody").replaceChildren(...page.map((row) => element("tr", {}, ...columns.map((column) => cell(column, row)))));
    frame.querySelector("[role=status]").textContent = rows.length
      ? `${whole(start + 1)}–${whole(start + page.length)} of ${whole(rows.length)}`
      : "No rule fits.";
    // A disabled button would drop the keyboard's focus.
    previous.setAttribute("aria-disabled", start === 0);
    next.setAttribute("aria-disabled", start + PAGE_ROWS >= rows.length);
  }

  function show(chosen) {
    rows = order ? [...chosen].sort(compare) : chosen;
    turnTo(0);
  }

  previous.onclick = () => turnTo(start - PAGE_ROWS);
  next.onclick = () => turnTo(start + PAGE_ROWS);
  return show;
}

const numberColumn = (title, field, show) => ({ title, value: (row) => row[field], show, number: true });

// The two sides of a rule, with a button for each item. `names` gives a side's item names.
function sideColumns(names, choose) {
  return [["Baskets with", "lhs"], ["Also had", "rhs"]].map(([title, side]) => ({
    title,
    className: "side",
    value: (row) => names(row, side).join(" + "),
    show: (_, row) =>
      names(row, side).flatMap((name, at) => {
        const onclick = ({ target }) => {
          target.closest(".scroll").focus({ preventScroll: true }); // the button is about to be replaced
          choose(row[side][at]);
        };
        return [at ? " + " : "", element("button", { type: "button", onclick }, name)];
      }),
  }));
}
