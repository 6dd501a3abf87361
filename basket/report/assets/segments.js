// Each segment's differences from the others, and its own rules.

const RULES_OF_A_KIND = 3;

function segmentRules(rules) {
  // The first rules that share no item but the chosen one.
  function varied(candidates, code) {
    const seen = new Set();
    const isFresh = (rule) => {
      const others = itemsOf(rule).filter((item) => item !== code);
      if (others.some((item) => seen.has(item))) return false;
      others.forEach((item) => seen.add(item));
      return true;
    };
    return candidates.filter((rule) => hasItem(rule, code) && isFresh(rule)).slice(0, RULES_OF_A_KIND);
  }

  function leftOut(held, what, start, code) {
    if (code === null || !held.length || held.length === held[0].total) return [];
    const note = `Only ${whole(held.length)} of its ${whole(held[0].total)} ${what} fit in this report; `;
    return [element("p", { className: "note" }, note, command(start, code), " has all with this item.")];
  }

  function fill(box, code) {
    const { segment, own: ownTitle, none, command: start } = box.dataset;
    const ofKind = (...kinds) => rules.filter((rule) => rule.group_name === segment && kinds.includes(rule.kind));
    const list = (kind, title) => {
      const lines = varied(ofKind(kind), code).map((rule) => element("li", {}, ...inWords(rule)));
      return lines.length ? [element("h5", {}, title), element("ul", { className: kind }, ...lines)] : [];
    };
    const own = list("own", ownTitle);
    const nothing = ofKind("own").length ? "None of its own rules in this report has this item." : none;
    box.replaceChildren(
      ...list("higher", "More often than in other segments"),
      ...list("lower", "Less often than in other segments"),
      ...leftOut(ofKind("higher", "lower"), "differences", start, code),
      ...(own.length ? own : [element("p", {}, nothing)]),
      ...leftOut(ofKind("own"), "rules", `${start} --show rules`, code),
    );
  }

  return (code) => document.querySelectorAll(".segment-rules").forEach((box) => fill(box, code));
}
