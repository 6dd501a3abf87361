// Each segment's own rules. Returns what shows them for an item's code, or for null.

const RULES_PER_SEGMENT = 3;

function segmentRules(rules) {
  function line(rule) {
    const elsewhere = rule.other_confidence === null ? "" : ` In other segments: ${percent(rule.other_confidence)}.`;
    return element("li", {}, ...inWords(rule), elsewhere);
  }

  return (code) => {
    for (const list of document.querySelectorAll(".segment-rules")) {
      const seen = new Set();
      const lines = [];
      for (const rule of rules) {
        const others = [...rule.lhs, ...rule.rhs].filter((item) => item !== code);
        if (rule.group_name !== list.dataset.segment || !hasItem(rule, code) || others.some((item) => seen.has(item))) continue;
        others.forEach((item) => seen.add(item));
        if (lines.push(line(rule)) === RULES_PER_SEGMENT) break;
      }
      list.replaceChildren(...(lines.length ? lines : [element("li", {}, code === null ? "No rules." : "None of its best rules has this item.")]));
    }
  };
}
