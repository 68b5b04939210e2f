// Links for friends and onlookers, and the page on which a friend takes a seat.
import { button, call, callPatiently, draw, field, h, reason, remember, remembered, title } from "./common.js";
import { forgetGame, mySeatIn, noteGame } from "./my_games.js";

const TOKEN = /^[0-9a-f]{32}/;

const link = (label, name, path) =>
  field(label, h("input", { readonly: true, name, "data-key": path, value: `${location.origin}/#/${path}`, onfocus: (event) => event.target.select() }));

const hostAdvice = () => ["localhost", "127.0.0.1"].includes(location.hostname) &&
  h("p.aside", {}, "For another device, start the arena with --host 0.0.0.0 and open the address that it prints.");

export function invitations({ id, seats }, makeNewLink) {
  const row = ({ name, invitation, may_invite }, seat) => {
    if (invitation) return [link(`Send this link to ${name}`, "link", `join/${id}/${invitation}`), h("p.aside", {}, "The first to open it takes the seat, and then it shows nothing to anyone else.")];
    const replace = () => confirm(`Take the seat from ${name}, and start this game again?`) && makeNewLink(seat);
    return may_invite && h("p", {}, `${name} has a seat. To give it to someone else: `, button(`new-link${seat}`, "Make a new link", replace));
  };
  return seats.some(({ may_invite }) => may_invite) && h("section.panel", {}, seats.map(row), seats.some(({ invitation }) => invitation) && hostAdvice());
}

export const onlookers = ({ id }) => [link("A link for onlookers, who see no hidden cards", "onlookers", `game/${id}`), hostAdvice()];

// It is kept, so that a seat is not lost if the answer to a claim is.
function browserSecret() {
  remember("secret", remembered("secret", crypto.getRandomValues(new Uint32Array(4)).join("-").padEnd(16, "-")));
  return remembered("secret");
}

const explain = (root, heading, words, address, label) => draw(root, h("h1", {}, heading), h("p", {}, words), h("p", {}, h("a", { href: address }, label)));

export function lostSeat(root, id, token) {
  forgetGame(token);
  explain(root, "This seat is no longer yours", "Someone else has it, or the host has made a new link for it.", `#/game/${id}`, "Watch the game");
}

export async function join(root, signal, id, ending = "") {
  const goTo = (token) => location.replace(`#/game/${id}/${token}`), path = `games/${encodeURIComponent(id)}`;
  const say = (...words) => explain(root, ...words);
  // A message may have put a full stop or a bracket after the link.
  const [invitation] = ending.match(TOKEN) ?? [], own = mySeatIn(id);
  if (!invitation) return say("This link is cut off", "Its end is missing. Ask for it to be sent again, and copy all of it.", "#/play", "Start a game of your own");
  if (own?.invitation === invitation) return goTo(own.token);
  const { game, result } = await callPatiently(path, { signal }), refusal = h("p.error", { role: "alert" });
  if (result) return say(`This game of ${title(game)} is over`, "There is no seat to take.", `#/game/${id}`, "See how it ended");
  if (own && !own.invitation) return say("This link is for your friend", "You have a seat in this game already. Send the link on.", `#/game/${id}/${own.token}`, "Back to your seat");

  async function take(event) {
    event.preventDefault();
    const name = new FormData(event.target).get("name").trim();
    remember("name", name);
    try {
      const { token } = await call(`${path}/claim`, { body: { name: name || "Friend", secret: browserSecret() }, token: invitation, signal });
      noteGame(token, { id, invitation, label: title(game) });
      goTo(token);
    } catch (error) {
      refusal.replaceChildren(...(error.status === 403 ? ["Someone has taken this seat, or it has a newer link. The host can make you one. ", h("a", { href: `#/game/${id}` }, "Watch the game")] : [reason(error)]));
    }
  }

  draw(root, h("h1", {}, `You are invited to ${title(game)}`),
    h("form.panel", { onsubmit: take },
      field("Your name", h("input", { name: "name", maxlength: 40, value: remembered("name", ""), placeholder: "Friend" })),
      refusal, h("button.primary", {}, "Take the seat")));
}
