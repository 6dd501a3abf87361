// A text box that finds an item by name or code, with the browser's own list of suggestions.

const SUGGESTIONS = 50;

function itemPicker(input, items, pick) {
  const fitting = () => {
    const parts = input.value.toLowerCase().split(/\s+/);
    return items.filter((item) => parts.every((part) => `${item.name} ${item.code}`.toLowerCase().includes(part)));
  };
  const exact = (same) => items.find((item) => same(item.name)) ?? items.find((item) => same(item.code));
  const suggest = () => {
    const options = fitting().slice(0, SUGGESTIONS);
    input.list.replaceChildren(...options.map(({ name, code }) => element("option", { value: name, label: name === code ? "" : code })));
  };
  const submit = () => {
    const typed = input.value.trim().toLowerCase();
    if (!typed) return pick(null);
    const item = exact((text) => text === input.value) ?? exact((text) => text.trim().toLowerCase() === typed) ?? fitting()[0];
    if (item) return pick(item);
    input.setCustomValidity("No item in this report has that name or code.");
    input.reportValidity();
  };
  input.addEventListener("focus", suggest);
  input.addEventListener("input", (event) => {
    input.setCustomValidity("");
    const isSuggestion = !event.inputType || event.inputType === "insertReplacementText";
    if (!input.value) pick(null);
    if (isSuggestion && exact((text) => text === input.value)) submit();
    else suggest();
  });
  input.form.addEventListener("submit", (event) => {
    event.preventDefault();
    submit();
  });
}
