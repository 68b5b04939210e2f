// A form for house rules: a preset or a family's own, and any of its keys changed.
import { button, call, draw, field, h, reason, remember, remembered, select, title } from "./common.js";
import { loadedDice } from "./loaded_dice.js";

const words = (key) => title(key.replaceAll(/[_-]/g, " "));
const CHOICES = { farkle: { dice: ["5", "6"] }, kingdomino: { size: ["5", "7"] } };
// The prefixes keep a family's names apart from the presets'.
const EDITED = "*edited", SAVED = "*saved ";

function asText(value) {
  if (value && typeof value === "object" && !Array.isArray(value)) return Object.entries(value).map((pair) => pair.join("=")).join(" ");
  return [value].flat().join(" ");
}

// Each `page` remembers its own choice. The rules that have been given names are for all of them.
export function rulesForm({ game, rules: presets, help }, page, onchange, owners = ["Everyone’s", "First seat’s", "Second seat’s"]) {
  const store = `house-rules-${game}`, chooser = h("div.contents"), keys = h("div.keys.helped"), saving = h("div.saving");
  const ownStore = page === "lobby" ? store : `${store}-${page}`;
  const kept = { chosen: "standard", ...remembered(ownStore, {}), saved: remembered(store)?.saved ?? {} };
  kept.edited ??= page === "lobby" && !remembered(store) ? remembered(`rules-${game}`)?.rules : null;
  if (kept.chosen.startsWith(SAVED) && !kept.saved[kept.chosen.slice(SAVED.length)]) kept.chosen = "standard";
  const choices = () => ({
    ...presets,
    ...Object.fromEntries(Object.entries(kept.saved).map(([name, rules]) => [SAVED + name, rules])),
    ...(kept.edited && { [EDITED]: kept.edited }),
  });
  const read = () => Object.fromEntries(Object.entries(presets.standard).map(([key, value]) => [key, choices()[kept.chosen]?.[key] ?? value]));

  function set(changes) {
    const { saved, ...own } = Object.assign(kept, changes);
    remember(ownStore, own);
    remember(store, { ...remembered(store, {}), saved });
    showNames();
  }

  function change(key, value) {
    set({ edited: { ...read(), [key]: value }, chosen: EDITED });
    onchange();
    checkBeside(key);
  }

  // The form is longer than a phone's screen, so a refusal is shown at the rule that was changed.
  const refusal = h("small.error");

  async function checkBeside(key) {
    const rules = read(), error = await call("rules", { body: { game, rules } }).then(() => null, (failure) => failure);
    if (JSON.stringify(rules) !== JSON.stringify(read())) return;
    refusal.textContent = error ? title(reason(error)) : "";
    keys.children[Object.keys(rules).indexOf(key)].append(refusal);
  }

  function choose(chosen) {
    set({ chosen });
    showKeys();
    onchange();
  }

  function control(key, value) {
    const standard = presets.standard[key], listed = CHOICES[game]?.[key];
    if (game === "farkle" && key === "loaded") return loadedDice(value, owners, (entries) => change(key, entries));
    if (listed) return select(key, listed.map((each) => [each, each]), value, ({ target }) => change(key, target.value));
    if (typeof standard === "boolean") return h("input", { type: "checkbox", name: key, checked: value, onchange: ({ target }) => change(key, target.checked) });
    // Numbers go as they were typed, since the server has the one reader of them.
    const typed = (text) => (Array.isArray(standard) && game !== "farkle" ? text.split(/[\s,]+/).filter(Boolean) : text);
    return h("input", { name: key, value: asText(value), inputmode: typeof standard === "number" ? "decimal" : null, onchange: ({ target }) => change(key, typed(target.value)) });
  }

  function showKeys() {
    const row = ([key, value]) => h(`${key === "loaded" ? "div" : "label"}.field.${typeof presets.standard[key] === "object" ? "wide" : ""}`, {},
      h("span", {}, words(key)), control(key, value), help[key] && h("small", {}, help[key]));
    keys.replaceChildren(...Object.entries(read()).map(row));
  }

  const name = h("input", { name: "rules-name", maxlength: 40, placeholder: "Our house" });

  function save() {
    const called = name.value.trim() || name.placeholder;
    set({ saved: { ...kept.saved, [called]: read() }, chosen: SAVED + called, edited: null });
  }

  function remove() {
    const { [kept.chosen.slice(SAVED.length)]: rules, ...saved } = kept.saved;
    set({ saved, edited: rules, chosen: EDITED });
  }

  function showNames() {
    const label = (key) => (key === EDITED ? "Edited, not yet named" : key.startsWith(SAVED) ? key.slice(SAVED.length) : words(key));
    draw(chooser, field("Rules", select("rules", Object.keys(choices()).map((key) => [key, label(key)]), kept.chosen, ({ target }) => choose(target.value))));
    removal.hidden = !kept.chosen.startsWith(SAVED);
  }

  const removal = button("forget-rules", "Forget this name", remove);
  saving.append(field("Keep these rules as", name), button("save-rules", "Keep", save), removal);
  showNames();
  showKeys();
  const hasRules = Object.keys(presets.standard).length > 0;
  return { nodes: hasRules && [chooser, h("details", {}, h("summary", {}, "House rules"), keys, saving)], read };
}
