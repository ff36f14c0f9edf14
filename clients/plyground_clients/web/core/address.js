// Addresses. All are relative to where this file was loaded from, so a proxy's prefix carries over.

export const BASE = new URL("../../", import.meta.url);
// Servers refuse a long request line. A longer query goes after the #, which is never sent.
const MAX_QUERY_CHARACTERS = 1500;
// What a sentence leaves stuck to the end of a link. Our own links never end in it.
const PUNCTUATION = /[.,;:!?)']+$/;
// The same with quotation marks, which a browser escapes. Someone's text in one of our links can end in those.
const ANY_PUNCTUATION = /(?:[.,;:!?)>'"]|%20|%22|%3E|%E2%80%[9A][0-9A-F])+$/;
const ENDS_IN_TEXT = /[?&#](?:name|player|bot|ladder|entrant|rival|first|second|text|lists)=[^&]*$/;
// A name that was typed into the address may end in anything, so these pages first try it as it is.
const IS_NAMED = /\/(?:player|ladder)\?name=[^&]*$/;

/** @param {string} path @param {Record<string, string>} [query] */
export function link(path, query = {}) {
  const url = new URL(path, BASE);
  const given = new URLSearchParams(Object.entries(query).filter(([, value]) => value));
  const text = String(given)
    .replace(/(?<=\d)%2C(?=\d)/g, ",")
    .replace(/\.$/, "%2E");
  if (text) url[text.length > MAX_QUERY_CHARACTERS ? "hash" : "search"] = text;
  return url.href;
}

/** Return the page that an address of ours names, such as `match`, with its id and its query. @param {string} href */
export function routeOf(href) {
  const url = new URL(href);
  const path = url.pathname.slice(BASE.pathname.length).replace(/\/$/, "");
  const [page, ...rest] = path.split("/");
  return { path, page, id: rest.join("/"), query: queryOf(url) };
}

/** @param {URL} url */
export const queryOf = (url) => new URLSearchParams(`${url.search}&${url.hash.slice(1)}`);

/** @param {string} href */
export const withoutPunctuation = (href) => href.replace(ANY_PUNCTUATION, "");

/** Take punctuation off the end of a link, where it cannot be meant. @param {string} href */
export function tidy(href) {
  if (IS_NAMED.test(href)) return href;
  if (!ENDS_IN_TEXT.test(href)) return withoutPunctuation(href);
  // A bracket that closes one of the link's own, as in a typed tree, is meant.
  let end = href.replace(PUNCTUATION, "").length;
  const count = (/** @type {string} */ bracket) => href.slice(0, end).split(bracket).length;
  while (count("(") > count(")") && href.includes(")", end)) end++;
  return href.slice(0, end);
}
