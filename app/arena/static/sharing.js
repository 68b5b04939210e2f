// Links for friends and onlookers, and the page on which a friend takes a seat.
import { call, callPatiently, draw, field, h, reason, remember, remembered, title } from "./common.js";
import { joinedBy, myGame, noteGame } from "./my_games.js";

const link = (label, name, path) =>
  field(label, h("input", { readonly: true, name, value: `${location.origin}/#/${path}`, onfocus: (event) => event.target.select() }));

const hostAdvice = () => ["localhost", "127.0.0.1"].includes(location.hostname) &&
  h("p.aside", {}, "For another device, start the arena with --host 0.0.0.0 and open the address that it prints.");

export function invitations({ id, seats }, token) {
  const rows = (myGame(token)?.tokens ?? []).flatMap((theirs, seat) =>
    (theirs && theirs !== token ? [link(`Send this link to ${seats[seat].name}`, "link", `join/${id}/${theirs}`)] : []));
  return rows.length > 0 && h("section.panel", {}, rows, h("p.aside", {}, "The first to open it takes the seat, and then it shows nothing to anyone else."), hostAdvice());
}

export const onlookers = ({ id }) => [link("A link for onlookers, who see no hidden cards", "onlookers", `game/${id}`), hostAdvice()];

// It is kept, so that a seat is not lost if the answer to a claim is.
function browserSecret() {
  remember("secret", remembered("secret", crypto.getRandomValues(new Uint32Array(4)).join("-").padEnd(16, "-")));
  return remembered("secret");
}

export async function join(root, signal, id, invitation) {
  const goTo = (token) => location.replace(`#/game/${id}/${token}`), path = `games/${encodeURIComponent(id)}`;
  if (joinedBy(invitation)) return goTo(joinedBy(invitation).token);
  const { game } = await callPatiently(path, { signal }), refusal = h("p.error", { role: "alert" });

  async function take(event) {
    event.preventDefault();
    const name = new FormData(event.target).get("name").trim();
    remember("name", name);
    try {
      const { token } = await call(`${path}/claim`, { body: { name: name || "Friend", secret: browserSecret() }, token: invitation, signal });
      noteGame(token, { id, invitation, label: title(game) });
      goTo(token);
    } catch (error) {
      refusal.replaceChildren(...(error.status === 403 ? ["Someone has taken this seat. ", h("a", { href: `#/game/${id}` }, "Watch the game")] : [reason(error)]));
    }
  }

  draw(root, h("h1", {}, `You are invited to ${title(game)}`),
    h("form.panel", { onsubmit: take },
      field("Your name", h("input", { name: "name", maxlength: 40, value: remembered("name", ""), placeholder: "Friend" })),
      refusal, h("button.primary", {}, "Take the seat")));
}
