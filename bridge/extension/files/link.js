// Finds the hub, proves who we are, and passes its requests on, for ever.

import { takeOver } from "./backup.js";
import { show } from "./button.js";
import { noteClosedTabs } from "./closed.js";
import { newNonce, proof } from "./handshake.js";
import { log } from "./log.js";
import { encode } from "./message.js";
import { serve } from "./ops.js";
import { detachAll } from "./pages.js";

const PROBE_MS = 250;
const REFUSED_MS = 2000;
// A connection that ends sooner than this has failed, and each such doubles the pause.
const BRIEF_MS = 250;
// The hub pings every few seconds, so this much silence is a dead socket.
const SILENCE_MS = 8000;

/** @typedef {{id?: number, op?: string, error?: {code: string, message: string}}} Header */
/** @typedef {{port: number, secret: string}} Pairing */

export async function keepConnected() {
  log("info", "the worker started");
  show("waiting");
  takeOver();
  await detachAll();
  let failures = 0;
  for (;;) {
    let pause = PROBE_MS;
    try {
      // Read on every dial, so that a new port or secret needs no reload.
      /** @type {Pairing} */
      const pairing = await (await fetch(chrome.runtime.getURL("pairing.json"))).json();
      // Chrome delays repeated failed WebSocket dials, but not failed fetches.
      await fetch(`http://127.0.0.1:${pairing.port}/`, {
        method: "HEAD",
        mode: "no-cors",
        credentials: "omit",
        cache: "no-store",
        signal: AbortSignal.timeout(SILENCE_MS),
      });
      const began = performance.now();
      const outcome = await connect(pairing);
      if (outcome === "served") {
        log("warning", "the connection to the hub ended");
        show("waiting");
        failures = performance.now() - began < BRIEF_MS ? failures + 1 : 0;
        pause = failures && Math.min(REFUSED_MS, 2 ** failures * 25);
        takeOver();
        noteClosedTabs();
        await detachAll();
      } else if (outcome === "refused") {
        log("warning", `what listens on port ${pairing.port} did not prove to be the hub`);
        show("refused");
        pause = REFUSED_MS;
      }
    } catch {
      // No hub is listening yet.
      show("waiting");
    }
    await new Promise((resolve) => setTimeout(resolve, pause));
  }
}

/**
 * Runs one connection to its end, and tells whether the hub proved itself.
 * Until it has, nothing is sent but a nonce and nothing is done for it.
 * @param {Pairing} pairing
 * @returns {Promise<"served" | "refused" | "early">}
 */
function connect({ port, secret }) {
  return new Promise((resolve) => {
    const dialled = Date.now();
    const nonce = newNonce();
    const socket = new WebSocket(`ws://127.0.0.1:${port}/ws?nonce=${nonce}`);
    /** @type {ReturnType<typeof serve> | undefined} */
    let server;
    let challenged = false;
    let heard = Date.now();

    /** @type {(header: Header, body?: unknown) => void} */
    const send = (header, body) => {
      if (socket.readyState === WebSocket.OPEN) socket.send(encode(header, body));
    };
    // The wall clock, unlike a timer, counts the time that the machine slept.
    const watchdog = setInterval(() => Date.now() - heard > SILENCE_MS && end(), 1000);
    const end = () => {
      clearInterval(watchdog);
      socket.onmessage = socket.onclose = null;
      socket.close();
      server?.close();
      resolve(server ? "served" : "refused");
    };

    /** @type {(header: Header, body: {nonce?: unknown, proof?: unknown}) => Promise<void>} */
    const answerChallenge = async (header, body) => {
      const first = !challenged;
      challenged = true;
      if (!first || header.op !== "challenge" || body.proof !== (await proof(secret, "hub", nonce, String(body.nonce)))) return end();
      // The nonce starts with how long the hub has listened. If that began after
      // we dialled, whoever had the port before may be passing on its proof.
      if (!(Number.parseInt(String(body.nonce), 10) > Date.now() - dialled + 1)) {
        resolve("early");
        return end();
      }
      const ours = await proof(secret, "peer", nonce, String(body.nonce));
      if (socket.readyState !== WebSocket.OPEN) return;
      server = serve(send);
      log("info", `connected to the hub on port ${port}`);
      show("connected");
      send({ op: "proof" }, { proof: ours });
    };

    socket.onclose = end;
    socket.onmessage = async ({ data }) => {
      heard = Date.now();
      try {
        const cut = data.indexOf("\n");
        const header = JSON.parse(data.slice(0, cut));
        const body = JSON.parse(data.slice(cut + 1));
        await (server ? server.handle(header, body) : answerChallenge(header, body));
      } catch {
        end();
      }
    };
  });
}
