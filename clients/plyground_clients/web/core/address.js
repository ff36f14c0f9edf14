// Addresses. All are relative to where this file was loaded from, so a proxy's prefix carries over.

export const BASE = new URL("../../", import.meta.url);

/** @param {string} path @param {Record<string, string>} [query] */
export function link(path, query = {}) {
  const url = new URL(path, BASE);
  for (const [key, value] of Object.entries(query)) if (value) url.searchParams.set(key, value);
  return url.href;
}

export function route() {
  const [page, id = ""] = location.pathname.slice(BASE.pathname.length).split("/");
  return { page, id };
}

/** @param {string} path @param {{replace?: boolean}} [options] */
export function go(path, { replace = false } = {}) {
  history[replace ? "replaceState" : "pushState"](null, "", link(path));
  dispatchEvent(new Event("navigated"));
}

/** Call back whenever the address changes: by `go`, a link, or the back button. @param {() => void} callback */
export function onNavigation(callback) {
  addEventListener("navigated", callback);
  addEventListener("popstate", callback);
  document.addEventListener("click", (event) => {
    const anchor = event.target instanceof Element && event.target.closest("a");
    const plain = !(event.ctrlKey || event.metaKey || event.shiftKey || event.altKey);
    if (anchor && plain && anchor.href.startsWith(BASE.href)) {
      event.preventDefault();
      go(anchor.href, { replace: anchor.href === location.href });
    }
  });
}

/** Read a JSON route. @param {string} path @param {Record<string, string>} [query] @returns {Promise<any>} */
export async function api(path, query) {
  let response, body;
  try {
    response = await fetch(link(`api/${path}`, query));
    body = await response.json();
  } catch {
    throw new Error("The server cannot be reached just now.");
  }
  if (!response.ok) throw new Error(body.message);
  return body;
}

/** Return a link that works on someone else's device, or null if this server has none. @param {string} path */
export async function sharedLink(path) {
  const { shared_url: shared } = await api("server");
  if (shared) return `${shared}/${path}`;
  return /^(localhost|127\.[\d.]+|\[::1\])$/.test(location.hostname) ? null : link(path);
}
