// A question that has to be answered before anything else is done.
import { button, h } from "../common.js";

// Resolves to the form's fields once `verb` is pressed, or to null if it is dismissed.
export function ask(title, contents, verb) {
  return new Promise((answer) => {
    const form = h(
      "form",
      { method: "dialog" },
      h("h2", {}, title),
      contents,
      h(
        "div.toolbar",
        {},
        button("cancel", "Cancel", () => dialog.close()),
        h("button.primary", { value: "yes" }, verb),
      ),
    );
    const dialog = h("dialog.question", { "aria-label": title }, form);
    dialog.addEventListener("close", () => {
      dialog.remove();
      answer(dialog.returnValue === "yes" ? Object.fromEntries(new FormData(form)) : null);
    });
    document.querySelector("main > *").append(dialog);
    dialog.showModal();
  });
}
