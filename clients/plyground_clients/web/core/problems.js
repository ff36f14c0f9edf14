// What went wrong, in words for the visitor.

/** An error whose message is written for people, by us or by the server. */
export class Problem extends Error {
  /** @param {string} message @param {string} [code] */
  constructor(message, code = "") {
    // A limit's refusal ends with its option, which is for whoever runs the server.
    super(message.replace(/ \(--[\w-]+\)/, ""));
    this.code = code;
  }
}

/** The codes of refusals that are worth another try. */
export const PASSING = ["unreachable", "unavailable", "rate_limited", "too_many_connections"];

export const unreachable = () => new Problem("The server cannot be reached just now.", "unreachable");

/** Any other error is a fault of this page: its text is for the console. @param {unknown} error */
export function explain(error) {
  if (error instanceof Problem) return error.message;
  reportError(error);
  return "Something went wrong in this page. Reloading it may help.";
}
