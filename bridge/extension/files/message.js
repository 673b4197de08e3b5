// Writes messages that the hub will take: it hangs up on one over its limit.

const MAX_MIB = 128;
// More than a watch keeps of an entry, so that the hub marks it as truncated.
const KEPT_CHARACTERS = 100_000;

/** @typedef {import("./link.js").Header} Header */

/** @type {(header: Header, body: unknown, replacer?: (key: string, value: unknown) => unknown) => string} */
const write = (header, body, replacer) => `${JSON.stringify(header)}\n${JSON.stringify(body, replacer) ?? "null"}`;

/** @param {string} message */
function fits(message) {
  const limit = MAX_MIB << 20;
  // A character takes one to three bytes.
  return message.length * 3 <= limit || (message.length <= limit && new TextEncoder().encode(message).length <= limit);
}

/**
 * An answer that is too long becomes a refusal, and an event is cut short.
 * @param {Header} header
 * @param {unknown} body
 */
export function encode(header, body) {
  const whole = write(header, body);
  if (fits(whole)) return whole;
  if (header.id) return write({ id: header.id, error: { code: "LIMIT_EXCEEDED", message: `the call ran, but its answer is over the limit of ${MAX_MIB} MiB` } }, null);
  const shortened = write(header, body, (_, value) => (typeof value === "string" ? value.slice(0, KEPT_CHARACTERS) : value));
  if (fits(shortened)) return shortened;
  const event = /** @type {{args: unknown[]}} */ (body);
  return write(header, { ...event, args: event.args.map((arg) => JSON.stringify(arg)?.slice(0, KEPT_CHARACTERS)) });
}
