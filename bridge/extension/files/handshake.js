// The proofs by which the extension and the hub show each other that they hold
// the pairing secret, without sending it.

/** @param {ArrayBuffer | Uint8Array} bytes */
const hex = (bytes) => Array.from(new Uint8Array(bytes), (byte) => byte.toString(16).padStart(2, "0")).join("");

export const newNonce = () => hex(crypto.getRandomValues(new Uint8Array(16)));

/**
 * @param {string} secret
 * @param {"hub" | "peer"} signer
 * @param {string} ourNonce
 * @param {string} hubNonce
 * @returns {Promise<string>}
 */
export async function proof(secret, signer, ourNonce, hubNonce) {
  const utf8 = new TextEncoder();
  const key = await crypto.subtle.importKey("raw", utf8.encode(secret), { name: "HMAC", hash: "SHA-256" }, false, ["sign"]);
  return hex(await crypto.subtle.sign("HMAC", key, utf8.encode(["tabtiller", signer, "browser", ourNonce, hubNonce].join("\n"))));
}
