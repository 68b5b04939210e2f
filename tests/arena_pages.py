"""Playing in the arena's pages. Set LUDOGEN_SHOTS to a folder to keep a picture of each."""

import support

NAME = "<img src=x>&amp;"
PHONE, SMALL = {"width": 390, "height": 720}, {"width": 320, "height": 640}


# Notes each event as it is drawn, and whether it, the scores and its pieces are then on the screen.
WATCH = """
localStorage.setItem("pace", 0.02);
window.seen = [];
const inView = (node) => {
  const { top, bottom } = node.getBoundingClientRect();
  return top > -1 && bottom < innerHeight + 1;
};
new MutationObserver(() => {
  window.firstPly ??= document.querySelector(".table")?.dataset.ply;
  const event = document.querySelector("[data-turn=shown] .latest li");
  if (!event || event.isNoted) return;
  event.isNoted = true;
  const parts = [event, ...document.querySelectorAll(".scores, .fan, .count, .dice")];
  const points = event.querySelector(".points")?.innerText ?? "0";
  seen.push({
    text: event.innerText,
    points: Number(points.replace("−", "-").replace(",", "")),
    seat: Number(event.className.at(-1)),
    inView: parts.every(inView),
    pile: document.querySelectorAll(".fan .card").length,
    hasCut: Boolean(document.querySelector(".count .cut")),
  });
}).observe(document, { childList: true, subtree: true });
"""


COVERED = """[
  ...document.querySelectorAll("main :is(button:enabled, input, select)"),
].filter((node) => {
  if (!node.checkVisibility()) return false;
  node.scrollIntoView({ block: "center" });
  const { x, y, width, height } = node.getBoundingClientRect();
  const layers = document.elementsFromPoint(x + width / 2, y + height / 2);
  return !node.contains(layers.find((each) => !each.matches(".tap-cover")));
}).map((node) => node.outerHTML)"""


def look(page, name):
    """Nor may anything cover a control."""
    support.look(page, name)
    assert page.evaluate(COVERED) == []


def farkle(page):
    dice = page.locator(".play button.piece:enabled")
    faces = [die.get_attribute("aria-label") for die in dice.get_by_role("img").all()]
    for place, face in enumerate(faces):
        if faces[:place].count(face) < 3:  # a fourth 2 scores nothing, so it cannot be kept
            dice.nth(place).click()
    return page.locator("[data-key=bank]")


def cribbage(page):
    cards = page.locator(".play button.piece:enabled")
    if not page.locator("[data-key=discard]").count():
        return cards.first
    cards.nth(0).click()
    cards.nth(1).click()
    return page.locator("[data-key=discard]")


def kingdomino(page):
    if not page.locator("button.legal").count():
        return page.locator("button.slot").last
    page.locator("button.legal").first.click()
    return page.locator("button.legal").first


def start(page, arena, game, size=PHONE, players=None, opponent=None, **rules):
    page.set_default_timeout(120_000)
    page.set_viewport_size(size)
    page.add_init_script(WATCH)
    page.goto(arena.url)
    page.click(f"[data-key={game}]")
    page.fill("[name=name]", NAME)
    if players:
        page.select_option("[name=players]", str(players))
    if opponent:
        page.select_option("[name=opponent]", opponent)
    page.click("summary")
    for key, value in rules.items():
        page.fill(f"[name={key}]", value)
    page.locator("[name=name]").focus()
    look(page, f"lobby-{game}")
    page.click("button.primary")


def make_move(page, game, press=False):
    ply, button = page.get_attribute(".table", "data-ply"), game(page)
    button.press("Enter") if press else button.click()
    page.wait_for_selector(f".table:not([data-ply='{ply}'])")


def is_my_turn(page):
    return page.wait_for_selector("[data-turn=yours], .review").get_attribute("data-ply")


def is_in_view(locator):
    return locator.evaluate(
        """(node) => {
          const box = node.getBoundingClientRect();
          return box.top > -1 && box.bottom < innerHeight + 1;
        }"""
    )


def sit_down(page, arena, game, seats, **more):
    made = arena.post("games", json={"game": game, "seats": seats, **more}).json()
    page.set_viewport_size(PHONE)
    page.goto(f"{arena.url}/#/game/{made['id']}/{made['tokens'][0]}")
    return made
