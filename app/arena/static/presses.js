// A browser makes no click if a control is redrawn between the press and the release, and pages
// are redrawn whenever an answer arrives. Such a press goes to the control that took its place.
const CONTROLS = "button[data-key], input[type=checkbox][data-key], a[href]";

const nameOf = (control) => control.dataset.key ?? control.href;

export function keepPressesOverRedraws() {
  let pressed = null;

  function press(event) {
    pressed = event.button === 0 ? event.target.closest(CONTROLS) : null;
  }

  function release(event) {
    const released = event.target.closest(CONTROLS);
    if (pressed && !pressed.isConnected && released && nameOf(released) === nameOf(pressed)) {
      released.dispatchEvent(new MouseEvent("click", event));
    }
    pressed = null;
  }

  addEventListener("mousedown", press, { capture: true });
  addEventListener("mouseup", release, { capture: true });
}
