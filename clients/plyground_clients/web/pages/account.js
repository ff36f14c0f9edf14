// Who the visitor is: taking a name, and carrying it to another device.

import { accounts } from "../core/accounts.js";
import { link } from "../core/address.js";
import { connection } from "../core/connection.js";
import { button, field, fill, form, h, segments } from "../core/dom.js";
import { draft } from "../core/drafts.js";
import { go, note, setNote } from "../core/navigation.js";
import { attempt, toast } from "../core/notices.js";
import { Problem } from "../core/problems.js";
import { recall } from "../core/storage.js";
import { chooseTheme, THEMES } from "../core/theme.js";
import { sharePanel } from "../parts/share.js";

/** @param {Visit} visit */
export default async function accountPage({ query, setQuery, setTitle }) {
  setTitle("Account");
  /** @type {string | null} */
  const offered = query.get("token") ?? note("token") ?? null;
  setNote("token", offered ?? undefined);
  setQuery({}); // A secret must not stay in the address bar.
  await connection.ready().catch(() => {});
  if (!connection.player)
    return h("div", { class: "narrow stack loose" }, h("h1", {}, "Account"), signInCard());
  const { name, guest } = connection.player;
  return h(
    "div",
    { class: "narrow stack loose" },
    h(
      "div",
      { class: "heading" },
      h("h1", {}, h("bdi", {}, name)),
      h("a", { href: link("player", { name }) }, "Your ratings and matches"),
    ),
    offered !== null && offered !== connection.token && offerCard(offered),
    guest && nameCard(),
    carryCard(),
    signInCard(),
    card("Appearance", segments("Theme", THEMES, recall("theme") || "system", chooseTheme)),
  );
}

/** @param {string} title @param {Child[]} content */
const card = (title, ...content) => h("section", { class: "card stack" }, h("h2", {}, title), ...content);

/** @param {string} text */
const about = (text) => h("p", { class: "quiet" }, text);

/** @param {() => string} token */
const signIn = (token) =>
  attempt(async () => {
    if (!(await connection.signIn(token())))
      throw new Problem("This server does not accept that link or token.");
    go("account", { replace: true });
    toast("You are signed in.");
  });

/** @param {string} token */
function offerCard(token) {
  return card(
    "Sign in on this device?",
    about(
      "The link that you opened signs this browser in as its owner. You can go back to who you are now, under Sign in.",
    ),
    button(
      "Yes, that is me",
      signIn(() => token),
      "primary",
    ),
  );
}

function nameCard() {
  const name = draft(
    "name",
    h("input", { required: true, maxlength: 64, autocomplete: "nickname", dir: "auto" }),
  );
  const take = attempt(async () => {
    await connection.act({ type: "name", name: name.value });
    go("account", { replace: true });
  });
  const why =
    "You keep your matches and ratings, and appear among the leaders. There is no password. Only whoever runs the server can change a name later.";
  return card(
    "Take a name",
    about(why),
    form(take, field("Name", name), h("button", { class: "primary" }, "Take it")),
  );
}

function carryCard() {
  const secret = h("div", { class: "secret" });
  const reveal = () =>
    fill(secret, sharePanel(link(`account#token=${connection.token}`), "Your secret link"));
  secret.append(button("Show my secret link", reveal));
  const how = h(
    "p",
    { class: "quiet" },
    "Open your secret link there, or give it to ",
    h("code", {}, "plyground login"),
    ". Whoever has it is you, so keep it safe.",
  );
  return card("Use another device", how, secret);
}

function signInCard() {
  const typed = h("input", { type: "password", required: true, autocomplete: "off" });
  const earlier = accounts()
    .filter(({ token }) => token !== connection.token)
    .reverse();
  return card(
    "Sign in",
    form(
      signIn(() => typed.value.trim().replace(/^.*#token=/, "")),
      field("Secret link or token", typed),
      h("button", {}, "Sign in"),
    ),
    ...earlier.map(({ token, player }) =>
      button(
        `Go back to ${player?.name ?? "who I was before"}`,
        signIn(() => token),
      ),
    ),
  );
}
